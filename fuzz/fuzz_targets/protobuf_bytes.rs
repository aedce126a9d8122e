#![no_main]

const WRITER: &str = r#"syntax = "proto2";
import "google/protobuf/duration.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
message All {
  enum E { A = 0; B = 1; }
  optional int64 a = 1; optional sint32 b = 2; optional fixed32 c = 3; optional double d = 4;
  optional bytes e = 5; optional string f = 6; repeated E g = 7 [packed = true]; map<int32, All> h = 8;
  optional group I = 9 { required bool j = 1; }
  oneof one { All k = 10; float l = 11; }
  optional google.protobuf.Timestamp m = 12; optional google.protobuf.Duration n = 13;
  optional google.protobuf.Value o = 14;
}"#;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let reader = WRITER.replace("int64", "uint32").replace("B = 1", "C = 2").replace("bytes e", "All e");
    skew_fuzz::carry::<skew_protobuf::Protobuf>(WRITER, &reader, data);
});
