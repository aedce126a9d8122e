use serde_json::json;
use skew_model::FormatId;

use super::*;

#[test]
fn other_schemas_are_named_and_not_taken_for_events() {
    let connect = json!({"type": "struct", "optional": false, "fields": [{"field": "qty", "type": "int32"}]});
    let columns = json!([{"name": "id", "type": "STRING", "mode": "REQUIRED"}]);
    for (text, named) in [
        (connect.to_string(), "Kafka Connect schema"),
        (json!({"type": "struct", "name": "A", "fields": connect["fields"]}).to_string(), "Kafka Connect schema"),
        (json!({"schema": connect, "payload": {"qty": 1}}).to_string(), "Kafka Connect message"),
        (
            json!({"fields": [{"metadata": {}, "name": "a", "nullable": true, "type": "long"}], "type": "struct"})
                .to_string(),
            "Spark",
        ),
        (
            json!({"type": "struct", "schema-id": 0, "fields": [{"id": 1, "name": "a", "type": "long"}]}).to_string(),
            "Iceberg",
        ),
        (columns.to_string(), "BigQuery"),
        (json!({"kind": "bigquery#table", "schema": {"fields": columns}}).to_string(), "BigQuery"),
        (json!({"Columns": [{"Name": "id", "Type": "decimal(9,2)"}]}).to_string(), "table's schema"),
        (json!({"name": "projects/p/schemas/s", "type": "AVRO", "definition": ORDER}).to_string(), "`definition`"),
        (json!({"entities": [{"schemaText": PROTO}]}).to_string(), "`entities.0.schemaText`"),
        (json!({"topic": "orders", "value_schema": json(JSON_SCHEMA)}).to_string(), "`value_schema`"),
    ] {
        let opened = paste(&text);
        assert!(!opened.understood.contains("sample"), "{text}");
        let (_, problems) = prepared(only(opened));
        assert!(matches!(&problems[..], [it] if it.is_error() && it.message.contains(named)), "{text}: {problems:?}");
        assert_eq!(prepared(Review { format: Some(FormatId::JsonSample), ..review_of(&[&text]) }).1, [], "{text}");
    }
}

#[test]
fn events_that_resemble_them_are_still_events() {
    for text in [
        r#"[{"name": "Ada", "type": "admin"}]"#,
        r#"{"form": 7, "fields": [{"name": "age", "type": "number", "value": 3}]}"#,
        r#"{"type": "struct", "size": 3, "colour": "red"}"#,
        r#"{"id": 1, "body": "{\"total\": 3}", "item": {"type": "string"}}"#,
        r#"{"type": "JSON", "version": 2, "data": "{\"total\": 3}"}"#,
        r#"{"id": 1, "properties": {"file": {"contentType": "text/plain"}}, "fields": [{"type": "text", "text": "Hi"}]}"#,
        r#"{"openapi": "supported", "compatibility": "FULL"}"#,
        r#"{"error_code": 404, "message": "No such order", "order": 7}"#,
    ] {
        let (review, problems) = prepared(only(paste(text)));
        assert_eq!((review.format, problems), (Some(FormatId::JsonSample), vec![]), "{text}");
    }
}

#[test]
fn whatever_gives_types_to_fields_is_no_event() {
    let typed = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    for (text, named) in [
        (json!({"kind": "CRD", "spec": {"versions": [{"schema": {"openAPIV3Schema": typed}}]}}), "`spec.versions.0."),
        (json!({"$jsonSchema": {"properties": {"a": {"bsonType": "string"}}}}), "`$jsonSchema.properties`"),
        (json!({"properties": {"a": {"type": "int32"}}}), "`properties`"),
        (json!({"mappings": {"properties": {"a": {"type": "keyword"}}}}), "`mappings.properties`"),
        (json!({"Table": {"Storage": {"Columns": [{"Name": "a", "Type": "string"}]}}}), "`Table.Storage.Columns`"),
        (json!({"dimensionFieldSpecs": [{"name": "a", "dataType": "STRING"}]}), "`dimensionFieldSpecs`"),
        (json!({"id": {"type": "string"}, "n": {"type": "integer"}}), "each field."),
        (json!({"name": "s", "definition": "syntax=\"proto3\"; message A {}"}), "`definition`"),
    ] {
        let (_, problems) = prepared(only(paste(text.to_string())));
        assert!(matches!(&problems[..], [it] if it.is_error() && it.message.contains(named)), "{text}: {problems:?}");
    }
}
