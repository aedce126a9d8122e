//! What a registry decides before it compares: whether it takes a text at all, and whether it has it already.

use skew_model::{Admission, Pair, Registry, Settings, Side};

use crate::schema::{
    Objection, Schema,
    spelling::{Detail, sorted},
};

pub fn admission(schema: &Schema, settings: &Settings) -> Admission {
    let (mut refused, mut reasons) = (false, Vec::new());
    for objection in &schema.objections {
        match (objection, settings.registry) {
            (Objection::StrictConfluent, Registry::Confluent) => refused |= settings.strict_parse,
            (Objection::StrictKarapace(_), _) if !settings.strict_parse => {}
            (Objection::StrictKarapace(reason) | Objection::Karapace(reason), Registry::Karapace) => {
                reasons.push(reason.clone());
            }
            _ => {}
        }
    }
    if refused || !reasons.is_empty() { Admission::Refused(reasons) } else { Admission::Admitted }
}

pub fn same(pair: &Pair<Schema>) -> bool {
    let (reader, writer) = (pair.reader, pair.writer);
    reader.schema.graph.root().shape() == writer.schema.graph.root().shape()
        && whole_schema(reader) == whole_schema(writer)
        && (pair.settings.registry == Registry::Confluent || sorted_json(reader) == sorted_json(writer))
}

fn whole_schema<'a>(side: Side<'a, Schema>) -> &'a str {
    side.schema.confluent_form.get_or_init(|| side.schema.graph.spell(Detail::Everything))
}

/// Karapace compares texts, so to it `"int"` and `{"type": "int"}` differ.
fn sorted_json<'a>(side: Side<'a, Schema>) -> &'a str {
    let document = || skew_json_text::parse(side.source.main(), 0);
    side.schema.karapace_form.get_or_init(|| document().map(|it| sorted(&it.root.to_value())).unwrap_or_default())
}
