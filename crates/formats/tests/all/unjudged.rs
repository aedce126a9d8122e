//! Changes that break no decoder, and still can't be called safe. Each stands beside a harmless neighbour.

use serde_json::{Value, json};
use skew_model::{Review, Status, Tone, Version};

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
fn a_like_name_is_guessed_when_the_field_is_both_widened_and_moved() {
    let after = |field: &str| format!("string kept; {field}");
    let doubtful = [after("long? quantity = null;"), after("long qty_ordered = 0; boolean paid = false;")];
    let doubtful = doubtful.each_ref().map(String::as_str);
    asks_only_of("int? qty = null; string kept;", &doubtful, &[&after("long? weight = null;")], idl_record);
    asks_only_of(
        "int32 qty = 2;",
        &["int32 quantity = 3;"],
        &["int32 weight = 3;", "reserved 2; int64 qty_v2 = 3;"],
        message,
    );
}

#[test]
fn a_rename_is_guessed_beside_another_new_field() {
    let doubtful = ["string? phone = null; string? email_address = null;", "string? to = null; string? note = null;"];
    asks_only_of("string? email = null;", &doubtful, &["int? age = null; boolean? paid = null;"], idl_record);
}

#[test]
fn the_records_of_a_union_are_compared_by_name() {
    let branch = |name: &str, unit: &str| json!({"type": "record", "name": name, "fields": [required("sum", json!({"type": "long", "unit": unit}))]});
    let event = |branches: &[Value]| avro(json!([required("event", branches)]));
    let (paid, refunded) = (branch("Paid", "cents"), branch("Refunded", "euros"));
    let old = event(&[paid.clone(), refunded.clone()]);
    assert_eq!(status(&old, &event(&[refunded.clone(), paid.clone()])), Status::Safe);
    assert_eq!(status(&old, &event(&[branch("Held", "days"), paid, refunded.clone()])), Status::Ordered);
    let hidden = [branch("Held", "cents"), branch("Paid", "euros"), refunded];
    assert_eq!(status(&old, &event(&hidden)), Status::NeedsReview);
}

#[test]
fn a_field_is_matched_only_within_its_own_branch() {
    let branch = |name: &str, fields: &[&str]| json!({"type": "record", "name": name, "fields": Value::from_iter(fields.iter().map(|it| optional(it, "string")))});
    let changes = |old: Value, new: Value| {
        let [old, new] = [old, new].map(|kind| avro(json!([required("e", kind)])));
        Vec::from_iter(load(review(&[&old, &new], json!({}))).changes(0, 1).into_iter().map(|it| it.path))
    };
    let union = |paid: &[&str], held: &[&str]| json!([branch("Paid", paid), branch("Held", held)]);
    assert!(changes(union(&["at", "why"], &["at"]), union(&["at"], &["at", "why"])).contains(&"e.why".into()));
    assert_eq!(changes(branch("Paid", &["why"]), json!(["null", branch("Paid", &["why"])])), ["e"]);
}

#[test]
fn another_enum_default_asks_if_old_data_falls_back_on_it() {
    let state = |symbols: &[&str], default: &str| {
        avro(json!([required("state", json!({"type": "enum", "name": "S", "symbols": symbols, "default": default}))]))
    };
    let (old, new) = (state(&["A", "B"], "A"), state(&["A", "B"], "B"));
    assert_eq!(assess(&[&old, &new], json!({})).status, Status::Safe);
    assert_eq!(assess(&[&state(&["A", "B", "C"], "A"), &old, &new], json!({})).status, Status::NeedsReview);
}

fn status_with_imports(versions: [(&str, &[(&str, &str)]); 2]) -> Status {
    let files =
        versions.map(|(_, files)| json!({"files": Value::from_iter(files.iter().map(|it| (it.0, proto(it.1))))}));
    let texts = versions.map(|(text, _)| proto(text));
    assess(&[&texts[0], &texts[1]], json!({"format": "protobuf", "mode": "NONE", "versions": files})).status
}

#[test]
fn wrapping_a_root_hides_nothing_inside_it() {
    let wrapped = |field: &str| format!("message O {{ {field} }} message Batch {{ repeated O all = 1; }}");
    let doubtful = wrapped("bool deleted = 1;");
    asks_only_of("message O { bool active = 1; }", &[&doubtful], &[&wrapped("bool is_active = 1;")], proto);

    let (old, new) = ("import \"c.proto\"; message O { C c = 1; }", wrapped("C c = 1;"));
    let status = |value: &str| {
        let import = |value: &str| format!("enum E {{ U = 0; {value} = 1; }} message C {{ E e = 1; }}");
        let new = format!("import \"c.proto\"; {new}");
        status_with_imports([(old, &[("c.proto", &import("APPROVED"))]), (&new, &[("c.proto", &import(value))])])
    };
    assert_eq!(["APPROVED", "REJECTED"].map(status), [Status::Safe, Status::NeedsReview]);
}

#[test]
fn namesakes_in_two_packages_are_two_messages() {
    let files = [
        ("a.proto", "package a; message R { string email = 1; }"),
        ("b.proto", "package b; message R { string fax = 1; }"),
    ];
    let holding = |fields: &str| format!("import \"a.proto\"; import \"b.proto\"; message O {{ {fields} }}");
    let status = |old, new| status_with_imports([(&holding(old), &files), (&holding(new), &files)]);
    assert_eq!(status("a.R r = 1;", "b.R r = 1;"), Status::Unsafe);
    assert_eq!(status("a.R a = 1; b.R b = 2;", "a.R a = 1; b.R b = 2; int32 n = 3;"), Status::Safe);
}

#[test]
fn a_stand_in_for_a_built_in_message_must_keep_its_names() {
    let own = |name: &str| format!("T at = 1; message T {{ int64 {name} = 1; int32 nanos = 2; }}");
    let file = |body: &str| proto(&format!("import \"google/protobuf/timestamp.proto\"; message O {{ {body} }}"));
    asks_only_of("google.protobuf.Timestamp at = 1;", &[&own("millis")], &[&own("seconds")], file);
}

#[test]
fn a_message_that_changes_as_it_comes_into_use_asks() {
    let used = |kind: &str| format!("I i = 2; message I {{ {kind} x = 1; }}");
    asks_only_of("message I { int32 x = 1; }", &[&used("sint32")], &[&used("int32")], message);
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
fn an_option_in_braces_is_read_by_its_settings() {
    let field = |rules: &str| message(&format!("string a = 2 [(validate.rules).string = {{{rules}}}];"));
    let added = |rules| status(&message(""), &field(rules));
    assert_eq!(["max_len: 9", "min_len: 1, ignore_empty: true"].map(added), [Status::Safe; 2]);
    assert_eq!(["min_len: 1", "min_len: 1, ignore_empty: false"].map(added), [Status::NeedsReview; 2]);
    asks_only_of("min_len:1,max_len:9", &["min_len:2,max_len:9"], &[" max_len: 9 // Why.\n min_len: 1 "], field);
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
fn a_format_is_noticed_in_one_branch_among_several() {
    let union = |branches: &str| {
        let branch = |(tag, format)| {
            let properties = json!({"tag": {"const": tag}, "at": {"type": "string", "format": format}});
            json!({"type": "object", "properties": properties, "required": ["tag"]})
        };
        json!({"oneOf": Value::from_iter(branches.split(' ').filter_map(|it| it.split_once(':')).map(branch))})
            .to_string()
    };
    asks_only_of("a:date b:date c:time", &["a:date b:time c:time"], &["c:time a:date b:date"], union);
}

#[test]
fn a_nullable_array_says_nothing_for_its_items() {
    let list = |items: &str| {
        let items = format!(r#"{{"allOf": [{{"type": "string"}}]{items}}}"#);
        property(&format!(r#"{{"type": "array", "nullable": true, "items": {items}}}"#))
    };
    asks_only_of(r#", "nullable": true"#, &[""], &[], list);
}

#[test]
fn a_schema_that_the_library_never_loaded_is_not_blamed_on_the_change() {
    let quirk = json!({"name": "n", "type": ["string", "null"], "default": null});
    let (old, new) = (avro(json!([quirk])), avro(json!([quirk, optional("x", "string")])));
    let summary = assess(&[&old, &new], json!({"client": "avsc"})).summary;
    assert_eq!(summary, "Fix `n` before you ship v2: consumers can't read messages with v1 either.");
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

#[test]
fn what_needs_review_gets_no_green_order() {
    let tones = |new: &str| {
        let [old, new] = [r#"{"format": "date"}"#, new].map(property);
        let assessment = assess(&[&old, &new], json!({"format": "json-schema"}));
        [assessment.readers, assessment.order].map(|it| it.unwrap().tone)
    };
    assert_eq!(tones(r#"{"format": "time"}"#), [Tone::Warning; 2]);
    assert_eq!(tones(r#"{"format": "date", "title": "Day"}"#), [Tone::Good; 2]);
}
