//! Whether a registry accepts one version as a reader of another. No registry looks at real messages.

mod confluent;
mod karapace;

use skew_model::{Admission, Pair, Problem, Registry, Side, Span};

use crate::{
    rules::Site,
    schema::{Coding, Field, Int, Kind, Label, Message, Schema},
};

struct Behaviour {
    /// The rejected differences between a reader and a writer, or why the registry raises an error.
    compare: for<'a> fn(&'a Schema, &'a Schema) -> Result<Vec<Rejection<'a>>, String>,
    /// Valid text that its parser fails on, and what that is.
    obstacle: fn(&Schema) -> Option<(Span, &'static str)>,
    /// Whether a version that differs only in comments is a new one.
    keeps_comments: bool,
}

fn behaviour(registry: Registry) -> Behaviour {
    match registry {
        Registry::Confluent => Behaviour {
            compare: |reader, writer| Ok(confluent::compare(reader, writer)),
            obstacle: |_| None,
            keeps_comments: false,
        },
        Registry::Karapace => {
            Behaviour { compare: karapace::compare, obstacle: |schema| schema.karapace_obstacle, keeps_comments: true }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Package,
    MessageRemoved,
    Kind,
    TypeName,
    /// The definition of an imported type has a rejected change.
    ImportedType,
    Label,
    Required,
    LeftOneof,
    GatheredInOneof,
    Number,
}

/// One difference that the registry does not allow.
#[derive(Clone, Copy)]
pub(crate) struct Rejection<'a> {
    /// The registry's own name for it.
    pub code: &'static str,
    pub cause: Cause,
    /// For a removed message: the reader's enclosing one, and the writer's own.
    pub reader: Site<'a>,
    pub writer: Site<'a>,
}

impl<'a> Rejection<'a> {
    fn new(code: &'static str, cause: Cause, reader: Option<&'a Message>, writer: Option<&'a Message>) -> Self {
        let [reader, writer] = [reader, writer].map(|message| Site { message, field: None });
        Rejection { code, cause, reader, writer }
    }

    fn of_fields(
        (reader, writer): Messages<'a>,
        reader_field: Option<&'a Field>,
        writer_field: Option<&'a Field>,
    ) -> impl Fn(&'static str, Cause) -> Self {
        let reader = Site { message: Some(reader), field: reader_field };
        let writer = Site { message: Some(writer), field: writer_field };
        move |code, cause| Rejection { code, cause, reader, writer }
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
    !field.is_extension && !field.is_group
}

/// A registry goes by the label as it is written, and not by features.
fn is_required(field: &Field) -> bool {
    field.label == Label::Required
}

/// The rejected differences, or why the registry would raise an error.
pub(crate) fn rejections<'a>(pair: &Pair<'a, Schema>) -> Result<Vec<Rejection<'a>>, String> {
    let (registry, Behaviour { compare, obstacle, .. }) = (pair.settings.registry, behaviour(pair.settings.registry));
    match [pair.reader, pair.writer].into_iter().find_map(|side| Some((side.name, obstacle(side.schema)?.1))) {
        Some((version, what)) => Err(format!("{} can't parse {version}, which has {what}.", registry.label())),
        None => compare(pair.reader.schema, pair.writer.schema),
    }
}

pub(crate) fn admission(side: Side<Schema>, registry: Registry) -> Admission {
    let Some((span, what)) = (behaviour(registry).obstacle)(side.schema) else { return Admission::Admitted };
    let message = format!("{}'s parser fails on {what}, so it can't check this version.", registry.label());
    Admission::Raises(Problem::warning(message).at(side.source, span))
}

/// A registry stores a formatted text, so layout makes no difference.
pub(crate) fn same(pair: &Pair<Schema>) -> bool {
    let (reader, writer) = (pair.reader.schema, pair.writer.schema);
    let comments_differ = reader.comments_digest != writer.comments_digest;
    reader.digest == writer.digest && !(comments_differ && behaviour(pair.settings.registry).keeps_comments)
}
