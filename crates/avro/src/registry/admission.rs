//! What a registry decides before it compares: whether it accepts a text at all, and whether it has it already.

use skew_model::{Admission, Pair, Problem, Settings, Side};

use super::Behaviour;
use crate::schema::{
    Schema,
    quirks::{Quirk, QuirkAt},
    spelling::sorted,
};

pub fn admission(side: Side<Schema>, settings: &Settings) -> Admission {
    let behaviour = Behaviour::of(settings.registry);
    let is_rejected = |it: &&QuirkAt| {
        behaviour.rejects.contains(&it.quirk)
            || settings.strict_parse && behaviour.rejects_when_strict.contains(&it.quirk)
    };
    let mut rejected = side.schema.quirks.iter().filter(is_rejected).peekable();
    if rejected.peek().is_none() {
        return Admission::Admitted;
    }
    let reason = |it: &QuirkAt| {
        let message = format!("{} rejects a new schema that has {}.", settings.registry.label(), it.quirk.phrase());
        Problem::warning(message).at(side.source, it.span)
    };
    // Parsing has already warned of what is invalid.
    Admission::Refused(rejected.filter(|it| !Quirk::INVALID.contains(&it.quirk)).map(reason).collect())
}

pub fn same(pair: &Pair<Schema>) -> bool {
    let (reader, writer) = (pair.reader, pair.writer);
    reader.schema.equals(writer.schema)
        && (!Behaviour::of(pair.settings.registry).compares_json || sorted_json(reader) == sorted_json(writer))
}

fn sorted_json<'a>(side: Side<'a, Schema>) -> &'a str {
    let document = || skew_json_text::parse(side.source.main(), 0);
    side.schema.sorted_json.get_or_init(|| document().map(|it| sorted(&it.root.to_value())).unwrap_or_default())
}
