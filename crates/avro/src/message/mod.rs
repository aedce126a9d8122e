//! Real messages: making one up, encoding it, and reading it back through another schema.

pub mod binary;
mod human;
pub mod own;
mod plausible;
mod read;
pub mod render;
pub mod sample;
pub mod witness;

use skew_format_kit::pointer;

use crate::schema::Ty;

/// No message has more values than this. A few types can describe one of astronomical size.
pub const MOST_VALUES: usize = 500_000;
/// How deeply a message may nest, so that a report with a witness stays within the limit for JSON.
pub const MOST_DEPTH: usize = 116;

/// A value as it is stored, which only its type explains.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Null,
    Boolean(bool),
    /// An int or a long.
    Integer(i64),
    Float(f32),
    Double(f64),
    /// Bytes or a fixed.
    Bytes(Vec<u8>),
    String(String),
    Symbol(usize),
    Array(Vec<Datum>),
    Map(Vec<(String, Datum)>),
    Record(Vec<Datum>),
    Branch(usize, Box<Datum>),
}

/// A JSON pointer that follows a walk down and up.
#[derive(Default)]
struct Pointer(String);

impl Pointer {
    /// Returns what [`Pointer::leave`] needs.
    fn enter(&mut self, key: &str) -> usize {
        let before = self.0.len();
        pointer::push(&mut self.0, key);
        before
    }

    /// A branch is a level of its own only where [`render::branch_key`] shows it as one.
    fn enter_branch(&mut self, union: Ty, position: usize) -> usize {
        let before = self.0.len();
        render::branch_key(union, position).map_or(before, |key| self.enter(key))
    }

    fn leave(&mut self, before: usize) {
        self.0.truncate(before);
    }
}
