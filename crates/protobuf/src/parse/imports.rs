//! Parses the main file and all that it imports, with a queue, so that a long chain needs no stack.

use std::borrow::Cow;

use prost_types::FileDescriptorProto;
use protox::file::{FileResolver, GoogleFileResolver};
use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Problem, Source, Span, text::code};

use super::{
    Flaw, lexical,
    places::{Places, tag},
};

/// One parsed file.
#[derive(Default)]
pub(super) struct Unit<'a> {
    pub proto: FileDescriptorProto,
    pub places: Places<'a>,
    pub built_in: bool,
    /// The units that it imports.
    pub imports: FxHashSet<usize>,
    /// Whether some file passes it on with `import public`.
    pub public: bool,
    /// Whether a missing file could declare types that it uses.
    pub incomplete: bool,
}

impl Unit<'_> {
    pub fn is_proto3(&self) -> bool {
        self.proto.syntax() == "proto3"
    }
}

/// The main file comes first.
pub(super) fn load<'a>(source: &'a Source, warnings: &mut Vec<Problem>) -> Result<Vec<Unit<'a>>, Flaw> {
    let supplied = Supplied::new(source);
    let mut units = vec![parse_file(source, 0, "")?];
    let mut by_name: FxHashMap<String, Option<usize>> = FxHashMap::default();
    let mut by_file: FxHashMap<u32, usize> = FxHashMap::default();
    let mut public_is_missing = false;
    let mut next = 0;
    while next < units.len() {
        let public: FxHashSet<i32> = units[next].proto.public_dependency.iter().copied().collect();
        for (position, name) in (0..).zip(units[next].proto.dependency.clone()) {
            if !by_name.contains_key(&name) {
                let index = if let Some(unit) = built_in(&name) {
                    units.push(unit);
                    Some(units.len() - 1)
                } else if let Some(file) = supplied.find(&name) {
                    let index = *by_file.entry(file).or_insert(units.len());
                    if index == units.len() {
                        units.push(parse_file(source, file, &name)?);
                    }
                    Some(index)
                } else {
                    let span = units[next].places.span(&[tag::FILE_IMPORT, position], &[]);
                    warnings.push(missing(&name).at(source, span));
                    None
                };
                by_name.insert(name.clone(), index);
            }
            if let Some(index) = by_name[&name] {
                units[next].imports.insert(index);
                units[index].public |= public.contains(&position);
            } else {
                units[next].incomplete = true;
                public_is_missing |= public.contains(&position);
            }
        }
        next += 1;
    }
    units.iter_mut().for_each(|unit| unit.incomplete |= public_is_missing);
    Ok(units)
}

fn missing(name: &str) -> Problem {
    let message = format!(
        "The import {} is missing. Add the file; until then, fields with types from it cannot be checked.",
        code(name)
    );
    Problem::warning(message).asking_for(name)
}

/// The version's files, by the last part of their names.
struct Supplied<'a>(FxHashMap<&'a str, Vec<(&'a str, u32)>>);

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl<'a> Supplied<'a> {
    fn new(source: &'a Source) -> Self {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, name, _) in source.others() {
            files.entry(base_name(name)).or_default().push((name, file));
        }
        Supplied(files)
    }

    /// The file with this name, or else the only one whose name differs by leading folders alone.
    fn find(&self, import: &str) -> Option<u32> {
        let namesakes = self.0.get(base_name(import))?;
        let ends_in = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        let mut alike = namesakes.iter().filter(|(name, _)| ends_in(name, import) || ends_in(import, name));
        let exact = namesakes.iter().find(|(name, _)| *name == import);
        exact.or_else(|| alike.next().filter(|_| alike.next().is_none())).map(|(_, file)| *file)
    }
}

fn built_in(name: &str) -> Option<Unit<'static>> {
    let file = name.starts_with("google/protobuf/").then(|| GoogleFileResolver::new().open_file(name).ok())??;
    Some(Unit { proto: file.file_descriptor_proto().clone(), built_in: true, ..Unit::default() })
}

fn parse_file<'a>(source: &'a Source, file: u32, name: &str) -> Result<Unit<'a>, Flaw> {
    let original = source.text(file);
    // Three spaces are as long as the byte-order mark, so that spans stay right.
    let text = original.strip_prefix('\u{feff}').map_or(Cow::Borrowed(original), |rest| format!("   {rest}").into());
    let flaw = |range, message: String| Flaw(Span::new(file, range), message);
    if let Some(range) = lexical::edition(&text) {
        let message = "This file uses Protobuf editions, which Skew cannot check. It takes `proto2` and `proto3`.";
        return Err(flaw(range, message.into()));
    }
    if let Some(range) = lexical::too_deep(&text) {
        return Err(flaw(
            range,
            format!("Brackets nest too deeply here; the limit is {} levels.", lexical::MAX_BRACKETS),
        ));
    }
    let mut proto = protox_parse::parse(name, &text).map_err(|error| {
        let range = error.span().unwrap_or(text.len()..text.len());
        flaw(range.clone(), explain(&error.to_string(), text.get(range.start..).unwrap_or_default()))
    })?;
    let locations = proto.source_code_info.take().unwrap_or_default().location;
    Ok(Unit { proto, places: Places::new(file, original, locations), ..Unit::default() })
}

/// protox's message as a sentence, with the likely cause where the message does not name it.
fn explain(error: &str, rest: &str) -> String {
    match rest.chars().next() {
        Some('“' | '”' | '‘' | '’') => "This is a curly quote. Protobuf needs straight quotes.".into(),
        Some('\u{a0}') => "This is a no-break space. Protobuf needs a plain one.".into(),
        _ if error.contains("must have a label with proto2") => {
            "This field needs a label (`optional`, `required` or `repeated`), unless the file starts with \
             `syntax = \"proto3\";`."
                .into()
        }
        _ if error.contains("recursion limit") => "Messages nest too deeply here; the limit is 31 levels.".into(),
        _ => {
            let mut letters = error.chars().map(|letter| {
                if letter == '\'' {
                    '`'
                } else if letter == '`' {
                    'ˋ'
                } else {
                    letter
                }
            });
            let first = letters.next().unwrap_or_default().to_ascii_uppercase();
            format!("{first}{}.", letters.collect::<String>())
        }
    }
}
