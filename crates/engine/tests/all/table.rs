//! A format whose answers are written out in each version, so that a test can have any matrix it likes.

use std::{cell::Cell, rc::Rc};

use skew_engine::Engine;
use skew_model::*;

/// A version's text is its id, then a letter for each id's data: `.` safe, `f` fails, `m` misreads, `?` unknown.
/// The registry refuses only `f`.
#[derive(Default)]
pub struct Table {
    pub parses: Rc<Cell<usize>>,
    pub comparisons: Rc<Cell<usize>>,
}

pub struct Row {
    id: usize,
    answers: Vec<u8>,
}

pub fn review(rows: &[impl AsRef<str>]) -> Review {
    Review::new(rows.iter().enumerate().map(|(id, row)| Version::new(format!("{id} {}", row.as_ref()))).collect())
}

pub fn engine(review: Review) -> Engine {
    let mut engine = Engine::new(Table::default());
    engine.load(review);
    engine
}

const RULE: Rule = Rule { id: "table/cell", explanation: "", remedy: "", example: Example::PLAIN };

fn answer(pair: &Pair<Row>) -> Wire {
    match pair.reader.schema.answers[pair.writer.schema.id] {
        b'f' => Wire::Fails,
        b'm' => Wire::Misreads,
        b'?' => Wire::Unknown,
        _ => Wire::Safe,
    }
}

impl Format for Table {
    type Schema = Row;

    fn id(&self) -> FormatId {
        FormatId::Avro
    }

    fn rules(&self) -> Vec<&'static Rule> {
        vec![&RULE]
    }

    fn parse(&self, source: &Source, _: &Settings) -> Parsed<Row> {
        self.parses.set(self.parses.get() + 1);
        match source.main().split_once(' ') {
            Some((id, row)) => {
                Parsed { schema: Some(Row { id: id.parse().unwrap(), answers: row.into() }), problems: vec![] }
            }
            None => Parsed::failed(Problem::error("No id.")),
        }
    }

    fn admission(&self, side: Side<Row>, _: &Settings) -> Admission {
        if side.source.main().ends_with('!') {
            Admission::Refused(vec![Problem::warning("Lenient.")])
        } else {
            Admission::Admitted
        }
    }

    fn same(&self, pair: &Pair<Row>) -> bool {
        pair.reader.schema.id == pair.writer.schema.id
    }

    fn registry(&self, pair: &Pair<Row>) -> Result<bool, String> {
        Ok(answer(pair) != Wire::Fails)
    }

    fn wire(&self, pair: &Pair<Row>, _: Reading) -> Wire {
        self.comparisons.set(self.comparisons.get() + 1);
        answer(pair)
    }

    fn findings(&self, pair: &Pair<Row>, _: Reading) -> Vec<Finding> {
        let wire = answer(pair);
        let finding =
            Finding { refuses: wire == Wire::Fails, ..Finding::new(&RULE, pair, wire, "", "The table says so.") };
        (wire != Wire::Safe).then_some(finding).into_iter().collect()
    }

    fn example(&self, _: &Pair<Row>, _: Option<&str>) -> Option<Witness> {
        None
    }

    fn remedies(&self, _: &Pair<Row>, _: &Finding) -> Vec<Remedy> {
        vec![]
    }

    fn outline(&self, _: Side<Row>, _: &Settings) -> Vec<Field> {
        vec![]
    }

    fn has_path(&self, _: &Row, _: &Settings, _: &str) -> bool {
        false
    }

    fn write(&self, _: Side<Row>, _: &Settings, _: Payload) -> Result<Message, Misfit> {
        Err(Misfit { path: String::new(), reason: "A table has no messages.".into() })
    }

    fn read(&self, _: &Pair<Row>, _: &Message) -> Witness {
        Witness::default()
    }

    fn variations(&self, _: Side<Row>, _: &Settings) -> Vec<Variation> {
        vec![]
    }
}
