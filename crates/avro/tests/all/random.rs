//! Seeded schemas, edits of them, and messages for them. The generator knows nothing of the crate under test.

use fastrand::Rng;
use serde_json::{Value, json};
use skew_avro::Avro;

use crate::common::{Case, Version};

const PRIMITIVES: [&str; 8] = ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
const FIELDS: [&str; 6] = ["id", "total", "note", "city", "status", "lines"];
const SYMBOLS: [&str; 4] = ["NEW", "PAID", "SENT", "LOST"];

/// The pairs that parse, each with its writer's JSON and the generator that made it.
pub fn cases(seeds: u64) -> impl Iterator<Item = (Case, Value, Random)> {
    (0..seeds).filter_map(|seed| {
        let mut random = Random::new(seed);
        let (writer, reader) = random.pair();
        let texts = [&writer, &reader].map(|schema| serde_json::to_string_pretty(schema).unwrap());
        let parses = texts.iter().all(|text| Version::parse(&Avro::default(), text).is_some());
        parses.then(|| (Case::new(&texts[0], &texts[1]), writer, random))
    })
}

pub struct Random {
    pub rng: Rng,
    names: Vec<String>,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Random { rng: Rng::with_seed(seed), names: Vec::new() }
    }

    /// A schema and the same after a few edits, in either order. Some do not parse.
    pub fn pair(&mut self) -> (Value, Value) {
        let first = self.record(3);
        let mut second = first.clone();
        (0..self.rng.usize(1..4)).for_each(|_| self.edit(&mut second));
        if self.rng.u8(..12) == 0 {
            second["namespace"] = "moved".into();
        }
        if self.rng.bool() { (first, second) } else { (second, first) }
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    fn name(&mut self) -> String {
        self.names.push(format!("T{}", self.names.len()));
        self.names[self.names.len() - 1].clone()
    }

    fn ty(&mut self, depth: usize) -> Value {
        match self.rng.usize(..if depth == 0 { 6 } else { 13 }) {
            0..4 => self.pick(&PRIMITIVES).into(),
            4 => json!({"type": "long", "logicalType": self.pick(&["timestamp-millis", "timestamp-micros"])}),
            5 => json!({"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": self.rng.u8(1..3)}),
            6 => json!({"type": "array", "items": self.ty(depth - 1)}),
            7 => json!({"type": "map", "values": self.ty(depth - 1)}),
            8 => json!({"type": "enum", "name": self.name(), "symbols": SYMBOLS[..self.rng.usize(1..4)]}),
            9 => json!({"type": "fixed", "name": self.name(), "size": self.rng.u8(1..3)}),
            10 => json!(["null", self.names[self.rng.usize(..self.names.len())]]),
            11 => json!([self.pick(&PRIMITIVES), self.record(depth - 1), self.record(0)]),
            _ => self.record(depth - 1),
        }
    }

    fn record(&mut self, depth: usize) -> Value {
        let (name, first) = (self.name(), self.rng.usize(..3));
        let fields: Vec<Value> =
            FIELDS[first..first + self.rng.usize(1..4)].iter().map(|it| self.field(it, depth)).collect();
        json!({"type": "record", "name": name, "fields": fields})
    }

    fn field(&mut self, name: &str, depth: usize) -> Value {
        let mut field = json!({"name": name, "type": self.ty(depth)});
        let default = match field["type"].as_str().or(field["type"][0].as_str()) {
            Some("null") => Some(Value::Null),
            Some("int" | "long" | "float" | "double") => Some(7.into()),
            Some("bytes" | "string") => Some("".into()),
            _ => None,
        };
        if let Some(default) = default.filter(|_| self.rng.bool()) {
            field["default"] = default;
        }
        field
    }

    fn edit(&mut self, ty: &mut Value) {
        if let Some(branches) = ty.as_array_mut() {
            let at = self.rng.usize(..branches.len());
            match self.rng.u8(..4) {
                // The first stays, since it is what ends a recursion.
                0 if at > 0 => drop(branches.remove(at)),
                1 => branches.push(self.pick(&PRIMITIVES).into()),
                _ => self.edit(&mut branches[at]),
            }
            return;
        }
        match (ty["type"].as_str(), self.rng.u8(..8)) {
            (Some("record" | "enum" | "fixed"), 0) => self.rename(ty, "Renamed"),
            (Some("record"), _) => self.edit_fields(ty["fields"].as_array_mut().unwrap()),
            (Some("enum"), 1..4) => ty["default"] = ty["symbols"][0].clone(),
            (Some("enum"), _) => ty["symbols"] = json!(SYMBOLS[..self.rng.usize(1..5)]),
            (Some("array"), _) => self.edit(&mut ty["items"]),
            (Some("map"), _) => self.edit(&mut ty["values"]),
            (_, 1) => *ty = json!(["null", ty]),
            _ => *ty = self.ty(0),
        }
    }

    fn edit_fields(&mut self, fields: &mut Vec<Value>) {
        let (at, name) = (self.rng.usize(..fields.len()), self.pick(&FIELDS));
        match self.rng.u8(..8) {
            0 => fields.insert(at, self.field(name, 1)),
            1 if fields.len() > 1 => drop(fields.remove(at)),
            2 => self.rename(&mut fields[at], name),
            _ => self.edit(&mut fields[at]["type"]),
        }
    }

    fn rename(&mut self, named: &mut Value, name: &str) {
        let old = std::mem::replace(&mut named["name"], name.into());
        if self.rng.bool() {
            named["aliases"] = json!([old]);
        }
    }

    /// Appends the bytes of a message for `ty`, a part of `root`.
    pub fn message(&mut self, root: &Value, ty: &Value, depth: usize, out: &mut Vec<u8>) {
        if let Some(branches) = ty.as_array() {
            let at = if depth > 6 { 0 } else { self.rng.usize(..branches.len()) };
            long(at as i64, out);
            return self.message(root, &branches[at], depth + 1, out);
        }
        match ty.as_str().or(ty["type"].as_str()).unwrap() {
            "null" => {}
            "boolean" => out.push(self.rng.u8(..2)),
            "int" => long(self.rng.i32(..).into(), out),
            "long" if ty.get("logicalType").is_some() => long(self.rng.i64(0..4_000_000_000_000), out),
            "long" => long(self.rng.i64(..) >> self.rng.u8(..48), out),
            "float" => out.extend(self.rng.f32().to_le_bytes()),
            "double" => out.extend(self.rng.f64().to_le_bytes()),
            "bytes" => out.extend([4, self.rng.u8(1..), self.rng.u8(..)]),
            "string" => out.extend([2, self.rng.u8(b'a'..=b'z')]),
            "fixed" => out.extend((0..ty["size"].as_u64().unwrap()).map(|_| self.rng.u8(..))),
            "enum" => long(self.rng.usize(..ty["symbols"].as_array().unwrap().len()) as i64, out),
            "record" => {
                ty["fields"].as_array().unwrap().iter().for_each(|it| self.message(root, &it["type"], depth + 1, out))
            }
            kind @ ("array" | "map") => {
                if depth < 6 && self.rng.u8(..4) > 0 {
                    out.extend(if kind == "map" { &[2, 2, b'k'][..] } else { &[2] });
                    self.message(root, ty.get("items").unwrap_or(&ty["values"]), depth + 1, out);
                }
                out.push(0);
            }
            name => self.message(root, definition(root, name).unwrap(), depth, out),
        }
    }
}

fn definition<'v>(json: &'v Value, name: &str) -> Option<&'v Value> {
    match json {
        Value::Object(members) if json["name"] == name && members["type"].is_string() => Some(json),
        Value::Object(members) => members.values().find_map(|it| definition(it, name)),
        Value::Array(items) => items.iter().find_map(|it| definition(it, name)),
        _ => None,
    }
}

fn long(number: i64, out: &mut Vec<u8>) {
    let mut zigzag = ((number << 1) ^ (number >> 63)) as u64;
    while zigzag >= 0x80 {
        out.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    out.push(zigzag as u8);
}
