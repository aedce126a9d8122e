//! Keys that limit nothing where they stand, although their author may think so.

use skew_json_text::{Member, Node as Json};
use skew_model::text::{clip, code};

use super::{Form, Keyword};
use crate::base::types::Types;

/// Keys outside the drafts' assertions that only document a schema or give it a name.
const HARMLESS: &str = "id $anchor $dynamicAnchor $recursiveAnchor example externalDocs markdownDescription \
    enumDescriptions markdownEnumDescriptions deprecationMessage errorMessage propertyOrder self $supersedes \
    $supersededBy connect.index connect.doc connect.version x-examples x-order x-parser-schema-id";

pub fn is_harmless(key: &str) -> bool {
    HARMLESS.split(' ').any(|harmless| harmless == key)
}

/// A warning for a key that is no keyword, if it looks like a slip.
pub fn slip(member: &Member) -> Option<String> {
    if is_harmless(&member.key) || member.key.starts_with("x-") {
        return None;
    }
    let key = code(clip(&member.key, 60));
    if let Some(meant) = Keyword::all().find(|keyword| is_near(&member.key, keyword)) {
        return Some(format!("Validators ignore {key}, which is not a keyword. Did you mean `{}`?", meant.word));
    }
    member.value.get("type").and_then(Json::as_str).and_then(Types::named)?;
    Some(format!("Validators ignore {key}, which is not a keyword. If it is a property, move it into `properties`."))
}

/// Short keywords are a letter away from many ordinary words, so they allow fewer edits.
fn is_near(key: &str, keyword: &Keyword) -> bool {
    let edits = [4, 10].into_iter().filter(|&length| keyword.word.len() >= length).count();
    let distance = || strsim::osa_distance(&key.to_ascii_lowercase(), &keyword.word.to_ascii_lowercase());
    keyword.form != Form::Annotation && key.len().abs_diff(keyword.word.len()) <= edits && distance() <= edits
}
