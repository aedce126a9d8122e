use crate::{Reading, Settings};

/// A kind of finding. Messages, the rule reference and a test of the example all come from this value.
#[derive(Debug)]
pub struct Rule {
    /// `format/what-is-wrong`. A published id keeps its meaning.
    pub id: &'static str,
    pub explanation: &'static str,
    pub remedy: &'static str,
    pub example: Example,
}

/// A small pair that raises the rule.
#[derive(Debug)]
pub struct Example {
    pub writer: &'static str,
    pub reader: &'static str,
    /// A version between the two, for a rule that needs history.
    pub between: Option<&'static str>,
    pub reading: Reading<'static>,
    /// Changes the default settings, for a rule that needs others.
    pub adjust: fn(&mut Settings),
}

impl Example {
    /// The base for `Example { writer, reader, ..Example::PLAIN }`.
    pub const PLAIN: Example =
        Example { writer: "", reader: "", between: None, reading: Reading::Whole, adjust: |_| {} };
}
