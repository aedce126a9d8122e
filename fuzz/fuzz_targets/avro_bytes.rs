#![no_main]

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

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let reader = WRITER.replace("\"int\", \"long\", ", "").replace("millis", "micros").replace("\"B\"", "\"C\"");
    skew_fuzz::carry::<skew_avro::Avro>(WRITER, &reader, data);
});
