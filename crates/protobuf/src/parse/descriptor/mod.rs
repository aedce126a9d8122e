//! A `FileDescriptorProto` or a `FileDescriptorSet` in base64. Each file is printed as `.proto` text, so that it is
//! validated and linked like any other.

mod print;

use base64::Engine;
use prost_reflect::{DescriptorPool, DynamicMessage};
use rustc_hash::FxHashSet;
use skew_model::text::{code, list};

use self::print::Node;
use crate::{data::from_json::BASE64, schema::qualify};

pub(super) struct Printed {
    pub name: String,
    pub text: String,
}

/// The files in a text. The one to check comes first: the only one that no other imports, or else the one that
/// declares `message`. `None` if the text is not base64, which no `.proto` file is.
pub(super) fn files(text: &str, message: Option<&str>) -> Option<Result<Vec<Printed>, String>> {
    let letters = || text.trim_start_matches('\u{feff}').bytes().filter(|it| !it.is_ascii_whitespace());
    // A few words of an unfinished file could pass for base64, but base64 is broken only into lines.
    let is_base64 = letters().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
        && letters().nth(15).is_some()
        && text.lines().all(|line| !line.trim().contains(' '));
    let read = || {
        let files = BASE64.decode(letters().collect::<Vec<_>>()).ok().and_then(|bytes| decode(&bytes));
        let mut files = files.ok_or("This looks like base64, but it holds no Protobuf descriptor. Is it cut short?")?;
        let main = main_file(&files, message)?;
        files.swap(0, main);
        Ok(files.iter().map(|file| Printed { name: file.text("name"), text: print::file(file) }).collect())
    };
    is_base64.then(read)
}

/// A file's own fields are unknown to a set, which tells the two apart.
fn decode(bytes: &[u8]) -> Option<Vec<Node>> {
    let decode_as = |name| DynamicMessage::decode(DescriptorPool::global().get_message_by_name(name)?, bytes).ok();
    let set = decode_as("google.protobuf.FileDescriptorSet").filter(|it| it.unknown_fields().next().is_none());
    let file = || decode_as("google.protobuf.FileDescriptorProto").filter(|it| it.fields().next().is_some());
    let files = set.map(|set| Node(set).children("file")).filter(|files| !files.is_empty());
    files.or_else(|| Some(vec![Node(file()?)]))
}

fn main_file(files: &[Node], message: Option<&str>) -> Result<usize, String> {
    let declares = |file: &Node, wanted: &str| {
        let names = file.children("message_type").into_iter().map(|it| it.text("name"));
        names
            .flat_map(|name| [qualify(&file.text("package"), &name), name])
            .any(|name| wanted.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    let imported: FxHashSet<String> = files.iter().flat_map(|it| it.texts("dependency")).collect();
    let tops: Vec<usize> = (0..files.len()).filter(|&at| !imported.contains(&files[at].text("name"))).collect();
    let chosen = || {
        let wanted = message?.trim_start_matches('.');
        tops.iter().copied().chain(0..files.len()).find(|&at| declares(&files[at], wanted))
    };
    match tops[..] {
        [] => Ok(0),
        [only] => Ok(only),
        _ => chosen().ok_or_else(|| {
            let names = list(tops.iter().map(|&at| code(files[at].text("name"))));
            format!("This descriptor set holds several schemas: {names}. Pick one by naming its `message`.")
        }),
    }
}
