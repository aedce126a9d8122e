//! From the user's texts to plain ones.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use skew_json_text::Node;
use skew_model::{
    FormatId, Location, Problem, ServiceRole, Severity, Source, Span,
    text::{code, list},
};

use crate::{
    Syntax,
    api::{Api, Language, REST, Subject, uncompared::Uncompared},
    bundle,
    files::{Files, reference_in},
    generated::Generated,
    syntax,
};

/// How a user names a subject.
pub(crate) const PICK: &str = "the page's Subjects button, `--subject`, or a review's `message`";

/// One plain text, before it is printed.
pub(crate) enum Plain<'a> {
    /// One of the user's files, as it is.
    File(u32),
    /// Its spans are in the user's files.
    Tree(Node<'a>),
    /// A string that holds a whole schema.
    Text(String, Span),
}

/// The plain form of each file of a version, the main text first.
#[derive(Default)]
pub(crate) struct Draft<'a> {
    pub texts: Vec<Plain<'a>>,
    /// Each `$ref` that was rewritten, with the text that the user has for it.
    pub references: FxHashMap<String, String>,
    pub subjects: Vec<String>,
    pub operations: Vec<(String, ServiceRole)>,
    pub uncompared: Uncompared,
    pub is_openapi: bool,
}

pub(crate) fn needs_translation(source: &Source) -> bool {
    syntax(source.main()).is_some() || source.others().any(|(_, name, text)| is_yaml(name, text))
}

fn is_yaml(name: &str, text: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml") || syntax(text).is_some()
}

impl<'a> Draft<'a> {
    /// `wanted` names the subject of an API document.
    pub fn of(files: &Files<'a>, format: FormatId, wanted: Option<&str>) -> Result<Self, Problem> {
        let source = files.source;
        if syntax(source.main()) == Some(Syntax::Api) {
            let api = Api::read(files)?;
            let subjects: Vec<String> = api.subjects.iter().map(|it| it.name.clone()).collect();
            let is_openapi = api.is_openapi;
            let subject = match (wanted, &api.subjects[..]) {
                (Some(REST), _) if api.subject(REST).is_none() => {
                    let texts = vec![Plain::Text("{}".into(), api.root.span)];
                    let uncompared = Uncompared::of_document(files, &api);
                    return Ok(Draft { texts, subjects, uncompared, is_openapi, ..Draft::default() });
                }
                (Some(name), _) => api.subject(name).ok_or_else(|| no_such_subject(name, &subjects))?,
                (None, [only]) => only,
                (None, _) => return Err(Problem::error(format!("Pick one with {PICK}: {}.", names(&subjects)))),
            };
            let uncompared = api.around(files, subject);
            return Ok(Draft { subjects, uncompared, is_openapi, ..Draft::of_subject(files, subject, Some(format))? });
        }
        let plain = |(file, name, text)| {
            Ok(if is_yaml(name, text) { Plain::Tree(files.tree(file)?.clone()) } else { Plain::File(file) })
        };
        let texts = [(0, "", source.main())].into_iter().chain(source.others()).map(plain);
        Ok(Draft { texts: texts.collect::<Result<_, Problem>>()?, ..Draft::default() })
    }

    pub fn of_subject(files: &Files<'a>, subject: &Subject<'_, 'a>, format: Option<FormatId>) -> Result<Self, Problem> {
        let (schema, language) = subject.schema.clone()?;
        if let Some(format) = format.filter(|&format| format != language.format()) {
            let (name, here, there) = (code(&subject.name), language.format().label(), format.label());
            let message = format!(
                "The payload of {name} is {here} here, and {there} in the newest version. Skew can't compare those."
            );
            return Err(files.error(message, schema.span));
        }
        let mut draft = Draft { operations: subject.operations.clone(), ..Draft::default() };
        let main = match language {
            Language::Avro => Plain::Tree(bundle::avro(files, schema)?),
            Language::Protobuf => protobuf(files, schema)?,
            Language::JsonSchema(key, value) => {
                let bundle = bundle::json_schema(files, schema, (key, value))?;
                draft.references = bundle.references;
                Plain::Tree(bundle.root)
            }
        };
        draft.texts.push(main);
        // Only Protobuf still needs other files once the `$ref`s are followed.
        let imports =
            files.source.others().filter(|(_, name, _)| language == Language::Protobuf && name.ends_with(".proto"));
        draft.texts.extend(imports.map(|(file, ..)| Plain::File(file)));
        Ok(draft)
    }
}

fn protobuf<'a>(files: &Files<'a>, schema: &Node<'a>) -> Result<Plain<'a>, Problem> {
    if let Some(reference) = reference_in(schema).filter(|it| it.as_str().is_some_and(|it| it.ends_with(".proto"))) {
        return Ok(Plain::File(files.file_of(reference)?));
    }
    let schema = files.followed(schema)?;
    let text = schema
        .as_str()
        .ok_or_else(|| files.error("A Protobuf payload must be the text of a `.proto` file.", schema.span))?;
    Ok(Plain::Text(text.into(), schema.span))
}

pub(crate) fn as_warning(problem: Problem) -> Problem {
    Problem { severity: Severity::Warning, ..problem }
}

pub(crate) fn names(subjects: &[String]) -> String {
    list(subjects.iter().map(code))
}

pub(crate) fn no_such_subject(name: &str, subjects: &[String]) -> Problem {
    Problem::error(format!("This document has no subject {}. It has {}.", code(name), names(subjects)))
}

/// A version in plain texts.
pub(crate) struct Translation {
    pub source: Source,
    /// For each of its files.
    origins: Vec<Origin>,
    /// What was asked for, so that the same draft can be made again for an edit.
    pub wanted: Option<String>,
    pub references: FxHashMap<String, String>,
    pub subjects: Vec<String>,
    pub operations: Vec<(String, ServiceRole)>,
    pub uncompared: Uncompared,
    pub is_openapi: bool,
}

enum Origin {
    File(u32),
    Generated(Generated),
}

impl Translation {
    pub fn new(written: &Source, format: FormatId, wanted: Option<&str>) -> Result<Self, Problem> {
        Ok(Translation {
            wanted: wanted.map(Into::into),
            ..Translation::of(Draft::of(&Files::new(written), format, wanted)?, written)
        })
    }

    pub fn of(
        Draft { texts, references, subjects, operations, uncompared, is_openapi }: Draft,
        written: &Source,
    ) -> Self {
        // The other files keep their names, and so their order.
        let file_name = |(index, plain): (u32, &Plain)| {
            written.file_name(if let Plain::File(file) = plain { *file } else { index })
        };
        let names: Vec<_> = (0..).zip(&texts).skip(1).filter_map(file_name).map(String::from).collect();
        let origin = |plain| match plain {
            Plain::File(file) => Origin::File(file),
            Plain::Tree(root) => Origin::Generated(Generated::json(&root)),
            Plain::Text(text, span) => Origin::Generated(Generated::lines(&text, written.slice(span), span)),
        };
        let origins: Vec<Origin> = texts.into_iter().map(origin).collect();
        let text = |origin: &Origin| match origin {
            Origin::File(file) => written.text(*file).to_owned(),
            Origin::Generated(generated) => generated.text.clone(),
        };
        let others: BTreeMap<String, String> = names.into_iter().zip(origins[1..].iter().map(text)).collect();
        Translation {
            source: Source::new(&text(&origins[0]), &others),
            origins,
            wanted: None,
            references,
            subjects,
            operations,
            uncompared,
            is_openapi,
        }
    }

    pub fn span(&self, plain: Span) -> Span {
        match &self.origins[plain.file as usize] {
            Origin::File(file) => Span { file: *file, ..plain },
            Origin::Generated(generated) => generated.origin(&self.source.locate(plain)),
        }
    }

    pub fn location(&self, plain: Location, written: &Source) -> Location {
        let file = self.source.others().find(|(_, name, _)| Some(*name) == plain.file.as_deref()).map_or(0, |it| it.0);
        match &self.origins[file as usize] {
            Origin::File(file) => Location { file: written.file_name(*file).map(Into::into), ..plain },
            Origin::Generated(generated) => written.locate(generated.origin(&plain)),
        }
    }

    pub fn problem(&self, problem: Problem, written: &Source) -> Problem {
        let Some(at) = problem.location().map(|at| self.location(at, written)) else { return problem };
        let (line, column, end_line, end_column) =
            (Some(at.line), Some(at.column), Some(at.end_line), Some(at.end_column));
        Problem { file: at.file, line, column, end_line, end_column, ..problem }
    }
}
