//! What a Rust consumer gets.

use serde_json::Value;

use super::Datum;
use crate::schema::{Schema, Ty};

pub struct RustReader;

pub fn note(reader: &Schema, _: Ty, _: &Datum, _: Option<&Value>) -> Option<String> {
    reader.rust_reader.get_or_init(|| Some(RustReader));
    None
}
