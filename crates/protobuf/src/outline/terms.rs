//! What an outline's entries are made of. [`scrutiny`](crate::scrutiny) reads entries back by these terms.

use skew_model::Field as Entry;

use crate::schema::EnumValue;

/// The kinds of the entries that are not fields.
pub(crate) mod kind {
    pub const ROOT: &str = "message";
    pub const INNER_MESSAGE: &str = "inner message";
    pub const UNUSED_MESSAGE: &str = "unused message";
    pub const IGNORED_MESSAGE: &str = "message that is not followed";
    pub const ENUM: &str = "enum";
    pub const UNUSED_ENUM: &str = "unused enum";
    pub const IGNORED_ENUM: &str = "enum that is not followed";
    pub const VALUES: &str = "enum values";
    pub const SERVICE: &str = "gRPC service";
    pub const RPC: &str = "RPC method";
}

/// The names of the traits that are not options.
pub(crate) mod traits {
    pub const JSON_NAME: &str = "json_name";
    pub const ONEOF: &str = "oneof";
    pub const RESERVED: &str = "reserved";
    pub const EXTENSIONS: &str = "extensions";
    pub const SYNTAX: &str = "the version";
    pub const UTF8: &str = "the check for UTF-8";
    pub const REQUEST: &str = "the request";
    pub const RESPONSE: &str = "the response";
}

/// Whether the rules see a declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Followed,
    /// No followed field has it as its type, but it may be sent all the same: by another file, or inside an `Any`.
    Unused,
    /// The review follows another message, which cannot hold it.
    Ignored,
}

impl Coverage {
    /// What the keys of a declaration's fields and values end with.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Coverage::Followed => "",
            Coverage::Unused => "?",
            Coverage::Ignored => "!",
        }
    }

    pub fn of(entry: &Entry) -> Coverage {
        match entry.kind.as_str() {
            kind::UNUSED_MESSAGE | kind::UNUSED_ENUM => Coverage::Unused,
            kind::IGNORED_MESSAGE | kind::IGNORED_ENUM => Coverage::Ignored,
            _ => [Coverage::Unused, Coverage::Ignored]
                .into_iter()
                .find(|it| entry.key.ends_with(it.suffix()))
                .unwrap_or(Coverage::Followed),
        }
    }
}

/// One of an entry's `members`: `PAID = 1`, or `PAID = 1 [deprecated = true]`.
pub(crate) struct Member<'a> {
    pub name: &'a str,
    pub number: &'a str,
    /// Each as `name = value`.
    pub options: Vec<&'a str>,
}

impl<'a> Member<'a> {
    pub(super) fn spell(value: &EnumValue) -> String {
        let options: String = value.options.iter().map(|(name, value)| format!(" [{name} = {value}]")).collect();
        format!("{} = {}{options}", value.name, value.number)
    }

    pub fn read(member: &'a str) -> Option<Self> {
        let (name, rest) = member.split_once(" = ")?;
        let (number, options) = rest.strip_suffix(']').and_then(|it| it.split_once(" [")).unwrap_or((rest, ""));
        Some(Member { name, number, options: options.split_terminator("] [").collect() })
    }
}
