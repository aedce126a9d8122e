#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| skew_fuzz::compare::<skew_json_schema::JsonSchema>(text));
