//! `skew try` with many messages, and with each kind of header.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use serde_json::{Value, json};
use skew_engine::Engine;
use skew_messages::Messages;
use skew_model::{Framing, Review, Version};

use crate::{check::pair, sandbox::Sandbox, schemas::*};

const PRIORITY: &str = r#"{"name": "priority", "type": "int", "default": 0}"#;

fn state(symbols: &[&str]) -> String {
    json!({"name": "state", "type": {"type": "enum", "name": "State", "symbols": symbols}}).to_string()
}

/// v2 adds a symbol, which `billing` on v1 does not know.
fn shop(billing: Value) -> Sandbox {
    let (old, new) = (state(&["NEW"]), state(&["NEW", "HELD"]));
    let mut consumer = json!({"name": "billing", "role": "consumer", "version": "v1"});
    consumer.as_object_mut().unwrap().extend(billing.as_object().unwrap().clone());
    let services = json!([consumer, {"name": "shop", "role": "producer", "version": "v2"}]);
    let sandbox = Sandbox::new();
    sandbox.write("r.json", review(&[&[ID, PRIORITY, &old], &[ID, DEPOT, &new]], services));
    sandbox
}

/// Ten v2 messages, of which the third and the seventh are held. The last byte of each `id` is a line feed.
fn payloads() -> Vec<Vec<u8>> {
    (1..=10).map(|number| vec![4, b'A', b'\n', 2, b'N', if number % 4 == 3 { 2 } else { 0 }]).collect()
}

fn tried(sandbox: &Sandbox, data: impl AsRef<[u8]>, code: i32) -> Value {
    sandbox.write("data", data).skew("try --json --data-file data r.json").exits(code).json()
}

fn container(codec: &str, schema: &str, blocks: &[&[Vec<u8>]]) -> Vec<u8> {
    let long = |number: usize| {
        if number < 64 { vec![number as u8 * 2] } else { vec![(number * 2) as u8 | 0x80, (number >> 6) as u8] }
    };
    let sized = |bytes: &[u8]| [&long(bytes.len()), bytes].concat();
    let entries = ["avro.schema", schema, "avro.codec", codec].map(|text| sized(text.as_bytes())).concat();
    let blocks = blocks.iter().flat_map(|records| {
        let stored = if codec == "deflate" { compress_to_vec(&records.concat(), 6) } else { records.concat() };
        [long(records.len()), sized(&stored), vec![7; 16]].concat()
    });
    [b"Obj\x01\x04".to_vec(), entries, vec![0], vec![7; 16], blocks.collect()].concat()
}

fn kcat(payload: &[u8]) -> Vec<u8> {
    let escaped =
        payload.iter().flat_map(|&byte| if byte < 0x20 { format!("\\u{byte:04X}").into_bytes() } else { vec![byte] });
    [br#"{"topic":"t","partition":0,"offset":1,"key":null,"payload":""#.to_vec(), escaped.collect(), b"\"}".to_vec()]
        .concat()
}

#[test]
fn every_form_of_the_same_messages_gives_the_same_counts() {
    let (sandbox, payloads) = (shop(json!({})), payloads());
    let lines = |print: &dyn Fn(&[u8]) -> Vec<u8>| {
        payloads.iter().flat_map(|it| [print(it), b"\r\n".into()].concat()).collect()
    };
    let hex_after = |header: Vec<u8>| lines(&|it| hex::encode([&header, it].concat()).into());
    let as_json =
        |it: &[u8]| json!({"id": "A", "depot": "N", "state": if it[5] == 2 { "HELD" } else { "NEW" }}).to_string();
    let schema = order(&[ID, DEPOT, &state(&["NEW", "HELD"])]);
    let forms: [(&str, Vec<u8>); 13] = [
        ("JSON", ["\u{FEFF}".into(), lines(&|it| as_json(it).into())].concat()),
        ("after a key", lines(&|it| format!("A\t{}", as_json(it)).into())),
        ("hex", hex_after(vec![])),
        ("base64", lines(&|it| BASE64_STANDARD.encode(it).into())),
        ("Confluent header", hex_after(vec![0, 0, 0, 0, 17])),
        ("GUID", hex_after([vec![1], vec![9; 16]].concat())),
        ("single-object", hex_after([vec![0xC3, 1], vec![9; 8]].concat())),
        ("Glue", hex_after([vec![3, 0], vec![9; 16]].concat())),
        ("Glue", lines(&|it| hex::encode([vec![3, 5], vec![9; 16], compress_to_vec_zlib(it, 6)].concat()).into())),
        ("Kafka records", lines(&|it| kcat(&[&[0, 0, 0, 0, 0xF1], it].concat()))),
        (
            "Kafka records",
            lines(&|it| format!(r#"{{"topic":"t","partition":0,"offset":1,"payload":{}}}"#, as_json(it)).into()),
        ),
        ("container", container("null", &schema, &[&payloads[..4], &payloads[4..]])),
        (
            "container",
            container("deflate", &schema.replace("Order", "Order\", \"doc\": \"Not a version"), &[&payloads]),
        ),
    ];
    for (form, data) in forms {
        let report = tried(&sandbox, data, 1);
        let (billing, cause) = (&report["readers"][0], &report["readers"][0]["causes"][0]);
        let counts = json!([
            report["messages"],
            report["bad_lines"],
            billing["service"],
            billing["failed"],
            cause["path"],
            cause["lines"]
        ]);
        assert_eq!(counts, json!([10, 0, "billing", 2, "state", [3, 7]]), "{form}: {report}");
        assert!(report["understood"].as_str().unwrap().contains(form), "{form}: {report}");
    }
    sandbox.skew("try --data-file data r.json").says("2 of 10 messages fail for `billing`.").says("HELD");
}

#[test]
fn a_consumer_is_judged_by_how_it_reads() {
    let data = payloads().iter().map(hex::encode).collect::<Vec<_>>().join("\n");
    let counts = |billing: Value, code| {
        let report = tried(&shop(billing), &data, code);
        let billing = report["readers"].as_array().unwrap().iter().find(|it| it["service"] == "billing").unwrap();
        json!([billing["failed"], billing["misread"]])
    };
    assert_eq!(counts(json!({"needs": ["priority"]}), 1), json!([2, 8]));
    assert_eq!(counts(json!({"strict": true}), 1), json!([10, 0]));
    assert_eq!(counts(json!({"decodes": "needed", "needs": ["id"]}), 0), json!([0, 0]));
    assert_eq!(counts(json!({"uses_writer_schema": true, "needs": ["id"]}), 0), json!([0, 0]));
    assert_eq!(counts(json!({"uses_writer_schema": true, "needs": ["priority"]}), 1), json!([0, 10]));
    assert_eq!(counts(json!({"schema": order(&[ID])}), 0), json!([0, 0]));
}

#[test]
fn a_bad_line_is_counted_and_named_and_the_rest_are_read() {
    let good = r#"{"id": "A", "depot": "N", "state": "NEW"}"#;
    let tombstone = r#"{"topic":"t","partition":0,"offset":1,"payload":null}"#;
    let data = [good, "{\"id\": ", "", tombstone, &"x".repeat(3 << 20), good, "% Reached end of topic t"].join("\n");
    let sandbox = shop(json!({}));
    let report = tried(&sandbox, data, 2);
    assert_eq!(json!([report["messages"], report["bad_lines"], report["tombstones"]]), json!([2, 2, 1]));
    sandbox.skew("try --data-file data r.json").says("(line 2)").says("(line 5): This message is too large");
    let raw: Vec<u8> = payloads().iter().flat_map(|it| [&[0, 0, 0, 0, 0xF1], &it[..], b"\n"].concat()).collect();
    sandbox.write("data", raw).skew("try --data-file data r.json").exits(2).says("kcat -J");
}

#[test]
fn a_damaged_container_keeps_what_came_before() {
    let (sandbox, payloads, schema) = (shop(json!({})), payloads(), order(&[ID, DEPOT, &state(&["NEW", "HELD"])]));
    let whole = container("null", &schema, &[&payloads[..2], &payloads[2..]]);
    let report = tried(&sandbox, &whole[..whole.len() - 20], 2);
    assert_eq!(json!([report["messages"], report["bad_lines"]]), json!([2, 1]));
    assert!(tried(&sandbox, &whole[..30], 2)["problems"].to_string().contains("header"));
    assert!(
        tried(&sandbox, container("zstandard", &schema, &[&payloads]), 2)["problems"].to_string().contains("zstandard")
    );
}

#[test]
fn each_message_is_matched_with_its_writer() {
    let sandbox = pair(&[ID], &[ID, COUNT]);
    let report = sandbox.piped("044131\n04413102\n044132\n", "try --json --data-file - .").exits(1).json();
    assert_eq!(json!([report["readers"][0]["reader"], report["readers"][0]["failed"]]), json!([1, 2]));
    assert_eq!(
        sandbox.piped("044131\n04413102\n", "try --json --writer v2 --data-file - .").exits(2).json()["bad_lines"],
        1
    );
    pair(&[MILLIS], &[MICROS]).piped("02\n04\n", "try --data-file - .").says("also fit v1");
}

#[test]
fn one_message_may_still_span_lines() {
    let sandbox = pair(&[ID], &[ID, NOTE]);
    for text in ["{\n  \"id\": \"A1\",\n  \"note\": \"\"\n}\n", "04 41\n31 00\n"] {
        assert!(sandbox.piped(text, "try --json --data-file - .").exits(0).json()["reads"].is_array(), "{text}");
    }
    assert_eq!(sandbox.skew("try --json --lines --data 04413100 .").exits(0).json()["messages"], 1);
}

#[test]
fn protobuf_lines_are_not_joined_and_glues_index_is_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("v1.proto", money_proto("int32")).write("v2.proto", money_proto("int64"));
    for header in ["", "000000001100", &format!("0300{}00", "09".repeat(16))] {
        let data = format!("{header}0801\n{header}088080808010\n");
        let report = sandbox.piped(&data, "try --json --data-file - .").exits(1).json();
        assert_eq!(json!([report["messages"], report["readers"][0]["misread"]]), json!([2, 1]), "{header}");
    }
}

#[test]
fn chunks_may_end_anywhere() {
    let mut engine = Engine::new(skew_avro::Avro::default());
    let schema = order(&[ID, DEPOT, &state(&["NEW", "HELD"])]);
    engine.load(Review::new(vec![Version::new(order(&[ID, &state(&["NEW"])])), Version::new(&schema)]));
    let lines: Vec<u8> = payloads().iter().flat_map(|it| [kcat(it), b"\n".into()].concat()).collect();
    let file = container("deflate", &schema, &[&payloads()[..3], &payloads()[3..]]);
    for (data, size) in [&lines, &file].into_iter().flat_map(|data| [1, 7, 1000].map(|size| (data, size))) {
        let mut messages = Messages::new(&engine, data, None, Framing::Detect);
        data.chunks(size).for_each(|chunk| messages.feed(&engine, chunk));
        let report = messages.finish().unwrap();
        assert_eq!((report.messages, &report.readers[0].causes[0].lines[..]), (10, &[3, 7][..]), "{size}");
    }
}

#[test]
fn one_message_is_read_by_the_listed_consumers_too() {
    let message = r#"{"id": "A", "depot": "N", "state": "NEW"}"#;
    assert_eq!(tried(&shop(json!({})), message, 0)["consumers"][0]["wire"], "safe");
    let sandbox = shop(json!({"needs": ["priority"]}));
    let consumer = &tried(&sandbox, message, 1)["consumers"][0];
    assert_eq!(json!([consumer["service"], consumer["reader"], consumer["wire"]]), json!(["billing", 0, "misreads"]));
    sandbox.skew("try --data-file data r.json").says("`billing`, on v1: misreads");
}

#[test]
fn input_that_is_empty_or_not_one_message_on_each_line_says_so() {
    let (sandbox, message) = (pair(&[ID], &[ID, NOTE]), "{\n  \"id\": \"A1\"\n}");
    let run = |text: &str, flags| sandbox.piped(text, &format!("try {flags} --data-file - ."));
    run("", "").exits(2).says("The input is empty.");
    run("", "--lines").exits(2).says("The input is empty.");
    run(&format!("[{message}, {message}]"), "").exits(2).says("jq -c '.[]'");
    run(&format!("{message}\n{message}"), "").exits(2).says("Put one message on each line");
}

#[test]
fn a_mistake_in_the_services_is_an_error() {
    shop(json!({"version": "v11"})).skew("try --data 00 r.json").exits(2).says("`v11`");
}
