//! Deep, wide and exponential inputs get an answer on a 1 MiB stack.

use serde_json::{Map, Value, json};
use skew_json_schema::{JsonSample, JsonSchema};
use skew_model::{Format, Reading, Wire};

use crate::support::{Case, object, worst};

/// The wire's and the registry's answer, after putting every other question too.
fn answers<F: Format + Default>(writer: Value, reader: Value) -> (Wire, Option<bool>) {
    let texts = (writer.to_string(), reader.to_string());
    let ask = move || {
        let case = Case::<F>::new(&texts.0, &texts.1);
        let findings = case.format.findings(&case.pair(), Reading::Whole);
        case.format.outline(case.pair().reader, &case.settings);
        case.format.example(&case.pair(), None);
        case.format.conversions(case.pair().reader.schema);
        (worst(&findings), case.registry().ok())
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(ask).unwrap().join().unwrap()
}

fn chain(links: usize, link: impl Fn(Value) -> Value, end: &str) -> Value {
    let to = |nth| json!({"$ref": format!("#/definitions/{nth}")});
    let mut definitions: Map<_, _> = (0..links).map(|nth| (nth.to_string(), link(to(nth + 1)))).collect();
    definitions.insert(links.to_string(), json!({"type": end}));
    json!({"$ref": "#/definitions/0", "definitions": definitions})
}

#[test]
fn doubled_and_long_chains_are_decided() {
    type Link = fn(Value) -> Value;
    let links: [(usize, Link); 4] = [
        (30, |next| json!({"allOf": [next, next]})),
        (30, |next| json!({"anyOf": [next, next]})),
        (3_000, |next| json!({"allOf": [next]})),
        (12, |next| object(json!({"a": next, "b": next}), &[])),
    ];
    for (length, link) in links {
        let [narrow, wide] = ["integer", "number"].map(|end| chain(length, link, end));
        assert_eq!(answers::<JsonSchema>(narrow.clone(), wide.clone()), (Wire::Safe, Some(true)));
        assert_eq!(answers::<JsonSchema>(wide, narrow), (Wire::Fails, Some(false)));
    }
}

#[test]
fn a_break_whose_message_would_be_too_large_or_deep_is_unknown() {
    let doubled = |end| chain(30, |next| object(json!({"a": next, "b": next}), &["a", "b"]), end);
    let deep = |end| chain(300, |next| object(json!({"a": next}), &[]), end);
    assert_eq!(answers::<JsonSchema>(doubled("number"), doubled("integer")), (Wire::Unknown, Some(false)));
    assert_eq!(answers::<JsonSchema>(deep("number"), deep("integer")), (Wire::Unknown, Some(false)));
}

#[test]
fn what_lies_too_deep_to_check_is_not_called_harmless() {
    let nested = |leaf| (0..60).fold(object(leaf, &[]), |inner, _| object(json!({"a": inner}), &["a"]));
    let [old, new] = [json!({"b": {}}), json!({"b": {"type": "null"}, "c": {"type": "null"}})].map(nested);
    let findings = Case::<JsonSchema>::new(&old.to_string(), &new.to_string()).findings();
    assert!(findings[0].wire == Wire::Fails || findings.iter().all(|it| it.wire == Wire::Unknown), "{findings:#?}");
}

#[test]
fn nesting_up_to_the_limit_is_never_taken_for_safe() {
    let nested = |levels, leaf: Value, wrap: fn(Value) -> Value| (0..levels).fold(leaf, |inner, _| wrap(inner));
    type Wrap = fn(Value) -> Value;
    let wraps: [(usize, Wrap); 3] = [
        (62, |inner| object(json!({"a": inner}), &["a"])),
        (126, |inner| json!({"type": "array", "items": inner})),
        (31, |inner| json!({"oneOf": [{"type": "null"}, {"type": "object", "properties": {"a": inner}}]})),
    ];
    for (levels, wrap) in wraps {
        let [wide, narrow] = ["number", "integer"].map(|kind| nested(levels, json!({"type": kind}), wrap));
        assert!(answers::<JsonSchema>(narrow.clone(), wide.clone()).0 <= Wire::Unknown);
        assert!(answers::<JsonSchema>(wide, narrow).0 >= Wire::Unknown);
        // Around here an unoptimised validator takes the most stack that it is allowed.
        for levels in [9, 15, 31].into_iter().filter(|&it| it < levels) {
            let [wide, narrow] = ["number", "integer"].map(|kind| nested(levels, json!({"type": kind}), wrap));
            assert!(answers::<JsonSchema>(wide, narrow).0 >= if levels < 15 { Wire::Fails } else { Wire::Unknown });
        }
    }
    let [old, new] = [json!(1), json!("1")].map(|leaf| nested(127, leaf, |inner| json!({"a": inner})));
    assert!(answers::<JsonSample>(old, new).0 >= Wire::Unknown);
}

#[test]
fn wide_objects_and_unions_are_decided_within_their_linear_allowance() {
    let wide = |kind| object((0..1_000).map(|nth| (format!("f{nth}"), json!({"type": kind}))).collect(), &[]);
    assert_eq!(answers::<JsonSchema>(wide("integer"), wide("number")), (Wire::Safe, Some(true)));
    let tagged = |kind| {
        (0..600).map(|nth| object(json!({"kind": {"const": nth}, "x": {"type": kind}}), &["kind"])).collect::<Value>()
    };
    let untagged = |count| {
        (0..count)
            .map(|nth| json!({"type": "object", "required": [format!("f{nth}")], "maxProperties": 1}))
            .collect::<Value>()
    };
    for (writer, reader) in [(tagged("integer"), tagged("number")), (untagged(800), untagged(801))] {
        assert_eq!(answers::<JsonSchema>(json!({"oneOf": writer}), json!({"oneOf": reader})), (Wire::Safe, Some(true)));
    }
}
