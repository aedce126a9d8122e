use serde_json::json;

use super::*;

/// What the engine gets, both from opening the text and from finding it in a version.
fn both_ways(text: &str) -> [String; 2] {
    [only(paste(text)), review_of(&[text])].map(|review| {
        let (review, problems) = prepared(review);
        assert_eq!((&problems, &prepared(review.clone()).0), (&vec![], &review));
        review.versions[0].text.clone()
    })
}

#[test]
fn wrappings_come_off() {
    let escaped = json!(ORDER).to_string();
    for text in [
        format!("\u{feff}{ORDER}\r\n"),
        ORDER.replace(' ', "\u{a0}"),
        format!("```json\n{ORDER}\n```"),
        format!("```{ORDER}```"),
        format!("~~~\r\n{ORDER}\r\n~~~\r\n"),
        format!("Here it is:\n\n```sh\ncurl registry\n```\n```avro\n{ORDER}\n```\nThanks!"),
        escaped.clone(),
        json!(escaped).to_string(),
        escaped[1..escaped.len() - 1].into(),
        json!({"schema": ORDER}).to_string(),
        format!("```\n{}\n```", json!({"subject": "orders", "version": 1, "id": 4, "schema": ORDER})),
    ] {
        assert_eq!(both_ways(&text).map(|it| json(&it)), [json(ORDER), json(ORDER)], "{text}");
    }
    assert_eq!(both_ways(&json!(PROTO).to_string()), [PROTO, PROTO]);
}

#[test]
fn lines_keep_their_numbers() {
    let text = format!("# Orders\r\n\r\n```proto\r\n{PROTO}```\r\n");
    assert_eq!(prepared(review_of(&[&text])).0.versions[0].text, format!("\n\n\n{PROTO}"));
    assert_eq!(only(open_files(&[("orders.md", &text)])).versions[0].text, format!("\n\n\n{PROTO}"));
}

#[test]
fn each_fence_is_a_version() {
    let review = only(paste("Before:\n```\n{\"a\": 1}\n```\nAfter:\n```\n{\"b\": 1}\n```"));
    assert_eq!(review.versions, [Version::new("{\"a\": 1}\n"), Version::new("{\"b\": 1}\n")]);
}

#[test]
fn a_fence_in_a_schemas_comment_stays() {
    let text = format!("/*\n```\n{{\"id\": 1}}\n```\n*/\n{PROTO}");
    assert_eq!(both_ways(&text), [&*text, &*text]);
}

#[test]
fn a_no_break_space_in_a_string_is_data() {
    let [opened, _] = both_ways("// it's 5\" wide\n{\"a\\\"\":\u{a0}\"1\u{a0}kg\",\u{202f}\"b\": 2}");
    assert_eq!(opened, "// it's 5\" wide\n{\"a\\\"\": \"1\u{a0}kg\", \"b\": 2}");
}

#[test]
fn text_that_is_not_utf8_is_refused_with_its_line() {
    let problem = refusal(open(&[file("v1.avsc", ORDER), file("v2.avsc", b"{\n\"doc\": \"caf\xe9\"}")]));
    assert_eq!(problem.message, "The file `v2.avsc` is not UTF-8: line 2 has the byte 0xE9. Save it as UTF-8.");
    assert_eq!((problem.file.as_deref(), problem.line), (Some("v2.avsc"), Some(2)));
}

#[test]
fn mistyped_json_is_left_for_its_parser() {
    for text in ["{“type”: “string”}", "{'type': 'string'}", r#"{"type": "string",}"#] {
        assert_eq!(both_ways(text), [text, text]);
    }
}

#[test]
fn utf16_is_named() {
    let little: Vec<u8> = ORDER.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = "\u{feff}".encode_utf16().chain(ORDER.encode_utf16()).flat_map(u16::to_be_bytes).collect();
    for bytes in [[&[0xFF, 0xFE], &little[..]].concat(), little, big] {
        assert!(refusal(paste(bytes)).message.contains("UTF-16"));
    }
}
