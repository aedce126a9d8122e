//! Pairs a reader's fields with a writer's by name. Every cell of the matrix does this for every record that differs.

use super::{Ty, shape::NO_SHAPE};

pub struct Pairing {
    pub field: usize,
    /// The writer's field of the same name.
    pub source: Option<usize>,
}

/// The reader's fields in order. With `differing_only`, those that the writer has with the same type are left out.
/// `is_read`, unless it is empty, is set for each of the writer's fields that has a namesake.
pub fn pair_fields(reader: Ty, writer: Ty, differing_only: bool, is_read: &mut [bool], mut each: impl FnMut(Pairing)) {
    let (wanted, written) = (reader.field_shapes(), writer.field_shapes());
    // Versions mostly keep their order, and grow at the end.
    let (mut field, mut likely, mut unmatched) = (0, 0, written.len());
    while field < wanted.len() {
        let is_same = likely < written.len() && wanted[field] == written[likely] && wanted[field] != NO_SHAPE;
        let source = match unmatched {
            _ if is_same => Some(likely),
            0 => None,
            _ => writer.position_of(&reader.fields()[field].name, likely),
        };
        if let Some(source) = source {
            (likely, unmatched) = (source + 1, unmatched - 1);
            if source < is_read.len() {
                is_read[source] = true;
            }
        }
        if !(is_same && differing_only) {
            each(Pairing { field, source });
        }
        field += 1;
    }
}
