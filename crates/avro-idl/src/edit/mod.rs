//! Edits. `skew-avro` proposes them for a twin of the version in plain JSON, and each is then carried back to the
//! user's own text, and kept only if that text compiles to what was proposed.

mod carry;
mod idl;
mod json;
mod print;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use skew_avro::{Avro, Schema};
use skew_model::{Finding, Format, MigrationDraft, Pair, Remedy, RemedyEdit, Role, Settings, Side, Source, Variation};

use crate::{
    linked::Linked,
    translate::{Translation, is_plain},
};

struct Twin<'a> {
    original: Side<'a, Schema>,
    settings: &'a Settings,
    /// `None` for a version that is plain JSON already.
    json: Option<(Source, Schema)>,
}

impl<'a> Twin<'a> {
    fn new(avro: &Avro, original: Side<'a, Schema>, settings: &'a Settings) -> Option<Self> {
        if is_plain(original.source) {
            return Some(Twin { original, settings, json: None });
        }
        let linked = Linked::new(original.source).ok()?;
        let Translation { definitions, root, .. } = Translation::new(&linked, settings).ok()?;
        let source = Source::alone(&definitions.whole(&root)?.to_string());
        let schema = avro.parse(&source, settings).schema?;
        Some(Twin { original, settings, json: Some((source, schema)) })
    }

    fn side(&self) -> Side<'_, Schema> {
        self.json.as_ref().map_or(self.original, |(source, schema)| Side { source, schema, ..self.original })
    }

    /// The files that change, each with its new text, when one of the twin's becomes `text`.
    fn carry(&self, file: u32, text: String) -> Option<Vec<(u32, String)>> {
        if self.json.is_some() {
            carry::carry(self.original.source, self.settings, &text)
        } else {
            Some(vec![(file, text)])
        }
    }

    /// For proposals that can only replace the main text.
    fn carry_to_main(&self, text: String) -> Option<String> {
        let mut changed = self.carry(0, text)?;
        match changed.pop() {
            None => Some(self.original.source.main().into()),
            Some((file, text)) => (file == 0).then_some(text),
        }
    }
}

pub fn remedies(avro: &Avro, pair: &Pair<Schema>, finding: &Finding) -> Option<Vec<Remedy>> {
    let (reader, writer) = (Twin::new(avro, pair.reader, pair.settings)?, Twin::new(avro, pair.writer, pair.settings)?);
    let twins = Pair { reader: reader.side(), writer: writer.side(), ..*pair };
    let carried = |remedy: Remedy| {
        let mut edits = Vec::new();
        for RemedyEdit { role, file, text } in remedy.edits {
            let changed = if role == Role::Reader { &reader } else { &writer }.carry(file, text)?;
            edits.extend(changed.into_iter().map(|(file, text)| RemedyEdit { role, file, text }));
        }
        Some(Remedy { edits, ..remedy })
    };
    Some(avro.remedies(&twins, finding).into_iter().filter_map(carried).collect())
}

pub fn migrations(avro: &Avro, pair: &Pair<Schema>, renamed: &[(String, String)]) -> Option<Vec<MigrationDraft>> {
    let (reader, writer) = (Twin::new(avro, pair.reader, pair.settings)?, Twin::new(avro, pair.writer, pair.settings)?);
    let carry_all = |texts: BTreeMap<u32, String>| {
        let changed: Option<Vec<_>> = texts.into_iter().map(|(file, text)| reader.carry(file, text)).collect();
        changed.map(|changed| changed.concat())
    };
    let carried = |draft: MigrationDraft| {
        Some(MigrationDraft::new(carry_all(draft.expand)?, carry_all(draft.contract)?, draft.moved))
    };
    let twins = Pair { reader: reader.side(), writer: writer.side(), ..*pair };
    Some(avro.migrations(&twins, renamed).into_iter().filter_map(carried).collect())
}

pub fn variations(avro: &Avro, side: Side<Schema>, settings: &Settings) -> Option<Vec<Variation>> {
    let twin = Twin::new(avro, side, settings)?;
    let carried = |Variation { title, text }| Some(Variation { title, text: twin.carry_to_main(text)? });
    Some(avro.variations(twin.side(), settings).into_iter().filter_map(carried).collect())
}
