//! Types that differ, and promotions that change a value.

use skew_model::{Example, Rule, Wire, text::code};

use super::{Check, Scene, Scope, order};
use crate::{
    issue::Step,
    schema::{Kind, Ty},
};

pub static TYPE_MISMATCH: Check = Check {
    rule: Rule {
        id: "avro/type-mismatch",
        explanation: "The reader's type is not the writer's, nor one that it is promoted to. The only promotions are \
            int to long, float or double; long to float or double; float to double; and between string and bytes.",
        remedy: "Widen the reader's type to a union of both, or add a new field beside the old one.",
        example: Example {
            writer: order!(r#"{"name": "total", "type": "long"}"#),
            reader: order!(r#"{"name": "total", "type": "int"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let (Scene { r, w, .. }, within, wanted) = (scene, scene.within(), code(scene.reader.words()));
        let is_branch = matches!(scene.place.route.as_deref(), Some([.., Step::Branch(_)]));
        match scene.writer.kind {
            Kind::Null => format!("{w} can write null{within}, and {r} takes only {wanted}."),
            _ if is_branch => {
                format!("{w} can write {}{within}, and {r} takes only {wanted}.", code(scene.writer.words()))
            }
            _ if scene.reader.promotes_to(&scene.writer) => {
                format!("{}. Avro never narrows a number, even one that would fit.", scene.both_types())
            }
            _ => format!("{}. Avro does not convert between the two.", scene.both_types()),
        }
    },
};

pub static FIXED_SIZE: Check = Check {
    rule: Rule {
        id: "avro/fixed-size",
        explanation: "A fixed type has a different size on each side.",
        remedy: "Keep the size, and add a new field for the new one.",
        example: Example {
            writer: order!(r#"{"name": "digest", "type": {"type": "fixed", "name": "Digest", "size": 16}}"#),
            reader: order!(r#"{"name": "digest", "type": {"type": "fixed", "name": "Digest", "size": 32}}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Definition,
    say: |scene| {
        let size = |ty: Ty| if let Kind::Fixed(size) = ty.kind { size } else { 0 };
        let written = skew_model::text::count(size(scene.writer), "byte");
        format!("{} writes {} as {written}, and {} expects {}.", scene.w, scene.subject(), scene.r, size(scene.reader))
    },
};

pub static ROUNDED: Check = Check {
    rule: Rule {
        id: "avro/lost-precision",
        explanation: "A whole number is promoted to a type that cannot hold all its digits. A float is exact up to \
            16,777,216, and a double up to 9,007,199,254,740,992.",
        remedy: "If the numbers can be that large, widen the reader's type to a union that keeps the writer's.",
        example: Example {
            writer: order!(r#"{"name": "total", "type": "int"}"#),
            reader: order!(r#"{"name": "total", "type": "float"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let limit = if matches!(scene.reader.kind, Kind::Float) { "16,777,216" } else { "9,007,199,254,740,992" };
        format!("{}, which rounds numbers above {limit}.", scene.both_types())
    },
};

pub static NOT_TEXT: Check = Check {
    rule: Rule {
        id: "avro/bytes-not-text",
        explanation: "Bytes are read as a string. Whatever is not UTF-8 becomes a replacement character, with no error.",
        remedy: "Keep reading bytes, or add a new field for the text.",
        example: Example {
            writer: order!(r#"{"name": "signature", "type": "bytes"}"#),
            reader: order!(r#"{"name": "signature", "type": "string"}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| format!("{}. Bytes that are not UTF-8 become replacement characters.", scene.both_types()),
};

pub fn promotion(reader: Ty, writer: Ty) -> Option<(&'static Check, Wire)> {
    match (&writer.kind, &reader.kind) {
        (Kind::Int, Kind::Float) | (Kind::Long, Kind::Float | Kind::Double) => Some((&ROUNDED, Wire::Lossy)),
        (Kind::Bytes, Kind::String) => Some((&NOT_TEXT, Wire::Misreads)),
        _ => None,
    }
}
