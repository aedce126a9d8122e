//! Whether a registry passes a pair. Each has its own comparison, quirks included, and neither looks at the data.

mod confluent;
mod karapace;

use skew_model::{Admission, Pair, Problem, Registry, Side};

use crate::schema::{Coding, Field, Int, Kind, Message, Schema};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Package,
    MessageRemoved,
    Kind,
    TypeName,
    /// The definition of an imported type has a refused change.
    ImportedType,
    Label,
    Required,
    LeftOneof,
    GatheredInOneof,
    Number,
}

/// One difference that the registry does not allow.
#[derive(Clone, Copy)]
pub(crate) struct Refusal<'a> {
    /// The registry's own name for it.
    pub code: &'static str,
    pub cause: Cause,
    /// The messages that hold the fields. For a removed message: the reader's enclosing one, and the writer's own.
    pub reader: Option<&'a Message>,
    pub writer: Option<&'a Message>,
    pub reader_field: Option<&'a Field>,
    pub writer_field: Option<&'a Field>,
}

impl<'a> Refusal<'a> {
    fn new(code: &'static str, cause: Cause, reader: Option<&'a Message>, writer: Option<&'a Message>) -> Self {
        Refusal { code, cause, reader, writer, reader_field: None, writer_field: None }
    }

    fn of_fields(
        (reader, writer): Messages<'a>,
        reader_field: Option<&'a Field>,
        writer_field: Option<&'a Field>,
    ) -> impl Fn(&'static str, Cause) -> Self {
        move |code, cause| Refusal {
            code,
            cause,
            reader: Some(reader),
            writer: Some(writer),
            reader_field,
            writer_field,
        }
    }
}

/// The reader's and the writer's.
type Messages<'a> = (&'a Message, &'a Message);

/// Both registries let a scalar change within its group, and no further.
#[derive(PartialEq)]
enum Group {
    Varint,
    Zigzag,
    Fixed(u32),
    Float,
    Double,
    Text,
}

fn group(kind: &Kind) -> Option<Group> {
    Some(match kind {
        Kind::Int(Int { coding: Coding::Varint, .. }) | Kind::Bool | Kind::Enum(_) => Group::Varint,
        Kind::Int(Int { coding: Coding::Zigzag, .. }) => Group::Zigzag,
        Kind::Int(Int { bits, .. }) => Group::Fixed(*bits),
        Kind::Float => Group::Float,
        Kind::Double => Group::Double,
        Kind::String | Kind::Bytes => Group::Text,
        Kind::Message(_) | Kind::Group(_) | Kind::Missing => return None,
    })
}

/// Neither registry looks at groups or extensions.
fn is_compared(field: &&Field) -> bool {
    !field.is_extension && !matches!(field.kind, Kind::Group(_))
}

/// The refused differences, or why the registry would raise an error.
pub(crate) fn refusals<'a>(pair: &Pair<'a, Schema>) -> Result<Vec<Refusal<'a>>, String> {
    match pair.settings.registry {
        Registry::Confluent => Ok(confluent::compare(pair.reader.schema, pair.writer.schema)),
        Registry::Karapace => {
            let obstacle = [pair.reader, pair.writer]
                .into_iter()
                .find_map(|side| Some((side.name, side.schema.karapace_obstacle?.1)));
            match obstacle {
                Some((version, what)) => Err(format!("Karapace cannot parse {version}, which has {what}.")),
                None => karapace::compare(pair.reader.schema, pair.writer.schema),
            }
        }
    }
}

pub(crate) fn admission(side: Side<Schema>, registry: Registry) -> Admission {
    match side.schema.karapace_obstacle.filter(|_| registry == Registry::Karapace) {
        Some((span, what)) => {
            let message = format!("Karapace's parser raises an error on {what}, so it has no answer for this version.");
            Admission::Raises(Problem::warning(message).at(side.source, span))
        }
        None => Admission::Admitted,
    }
}

/// Each registry stores a formatted text. Karapace's keeps the comments.
pub(crate) fn same(pair: &Pair<Schema>) -> bool {
    let (reader, writer) = (pair.reader.schema, pair.writer.schema);
    reader.digest == writer.digest
        && (pair.settings.registry == Registry::Confluent || reader.comments_digest == writer.comments_digest)
}
