use base64::{Engine, prelude::BASE64_STANDARD};
use skew_intake::open;
use skew_model::FormatId;

use crate::{PROTO, file, only, paste, prepared};

/// `message Scan { int64 n = 1; }` in `o.proto`.
const FILE: &str = "CgdvLnByb3RvEgRzaG9wIhQKBFNjYW4SDAoBbhgBIAEoA1IBbmIGcHJvdG8z";

#[test]
fn a_base64_descriptor_is_protobuf_alone_and_in_an_export() {
    let export = format!(
        r#"[{{"subject": "orders-value", "version": 1, "deleted": false, "schemaType": "PROTOBUF", "schema": "{FILE}"}}]"#
    );
    for text in [FILE, &export] {
        let (review, problems) = prepared(only(paste(text)));
        assert_eq!(
            (review.format, review.versions[0].text.as_str(), problems),
            (Some(FormatId::Protobuf), FILE, vec![])
        );
    }
}

#[test]
fn a_binary_descriptor_set_is_kept_as_base64() {
    let first = BASE64_STANDARD.decode(FILE).unwrap();
    let set = [&[0x0a, first.len() as u8], &first[..]].concat();
    let (review, _) = prepared(only(open(&[file("v1.pb", &set), file("v2.proto", PROTO)])));
    assert_eq!((review.format, &review.versions[0].text), (Some(FormatId::Protobuf), &BASE64_STANDARD.encode(&set)));
}

#[test]
fn a_text_that_starts_with_a_line_break_stays_text() {
    assert_eq!(only(paste(format!("\n\n\n{PROTO}"))).versions[0].text.trim(), PROTO.trim());
}
