//! What was meant by a paste at a cursor. People often forget to select the old text first.

use skew_model::{Arrival, FormatId, Opened};

use crate::{identity::Identity, scan, sniff::sniff};

pub enum Paste {
    /// A field, a nested type or one more sample event, which belongs just there.
    Part,
    /// The version's own schema again, which takes the place of the old text.
    NewText,
    /// Something whole that can't stand inside a schema, and lands as it would outside the editor.
    OtherInput,
}

pub fn meaning(Arrival { review, files, .. }: &Arrival, index: usize, opened: &Opened) -> Paste {
    let mut versions = opened.reviews.iter().flat_map(|it| &it.versions);
    if opened.is_review || versions.clone().any(|it| it.registered) {
        return Paste::OtherInput;
    }
    let target = &review.versions[index].text;
    let holds_events =
        review.format.or_else(|| sniff(target).formats.first().copied()).is_none_or(|it| it == FormatId::JsonSample);
    let text = match versions.next() {
        _ if holds_events => return Paste::Part,
        Some(version) => &version.text,
        // An object that is no schema, such as a registry's error. An address or a list may well be a part.
        None if files.iter().all(|file| file.bytes.trim_ascii().starts_with(b"{")) => return Paste::OtherInput,
        None => return Paste::Part,
    };
    let identity = Identity::of(text);
    let is_file = is_whole_protobuf_file(text, &identity);
    // JSON has no header to tell a whole schema by, but a nested type never resembles the one that holds it.
    match Identity::of(target).resembles(&identity) {
        true if is_file || scan::is_container(text) => Paste::NewText,
        false if is_file => Paste::OtherInput,
        _ => Paste::Part,
    }
}

fn is_whole_protobuf_file(text: &str, identity: &Identity) -> bool {
    scan::among(scan::word(scan::skip_blank(text)).0, "syntax edition") && !identity.names.is_empty()
}
