//! Recognises a compiled Protobuf schema, a `FileDescriptorProto` or a set of them, by its first field: a file's name.

use base64::{Engine, prelude::BASE64_STANDARD};

/// The tag of field 1 with a length: a file's name, or a set's first file.
const FIRST_FIELD: u8 = 0x0a;
/// Enough for any file name, and a whole number of base64 groups.
const HEAD_LETTERS: usize = 200;

/// A descriptor file's bytes as the text that a version holds.
pub fn as_base64(bytes: &[u8]) -> Option<String> {
    // A text may start with a line break too, so this asks more of the name.
    file_name(bytes).filter(|name| name.ends_with(b".proto")).map(|_| BASE64_STANDARD.encode(bytes))
}

pub fn is_base64(text: &str) -> bool {
    let decoded = || {
        let head: Vec<u8> = text.bytes().filter(|it| !matches!(it, b'\r' | b'\n')).take(HEAD_LETTERS).collect();
        BASE64_STANDARD.decode(head.trim_ascii_end()).unwrap_or_default()
    };
    text.starts_with('C') && file_name(&decoded()).is_some()
}

fn file_name(bytes: &[u8]) -> Option<&[u8]> {
    let after_tag = bytes.strip_prefix(&[FIRST_FIELD])?;
    let first_file = &after_tag[after_tag.iter().position(u8::is_ascii)? + 1..];
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./".contains(byte);
    [bytes, first_file].into_iter().find_map(|file| {
        let [FIRST_FIELD, length, rest @ ..] = file else { return None };
        rest.get(..usize::from(*length)).filter(|name| !name.is_empty() && name.iter().all(is_in_name))
    })
}
