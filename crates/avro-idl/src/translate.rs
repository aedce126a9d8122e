//! Hands a version's trees to the Avro parser.

use skew_avro::Avro;
use skew_json_text::Node;
use skew_model::{Format, Parsed, Problem, Settings, Source};

use crate::{Schema, definitions::Definitions, document::Syntax, linked::Linked, root};

/// Whether every text of a version is a plain schema, so that there is nothing to translate.
pub fn is_plain(source: &Source) -> bool {
    (0..=source.others().count() as u32).all(|file| Syntax::of(source.text(file)) == Syntax::Schema)
}

pub struct Translation<'n> {
    pub definitions: Definitions<'n>,
    pub root: Node<'n>,
    warning: Option<Problem>,
}

impl<'n> Translation<'n> {
    pub fn new(linked: &'n Linked<'n>, settings: &Settings) -> Result<Self, Problem> {
        let definitions = Definitions::of(&linked.types);
        let (root, warning) = root::choose(&linked.main, &definitions, settings.message.as_deref())?;
        Ok(Translation { definitions, root, warning })
    }
}

pub fn parse(avro: &Avro, source: &Source, settings: &Settings) -> Result<Parsed<Schema>, Problem> {
    if is_plain(source) {
        let Parsed { schema, problems } = avro.parse(source, settings);
        return Ok(Parsed { schema: schema.map(|avro| Schema { avro, roots: Vec::new() }), problems });
    }
    let linked = Linked::new(source)?;
    let Translation { definitions, root, warning } = Translation::new(&linked, settings)?;
    let Parsed { schema, problems } = avro.parse_trees(source, &root, &linked.types);
    let problems = problems.into_iter().map(|problem| reworded(problem, source));
    Ok(Parsed {
        problems: problems.chain(warning.filter(|_| schema.is_some())).collect(),
        schema: schema.map(|avro| Schema { avro, roots: root::choices(&definitions) }),
    })
}

/// The Avro parser advises in JSON. Each entry starts such advice, and has what to say in IDL.
const ADVICE: [(&str, &str); 5] = [
    ("If it is in another file", "If it is in another file, import that file."),
    ("It belongs inside the type", "Put the annotation before the type."),
    ("To allow null", "To allow null, make the type `union { null, … }`."),
    ("Add `\"null\"`", "Add `null` to the union."),
    (
        "Write `{",
        "IDL has `date`, `time_ms`, `timestamp_ms`, `uuid` and `decimal(9, 2)`; `@logicalType` gives the others.",
    ),
];

fn reworded(mut problem: Problem, source: &Source) -> Problem {
    let file = source.others().find(|(_, name, _)| Some(*name) == problem.file.as_deref());
    if Syntax::of(file.map_or(source.main(), |(.., text)| text)) == Syntax::Idl {
        problem.missing_file = None;
        if let Some((at, advice)) =
            ADVICE.iter().find_map(|(start, advice)| Some((problem.message.find(start)?, advice)))
        {
            problem.message.replace_range(at.., advice);
        }
    }
    problem
}
