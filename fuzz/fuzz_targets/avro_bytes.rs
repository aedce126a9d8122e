#![no_main]

use skew_avro::Avro;
use skew_model::{Format, Pair, Payload, Settings, Side, Source};

const WRITER: &str = r#"{"type": "record", "name": "All", "fields": [{"name": "it", "type": [
    "null", "boolean", "int", "long", "float", "double", "string",
    {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2},
    {"type": "enum", "name": "E", "symbols": ["A", "B"]},
    {"type": "fixed", "name": "F", "size": 12, "logicalType": "duration"},
    {"type": "record", "name": "Logical", "fields": [
        {"name": "day", "type": {"type": "int", "logicalType": "date"}},
        {"name": "time", "type": {"type": "long", "logicalType": "time-micros"}},
        {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "nothings", "type": {"type": "array", "items": "null"}}]},
    {"type": "array", "items": "All"}, {"type": "map", "values": "All"}, "All"]}]}"#;

// A user's own message, as bytes and as JSON, read by a schema that differs from its writer's.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (avro, settings) = (Avro::default(), Settings::default());
    let reader = WRITER.replace("\"int\", \"long\", ", "").replace("millis", "micros").replace("\"B\"", "\"C\"");
    let sources = [Source::alone(WRITER), Source::alone(&reader)];
    let schemas = sources.each_ref().map(|source| avro.parse(source, &settings).schema.unwrap());
    let side = |index: usize| Side { index, name: "v", source: &sources[index], schema: &schemas[index] };
    avro.records(&schemas[0], data, 5);
    for payload in [Payload::Bare(data), Payload::Json(&String::from_utf8_lossy(data))] {
        if let Ok(message) = avro.write(side(0), &settings, payload) {
            let witness = avro.read(&Pair::new(side(1), side(0), &settings), &message);
            assert_ne!(witness.error.is_some(), witness.read.is_some());
        }
    }
});
