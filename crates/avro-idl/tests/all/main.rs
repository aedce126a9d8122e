mod damage;
mod edits;
mod parsing;
mod roots;

use std::collections::BTreeMap;

use skew_avro_idl::{AvroIdl, Schema};
use skew_model::{Format, Pair, Parsed, Problem, Settings, Side, Source};

const ORDERS: &str = include_str!("../fixtures/orders.avdl");

fn imports() -> BTreeMap<String, String> {
    let money = ("common/money.avdl".into(), include_str!("../fixtures/money.avdl").into());
    [money, ("common/currency.avsc".into(), include_str!("../fixtures/currency.avsc").into())].into()
}

fn orders(text: &str) -> Source {
    Source::new(text, &imports())
}

fn following(message: &str) -> Settings {
    Settings { message: Some(message.into()), ..Settings::default() }
}

fn parse(source: &Source, settings: &Settings) -> Parsed<Schema> {
    AvroIdl::default().parse(source, settings)
}

#[track_caller]
fn refusal(source: &Source) -> Problem {
    parse(source, &Settings::default()).problems.into_iter().find(Problem::is_error).expect("an error")
}

/// Asks about `reader` reading `writer`.
#[track_caller]
fn ask<T>(
    reader: &Source,
    writer: &Source,
    settings: &Settings,
    question: impl FnOnce(&AvroIdl, &Pair<Schema>) -> T,
) -> T {
    let (format, sources) = (AvroIdl::default(), [writer, reader]);
    let schemas = sources.map(|source| {
        let Parsed { schema, problems } = format.parse(source, settings);
        schema.unwrap_or_else(|| panic!("{problems:?} in {}", source.main()))
    });
    let side =
        |index: usize| Side { index, name: ["v1", "v2"][index], source: sources[index], schema: &schemas[index] };
    question(&format, &Pair::new(side(1), side(0), settings))
}
