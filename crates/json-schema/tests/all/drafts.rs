//! Drafts, references, and what is said about a text that is wrong.

use serde_json::json;
use skew_json_schema::JsonSchema;
use skew_model::{Admission, Format, Source, Wire};

use crate::support::{Case, in_draft, modern, object, problems, schemas};

fn source(text: impl ToString, files: &[(&str, String)]) -> Source {
    Source::new(&text.to_string(), &files.iter().map(|(name, text)| (name.to_string(), text.clone())).collect())
}

#[test]
fn a_keyword_counts_only_in_its_drafts() {
    let drafts = ["draft-04", "draft-06", "draft-07", "draft/2019-09", "draft/2020-12"];
    let text = json!({"definitions": {"any": {}}, "$ref": "#/definitions/any", "type": "string"});
    for (reader, counts) in [
        (json!({"const": 1}), 1..5),
        (json!({"if": {}, "then": {"type": "null"}}), 2..5),
        (json!({"dependencies": {"a": ["b"]}}), 0..3),
        (json!({"dependentRequired": {"a": ["b"]}}), 3..5),
        (json!({"prefixItems": [{"type": "null"}]}), 4..5),
        (text, 3..5),
    ] {
        for (index, draft) in drafts.iter().enumerate() {
            let wire = schemas(json!({"properties": {"a": {}}}), in_draft(draft, reader.clone())).wire();
            assert_eq!(wire == Wire::Fails, counts.contains(&index), "{reader} in {draft}");
        }
    }
}

#[test]
fn the_same_bound_and_tuple_in_two_drafts_are_safe_both_ways() {
    let old = json!({"items": [{"minimum": 0, "exclusiveMinimum": true}], "additionalItems": false});
    let case =
        schemas(in_draft("draft-04", old), modern(json!({"prefixItems": [{"exclusiveMinimum": 0}], "items": false})));
    assert_eq!((case.wire(), case.reversed().wire()), (Wire::Safe, Wire::Safe));
}

#[test]
fn references_are_found_by_pointer_anchor_id_and_file_name() {
    let money = |kind| json!({"$id": "https://example.com/types/money", "$defs": {"a b/c": {"$anchor": "amount", "type": kind}}});
    for reference in [
        "money.json#/$defs/a%20b~1c",
        "./money.json#amount",
        "types/money#amount",
        "https://example.com/v1/money.json#amount",
    ] {
        let main = modern(json!({"$id": "https://example.com/order", "properties": {"total": {"$ref": reference}}}));
        let versions = ["number", "integer"].map(|kind| source(&main, &[("money.json", money(kind).to_string())]));
        let findings = Case::<JsonSchema>::of_sources(versions).findings();
        assert_eq!((&*findings[0].path, findings[0].wire), ("total", Wire::Fails), "{reference}");
        assert_eq!(findings[0].reader_at.as_ref().unwrap().file.as_deref(), Some("money.json"));
    }
}

#[test]
fn an_id_under_an_unknown_keyword_names_nothing() {
    let named = |kind| json!({"$id": "https://example.com/a", "type": kind});
    let text = json!({"x-old": named("integer"), "definitions": {"a": named("string")}, "allOf": [{"$ref": "https://example.com/a"}]});
    assert_eq!(schemas(json!({"type": "string"}), text).wire(), Wire::Safe);
}

#[test]
fn the_metaschemas_are_built_in() {
    for address in [
        "http://json-schema.org/draft-04/schema#",
        "https://json-schema.org/draft-07/schema",
        "https://json-schema.org/draft/2020-12/schema",
        "http://json-schema.org/draft-07/schema#/definitions/nonNegativeInteger",
    ] {
        let form = |kind| object(json!({"rule": {"$ref": address}, "size": {"type": kind}}), &["rule"]);
        let case = schemas(form("number"), form("integer"));
        assert_eq!((case.wire(), case.reversed().wire()), (Wire::Fails, Wire::Safe), "{address}");
        let from_text = schemas(object(json!({"rule": {"type": "string"}}), &["rule"]), form("number"));
        assert_eq!((from_text.wire(), from_text.registry()), (Wire::Fails, Ok(false)), "{address}");
    }
}

#[test]
fn a_component_of_an_openapi_document_is_read_in_its_dialect() {
    let document = |version, note| json!({"openapi": version, "components": {"schemas": {"Note": note}}}).to_string();
    let wire = |version| {
        let texts =
            [json!({"type": "string", "nullable": true}), json!({"type": "string"})].map(|it| document(version, it));
        Case::<JsonSchema>::parsed_with(&texts, |it| it.message = Some("#/components/schemas/Note".into())).wire()
    };
    assert_eq!([wire("3.0.3"), wire("3.1.0")], [Wire::Fails, Wire::Safe]);
}

#[test]
fn a_missing_file_is_asked_for_and_a_broken_one_is_shown() {
    let text = json!({"items": {"$ref": "https://example.com/line.json#/a"}});
    assert_eq!(
        problems::<JsonSchema>(&source(&text, &[]))[0].missing_file.as_deref(),
        Some("https://example.com/line.json")
    );
    let broken = problems::<JsonSchema>(&source(&text, &[("line.json", "{".into())]));
    assert_eq!((broken[0].file.as_deref(), &broken[0].missing_file), (Some("line.json"), &None));
    assert_eq!(problems::<JsonSchema>(&source("{}", &[("unused.json", "{".into())])), []);
}

#[test]
fn a_dynamic_reference_leads_to_the_outermost_anchor() {
    let tree = json!({"$id": "tree", "$dynamicAnchor": "node", "properties": {"size": {"type": "number"}, "child": {"$dynamicRef": "#node"}}});
    let outer = |kind| {
        modern(
            json!({"$dynamicAnchor": "node", "$ref": "tree", "properties": {"size": {"type": kind}}, "$defs": {"tree": tree}}),
        )
    };
    assert_eq!(schemas(outer("integer"), outer("number")).wire(), Wire::Safe);
    assert_eq!(schemas(outer("number"), outer("integer")).wire_at("child.size"), Wire::Fails);
}

#[test]
fn mistakes_are_named() {
    for (text, is_error, says) in [
        (r#"{"type": "text"}"#, true, "`type` must be `string`"),
        (r#"{"properties": {"a": "string"}}"#, true, r#"Write `{"type": "string"}`"#),
        (r#"{"properties": {"a": {"required": true}}}"#, true, "in the object that holds them"),
        (r#"{"pattern": "(a"}"#, true, "not a regular expression"),
        (r##"{"$ref": "#/definitions/gone"}"##, true, "nothing there"),
        (r##"{"allOf": [{"$ref": "#"}]}"##, true, "leads back to itself"),
        (r#"{"order_id": "A1", "title": "Dune"}"#, true, "looks like an event"),
        (r#"{"$schema": "https://example.com/own"}"#, false, "as draft 7"),
        (r#"{"unevaluatedProperties": false}"#, false, "names no draft"),
        (r#"{"pattern": "\\Qa\\E"}"#, false, "run the pattern"),
    ] {
        let found = problems::<JsonSchema>(&Source::alone(text));
        assert!(
            found[0].message.contains(says) && found[0].is_error() == is_error && found[0].line.is_some(),
            "{found:?}"
        );
    }
}

#[test]
fn what_only_lenient_parsers_take_is_analysed_and_refused() {
    for text in ["{} // none", r#"{"minimum": 0, "exclusiveMinimum": true}"#] {
        let admission = |strict| {
            let case = schemas(object(json!({}), &[]), text).with(|it| it.strict_parse = strict);
            case.format.admission(case.pair().reader, &case.settings)
        };
        assert_eq!((admission(true), admission(false)), (Admission::Refused(Vec::new()), Admission::Admitted));
    }
}
