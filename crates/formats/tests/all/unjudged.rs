//! Changes that break no decoder, and still can't be called safe. Each stands beside a harmless neighbour.

use serde_json::{Value, json};
use skew_model::{Review, Status, Version};

use crate::support::*;

fn status(old: &str, new: &str) -> Status {
    let mut review = review(&[old, new], json!({"mode": "NONE"}));
    let prepared = skew_intake::prepare(&mut review);
    let mut engine = skew_formats::engine(prepared.engine, review.format);
    engine.load(review);
    engine.assessment().status
}

#[track_caller]
fn asks_only_of(old: &str, doubtful: &[&str], harmless: &[&str], text: impl Fn(&str) -> String) {
    for (news, expected) in [(doubtful, Status::NeedsReview), (harmless, Status::Safe)] {
        news.iter().for_each(|new| assert_eq!(status(&text(old), &text(new)), expected, "{new}"));
    }
}

fn idl_record(fields: &str) -> String {
    format!("namespace shop; schema O; record O {{ string id; {fields} }} record Address {{ string? city = null; }}")
}

fn message(body: &str) -> String {
    proto(&format!("message O {{ string id = 1; {body} }}"))
}

fn property(schema: &str) -> String {
    format!(r#"{{"type": "object", "properties": {{"x": {schema}}}}}"#)
}

#[test]
fn a_rename_is_guessed_through_a_wider_type_a_plural_or_a_move() {
    asks_only_of("int? qty = null;", &["long? quantity = null;"], &["string? note = null;"], idl_record);
    asks_only_of("string? tag = null;", &["array<string> tags = [];"], &["array<string> notes = [];"], idl_record);
    let (flat, nested) = ("string? city = null;", "Address? address = null;");
    asks_only_of(flat, &[nested], &[&format!("{flat} {nested}")], idl_record);
    asks_only_of(nested, &[flat], &["string? note = null;"], idl_record);
    let city = r#"{"type": "object", "properties": {"city": {"type": "string"}}}"#;
    assert_eq!(status(city, &property(city)), Status::NeedsReview);
}

#[test]
fn the_answer_about_a_move_decides() {
    let address = json!({"type": "record", "name": "Address", "fields": [optional("city", "string")]});
    let nested = avro(json!([{"name": "address", "type": ["null", address], "default": null}]));
    let status = |to: Value| {
        let keys = json!({"versions": [{}, {"renamed": {"city": to}}]});
        assess(&[&avro(json!([optional("city", "string")])), &nested], keys).status
    };
    assert_eq!([json!("address.city"), Value::Null].map(status), [Status::Unsafe, Status::Safe]);
}

#[test]
fn a_reservation_may_only_grow() {
    let doubtful = ["reserved 2, 4; reserved \"a\"; int32 b = 3;", "reserved 2 to 4; int32 a = 5;"];
    let harmless = ["reserved 2, 3, 4, 9; reserved \"b\", \"a\";"];
    asks_only_of("reserved 2 to 4; reserved \"a\";", &doubtful, &harmless, message);
}

#[test]
fn a_new_field_asks_about_a_rule_that_old_messages_may_fail() {
    let field = |label: &str, rule: &str| format!("{label} string a = 2 [(buf.validate.field).{rule}];");
    let doubtful = [field("optional", "required = true"), field("", "string.min_len = 1")];
    let harmless =
        [field("optional", "string.min_len = 1"), field("", "string.max_len = 9"), field("", "required = false")];
    asks_only_of("", &doubtful.each_ref().map(String::as_str), &harmless.each_ref().map(String::as_str), message);
}

#[test]
fn a_name_that_loses_its_unit_asks_and_one_that_gains_it_stays_safe() {
    asks_only_of("int64 price_cents = 2;", &["int64 price = 2;"], &[], message);
    asks_only_of("int64 price = 2;", &[], &["int64 price_cents = 2;"], message);
    let harmless = ["int64 price_cents = 2;", "int64 cents_due = 2;"];
    asks_only_of("int64 cents = 2;", &["int64 micros = 2;", "int64 amount = 2;"], &harmless, message);
    asks_only_of("bytes bytes = 2;", &[], &["bytes payload = 2;"], message);
}

#[test]
fn a_field_that_gives_way_to_one_with_a_like_name_and_a_new_number_asks() {
    let doubtful = ["string email_address = 3;", "string contact_email = 3;", "string emails = 3;"];
    asks_only_of("string email = 2;", &doubtful, &["string phone = 3;", "bool email_verified = 3;"], message);
}

#[test]
fn a_number_that_gets_a_contrasting_name_asks() {
    let harmless = ["int64 lowest_price = 2;", "int64 floor = 2;"];
    asks_only_of("int64 min_price = 2;", &["int64 max_price = 2;", "int64 priceMaximum = 2;"], &harmless, message);
    asks_only_of("int64 buyer_id = 2;", &["int64 merchant_id = 2;"], &["int64 customer_id = 2;"], message);
}

#[test]
fn strings_that_are_checked_on_one_side_only_ask() {
    let (checked, unchecked) = ("edition = \"2023\";", "edition = \"2023\"; option features.utf8_validation = NONE;");
    let file = |head: &str| format!("{head} message O {{ repeated string a = 1; }}");
    asks_only_of("syntax = \"proto2\";", &[checked], &[unchecked], file);
    asks_only_of("syntax = \"proto3\";", &[unchecked], &[checked], file);
}

#[test]
fn json_schema_asks_about_what_only_programs_act_on() {
    let titled = |title: &str| property(&format!(r#"{{"type": "integer", "title": "{title}"}}"#));
    asks_only_of("io.debezium.time.Timestamp", &["io.debezium.time.MicroTimestamp", "Created"], &[], titled);
    asks_only_of("Made", &[], &["Created"], titled);
    asks_only_of(r#"{"default": "a"}"#, &[r#"{"default": "b"}"#], &["{}"], property);
    let object = |rest: &str| property(&format!(r#"{{"type": "object", "properties": {{"a": {{}}}}{rest}}}"#));
    let (open, closed) = (r#", "additionalProperties": true"#, r#", "additionalProperties": false"#);
    asks_only_of(open, &[closed], &[""], object);
    asks_only_of("", &[], &[closed], object);
}

#[test]
fn a_property_that_no_value_fits_gets_a_warning() {
    let warnings = |most: u32| {
        let text = property(&json!({"type": "string", "minLength": 5, "maxLength": most}).to_string());
        load(review(&[&text], json!({"format": "json-schema"}))).report().problems.len()
    };
    assert_eq!([2, 5].map(warnings), [1, 0]);
}

#[test]
fn a_protocols_messages_and_unused_types_are_noticed() {
    let old = "record O { string id; } enum E { A, B } error Oops { string why; } O get(string id) throws Oops;";
    let edited = |edits: &[(&str, &str)]| Vec::from_iter(edits.iter().map(|(from, to)| old.replace(from, to)));
    let doubtful =
        edited(&[("get", "fetch"), ("(string", "(int"), ("O get", "int get"), ("string why", "int why"), (", B", "")]);
    let harmless = edited(&[("O get", "void ping(); /** Gets. */ O get"), ("id; }", "id; E? e = null; }")]);
    let [doubtful, harmless] = [&doubtful, &harmless].map(|it| Vec::from_iter(it.iter().map(String::as_str)));
    asks_only_of(old, &doubtful, &harmless, |body| format!("@namespace(\"shop\") protocol P {{ {body} }}"));
}

#[test]
fn a_new_rule_set_asks_and_a_proposal_inherits_the_old_one() {
    let version = |rules: Option<&str>, registered| Version {
        rule_set: rules.map(Into::into),
        registered,
        ..Version::new(avro(json!([])))
    };
    let status = |old, new| load(Review::new(vec![old, new])).assessment().status;
    assert_eq!(status(version(None, true), version(Some("{}"), true)), Status::NeedsReview);
    assert_eq!(status(version(Some("{}"), true), version(None, true)), Status::NeedsReview);
    assert_eq!(status(version(Some("{}"), true), version(None, false)), Status::Safe);
}
