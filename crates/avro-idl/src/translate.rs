//! Hands a version's trees to the Avro parser.

use skew_avro::Avro;
use skew_json_text::Node;
use skew_model::{Format, Parsed, Problem, Settings, Source};

use crate::{Schema, definitions::Definitions, document::Syntax, linked::Linked, outside, root};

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
        return Ok(Parsed {
            schema: schema.map(|avro| Schema { avro, roots: Vec::new(), outside: Vec::new() }),
            problems,
        });
    }
    let linked = Linked::new(source)?;
    let Translation { definitions, root, warning } = Translation::new(&linked, settings)?;
    let is_idl = |&file: &u32| Syntax::of(source.text(file)) == Syntax::Idl;
    let idl_files: Vec<u32> = (0..=source.others().count() as u32).filter(is_idl).collect();
    let Parsed { schema, problems } = avro.parse_trees(source, &root, &linked.types, &idl_files);
    let outside = outside::outline(&linked, &definitions, &root, settings.message.is_some());
    Ok(Parsed {
        problems: problems.into_iter().chain(warning.filter(|_| schema.is_some())).collect(),
        schema: schema.map(|avro| Schema { avro, roots: root::choices(&definitions), outside }),
    })
}
