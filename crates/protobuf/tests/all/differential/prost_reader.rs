//! prost needs its types at compile time. These are what `prost-build` would generate for two fixed readers.

use std::collections::BTreeMap;

use fastrand::Rng;
use prost::{Enumeration, Message, Oneof};

use crate::generate::SCALARS;

/// By field number, from 1. A field's label depends on the syntax.
const FIELDS: [&str; 14] = [
    "int32",
    "uint64",
    "sint32",
    "fixed32",
    "bool",
    "double",
    "string",
    "bytes",
    "E",
    "M1",
    "repeated sint64",
    "repeated E",
    "map<string, E>",
    "map<string, M1>",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Enumeration)]
#[repr(i32)]
enum E {
    A = 0,
    B = 1,
}

#[derive(Clone, PartialEq, Message)]
struct M1 {
    #[prost(int32, optional, tag = "1")]
    n: Option<i32>,
    #[prost(string, optional, tag = "2")]
    text: Option<String>,
}

#[derive(Clone, PartialEq, Oneof)]
enum Choice {
    #[prost(string, tag = "15")]
    Text(String),
    #[prost(message, tag = "16")]
    Inner(M1),
}

macro_rules! reader {
    ($name:ident { $($own:tt)* }) => {
        #[derive(Clone, PartialEq, Message)]
        struct $name {
            $($own)*
            #[prost(uint64, optional, tag = "2")]
            f2: Option<u64>,
            #[prost(sint32, optional, tag = "3")]
            f3: Option<i32>,
            #[prost(fixed32, optional, tag = "4")]
            f4: Option<u32>,
            #[prost(bool, optional, tag = "5")]
            f5: Option<bool>,
            #[prost(double, optional, tag = "6")]
            f6: Option<f64>,
            #[prost(string, optional, tag = "7")]
            f7: Option<String>,
            #[prost(bytes = "vec", optional, tag = "8")]
            f8: Option<Vec<u8>>,
            #[prost(enumeration = "E", optional, tag = "9")]
            f9: Option<i32>,
            #[prost(message, optional, tag = "10")]
            f10: Option<M1>,
            #[prost(sint64, repeated, tag = "11")]
            f11: Vec<i64>,
            #[prost(enumeration = "E", repeated, tag = "12")]
            f12: Vec<i32>,
            #[prost(btree_map = "string, enumeration(E)", tag = "13")]
            f13: BTreeMap<String, i32>,
            #[prost(btree_map = "string, message", tag = "14")]
            f14: BTreeMap<String, M1>,
            #[prost(oneof = "Choice", tags = "15, 16")]
            choice: Option<Choice>,
        }
    };
}

reader!(InProto2 {
    #[prost(int32, required, tag = "1")]
    f1: i32,
});
reader!(InProto3 {
    #[prost(int32, tag = "1")]
    f1: i32,
});

fn is_proto2(nth: usize) -> bool {
    nth.is_multiple_of(2)
}

/// What the `nth` pair's reader makes of the bytes, encoded again.
pub fn read(nth: usize, bytes: &[u8]) -> Option<Vec<u8>> {
    match is_proto2(nth) {
        true => InProto2::decode(bytes).ok().map(|it| it.encode_to_vec()),
        false => InProto3::decode(bytes).ok().map(|it| it.encode_to_vec()),
    }
}

fn field(number: usize, kind: &str) -> String {
    format!("{}{kind} f{number} = {number};\n", if kind.contains(' ') { "" } else { "optional " })
}

/// A writer with a few fields, mostly of other types, and the fixed reader.
pub fn pair(rng: &mut Rng, nth: usize) -> [String; 2] {
    let file = |proto2: bool, fields: String, rest: &str| {
        format!("syntax = 'proto{}'; package test;\nmessage M0 {{\n{fields}}}\n{rest}\n", if proto2 { 2 } else { 3 })
    };
    let mut fields = String::from(if is_proto2(nth) { "required int32 f1 = 1;\n" } else { "int32 f1 = 1;\n" });
    fields.extend((1..).zip(FIELDS).skip(1).map(|(number, kind)| field(number, kind)));
    fields += "oneof choice { string f15 = 15; M1 f16 = 16; }\n";
    let reader = file(
        is_proto2(nth),
        fields,
        "enum E { A = 0; B = 1; } message M1 { optional int32 n = 1; optional string text = 2; }",
    );
    let mut numbers: Vec<usize> = (2..=17).collect();
    rng.shuffle(&mut numbers);
    let mut fields = if rng.usize(..4) == 0 { String::new() } else { field(1, "int32") };
    for &number in &numbers[..rng.usize(1..4)] {
        let kind = [SCALARS[rng.usize(..SCALARS.len())], "E", "M1"][rng.usize(..5).saturating_sub(2)];
        let own = FIELDS.get(number - 1).copied().unwrap_or("string");
        let kinds = [own.into(), own.into(), kind.into(), format!("repeated {kind}"), format!("map<string, {kind}>")];
        fields += &field(number, &rng.choice(kinds).unwrap());
    }
    let inner =
        ["optional int64 n = 1;", "optional bytes text = 2;", "optional string n = 1; optional bool extra = 3;"];
    let rest = format!("enum E {{ A = 0; B = 1; C = 2; }} message M1 {{ {} }}", rng.choice(inner).unwrap());
    [file(rng.bool(), fields, &rest), reader]
}
