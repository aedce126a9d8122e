use skew_model::{EngineId, FormatId, FormatId::*};

use super::*;

#[track_caller]
fn assert_detected(format: FormatId, texts: &[&str]) {
    for text in texts {
        let (review, problems) = prepared(review_of(&[text]));
        assert_eq!((review.format, &*review.versions[0].text, problems), (Some(format), *text, vec![]));
        assert_eq!(only(paste(text)).versions[0].text, *text);
    }
}

#[test]
fn schemas_are_told_apart() {
    assert_detected(
        Avro,
        &[
            ORDER,
            r#""string""#,
            r#"["null", "string"]"#,
            r#"{"type": "string"}"#,
            r#"{"type": "array", "items": "long"}"#,
            r#"{"type": "map", "values": "long"}"#,
            r#"{"type": "long", "logicalType": "timestamp-millis", "team": "core"}"#,
            r#"/* licence */ {"fields": [], "owner": "core", "name": "A", "type": "record"}"#,
            r#"[{"type": "enum", "name": "E", "symbols": ["A"]}]"#,
            r#"{"type": "recrod", "name": "A", "fields": [{"name": "a", "type": "int"}]}"#,
        ],
    );
    assert_detected(
        Protobuf,
        &[PROTO, "// a\nmessage A\n{\n}", "enum E { A = 0; }", "import \"a.proto\";", "edition = \"2023\";"],
    );
    assert_detected(
        JsonSchema,
        &[
            JSON_SCHEMA,
            r#"{"type": "integer"}"#,
            r#"{"type": "string", "maxLength": 3}"#,
            r#"{"type": "array", "items": {"type": "string"}}"#,
            r#"{"type": "array", "items": [{"const": "a"}, {"type": "object", "properties": {"id": {"type": "string"}}}]}"#,
            r#"{"properties": {"a": {"type": "string"}}}"#,
            r#"{"type": "object", "required": ["a"]}"#,
            r#"{"name": "Order", "version": 2, "type": "object", "properties": {"a": {"enum": [1]}}}"#,
            r##"{"$ref": "#/$defs/a", "$defs": {"a": {}}}"##,
            r#"{"oneOf": [{"type": "string"}, {"type": "null"}]}"#,
            r#"{"$schema": "http://json-schema.org/draft-07/schema#", "minimum": 3}"#,
        ],
    );
}

#[test]
fn a_sample_with_a_schemas_keys_is_still_a_sample() {
    assert_detected(
        JsonSample,
        &[
            r#"{"id": 7}"#,
            r#"{"title": "Dune", "description": "A novel"}"#,
            r#"{"type": "order.created", "id": "7"}"#,
            r#"{"type": "object", "bucket": "photos"}"#,
            r#"{"type": "string", "value": "x"}"#,
            r#"{"type": "error", "name": "Timeout", "retry": true}"#,
            r#"{"type": "Feature", "properties": {"name": "Oslo"}}"#,
            r#"{"type": "object", "title": "Lamp", "properties": {"colour": "red"}}"#,
            r#"{"type": "object", "properties": {"size": {"width": 3}}}"#,
            r#"{"properties": {"active": true}, "title": "x"}"#,
            r#"{"items": [{"type": "book"}], "id": 1}"#,
            r#"{"minimum": 3, "maximum": 9}"#,
            r#"{"$schema": "/page/edit/1.0.0", "page": 3}"#,
            r#"{"schema": "public", "table": "orders"}"#,
            r#"{"subject": "Hello", "version": 2, "schema": "billing"}"#,
            r#"{"schema": {"type": "struct", "fields": []}, "payload": {"id": 1}}"#,
            r#"{"protocol": "https", "types": ["a"], "messages": {"sent": 1}}"#,
            r#"{"skew": 0.3, "host": "a"}"#,
            r#"{"key": "a", "value": "b", "topic": "orders"}"#,
            "{\"id\": 1}\n{\"id\": 2}",
            r#"[{"id": 1}, {"id": 2}]"#,
        ],
    );
}

#[test]
fn a_schema_that_accepts_everything_is_warned_of() {
    for text in
        ["{}", r#"{"id": 7, "title": "x"}"#, r#"{"type": "object", "size": 3}"#, r#"{"minimum": 1, "sensor": "a"}"#]
    {
        let (_, problems) = prepared(Review { format: Some(JsonSchema), ..review_of(&[JSON_SCHEMA, text]) });
        assert!(
            matches!(&problems[..], [it] if !it.is_error() && it.version == Some(1) && it.message.contains("json-sample")),
            "{text}"
        );
    }
    assert!(prepared(review_of(&[r#"{"type": "object", "title": "Lamp"}"#])).1[0].message.contains("every object"));
}

#[test]
fn every_half_typed_version_follows_the_others() {
    let idl = "protocol P { enum E { A, B } record R { int a; } }";
    let reordered = r#"{"name": "A", "owner": "core", "fields": [{"name": "a", "type": "int"}], "type": "record"}"#;
    for (format, whole) in [(Avro, ORDER), (Avro, reordered), (Avro, idl), (Protobuf, PROTO), (JsonSchema, JSON_SCHEMA)]
    {
        for end in 0..whole.len() {
            let (review, problems) = prepared(review_of(&[whole, &whole[..end]]));
            assert_eq!((review.format, problems), (Some(format), vec![]), "{}", &whole[..end]);
        }
    }
}

#[test]
fn a_text_that_fits_two_formats_follows_the_others() {
    let string = r#"{"type": "string"}"#;
    assert_eq!(prepared(review_of(&[string, JSON_SCHEMA])).0.format, Some(JsonSchema));
    assert_eq!(prepared(review_of(&[string, ORDER])).0.format, Some(Avro));
    assert_eq!(prepared(review_of(&[r#"{"type": "object"}"#, r#"{"title": "x"}"#])).0.format, Some(JsonSample));
}

#[test]
fn mixed_formats_get_a_message() {
    for (other, said) in
        [(PROTO, "`v2` is Protobuf"), (ORDER, "`v2` is Avro"), (r#"{"total": 7}"#, "`v2` is a sample event")]
    {
        let (review, problems) = prepared(review_of(&[JSON_SCHEMA, other]));
        assert!(problems[0].is_error() && problems[0].message.contains(said), "{problems:?}");
        assert_eq!((review.format, problems[0].version), (None, Some(1)));
    }
}

#[test]
fn a_stated_format_wins() {
    let (review, problems) = prepared(Review { format: Some(JsonSample), ..review_of(&[ORDER, JSON_SCHEMA]) });
    assert_eq!((review.format, problems), (Some(JsonSample), vec![]));
    let (review, problems) = prepared(Review { format: Some(Avro), ..review_of(&[PROTO]) });
    assert!(review.format == Some(Avro) && problems[0].message.contains("looks like Protobuf"));
}

#[test]
fn idl_and_protocols_need_their_own_engine() {
    let protocol = format!(r#"{{"protocol": "Shop", "types": [{ORDER}]}}"#);
    for text in
        ["@namespace(\"a\") protocol P {}", "namespace a;", "record R { int a; }", "enum E { A } = A;", &protocol]
    {
        assert_eq!(prepare(&mut review_of(&[ORDER, text])).engine, EngineId::AvroIdl, "{text}");
    }
    assert_eq!(prepare(&mut review_of(&[ORDER])).engine, EngineId::Avro);
}
