//! What one text could be, from as little of it as will tell.

use skew_documents::Syntax;
use skew_model::FormatId::{self, Avro, JsonSample, JsonSchema, Protobuf};

use crate::{
    descriptor,
    scan::{self, among, items, members, skip_blank, string},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sniffed {
    /// The formats that the text could be meant as, the likeliest first. Empty when it gives no sign.
    pub formats: &'static [FormatId],
    /// If it is Avro, it is no plain schema: it is IDL, a protocol, YAML, or inside an API document.
    pub is_idl: bool,
    /// How much it would say if it were read as JSON Schema.
    pub asserts: Asserts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Asserts {
    Nothing,
    AnyObject,
    Something,
}

const fn one_of(formats: &'static [FormatId]) -> Sniffed {
    Sniffed { formats, is_idl: false, asserts: Asserts::Something }
}

const NO_SIGN: Sniffed = one_of(&[]);
const IDL: Sniffed = Sniffed { is_idl: true, ..one_of(&[Avro]) };

const AVRO_PRIMITIVES: &str = "null boolean int long float double bytes string";
const AVRO_KEYS: &str = "type name namespace doc aliases fields symbols items values size default logicalType \
    precision scale";
const JSON_TYPES: &str = "object array string number integer boolean null";
const ANNOTATIONS: &str = "title description default examples id deprecated readOnly writeOnly definitions format \
    contentMediaType contentEncoding";
const ASSERTIONS: &str = "type properties required additionalProperties patternProperties propertyNames items \
    prefixItems additionalItems contains minContains maxContains minItems maxItems uniqueItems minProperties \
    maxProperties dependencies dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties enum const \
    minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern allOf anyOf oneOf not if \
    then else $ref $dynamicRef $recursiveRef";

/// Whether the text starts as some schema or sample does, and not as prose.
pub fn opens_as_code(text: &str) -> bool {
    skip_blank(text).starts_with(['{', '[', '"'])
        || language(skip_blank(text)) != NO_SIGN
        || skew_documents::syntax(text).is_some()
}

pub fn sniff(text: &str) -> Sniffed {
    let plain = plain(text);
    // Only what is plainly Avro is spared the second look, since a long history is sniffed on each keystroke.
    match (plain.formats != [Avro]).then(|| skew_documents::syntax(text)).flatten() {
        None => plain,
        Some(Syntax::Api) => Sniffed { is_idl: true, ..one_of(&[JsonSchema, Avro, Protobuf]) },
        Some(Syntax::Yaml(Avro)) => IDL,
        Some(Syntax::Yaml(_)) => one_of(&[JsonSchema]),
    }
}

fn plain(text: &str) -> Sniffed {
    let text = skip_blank(text);
    match text.as_bytes().first() {
        Some(b'{') => object(text),
        Some(b'[') => array(text),
        Some(b'"') => one_of(&[Avro, JsonSample]),
        _ if text.trim_end() == "true" => Sniffed { asserts: Asserts::Nothing, ..one_of(&[JsonSchema, JsonSample]) },
        _ if text.trim_end() == "false" => one_of(&[JsonSchema, JsonSample]),
        _ => language(text),
    }
}

/// Protobuf or Avro IDL, by the first statement.
fn language(text: &str) -> Sniffed {
    if descriptor::is_base64(text) {
        return one_of(&[Protobuf]);
    }
    let (first, rest) = scan::word(text);
    let rest = skip_blank(rest);
    let (second, after) = scan::word(rest);
    let is_statement = || {
        rest.lines().next().is_some_and(|line| line.contains([';', '{', '=']) || after.trim_start().starts_with('{'))
    };
    match first {
        "" if text.starts_with('@') => IDL,
        _ if rest.is_empty() || !is_statement() => NO_SIGN,
        "import" if among(second, "idl protocol schema") => IDL,
        "enum" if !rest.split('}').next().is_some_and(|body| body.contains(';')) => IDL,
        _ if among(first, "syntax edition package import option message service extend enum") => one_of(&[Protobuf]),
        _ if among(first, "protocol namespace schema record error fixed") => IDL,
        _ => NO_SIGN,
    }
}

/// An Avro union, or a list of samples.
fn array(text: &str) -> Sniffed {
    let Some(first) = items(text).next() else { return one_of(&[Avro, JsonSample]) };
    if !first.starts_with('{') {
        return one_of(if first.starts_with('"') { &[Avro, JsonSample] } else { &[JsonSample] });
    }
    match object(first).formats {
        [] => NO_SIGN,
        [Avro] => one_of(&[Avro]),
        [Avro, ..] => one_of(&[Avro, JsonSample]),
        formats if formats.contains(&Avro) => one_of(&[JsonSample, Avro]),
        _ => one_of(&[JsonSample]),
    }
}

/// What the keys of an object, read so far, speak for.
#[derive(Default)]
struct Signs<'a> {
    keys: usize,
    type_name: &'a str,
    json_type: bool,
    /// A `$schema` that names a draft. Some events use that key to name their own schema.
    draft: bool,
    /// It holds something that is plainly a JSON Schema.
    subschemas: bool,
    assertions: usize,
    /// Keys that JSON Schema does not have, and keywords with a value that they cannot take.
    not_json_schema: usize,
    misshapen: usize,
    not_avro: usize,
    /// The key that the Avro type needs: `fields`, `symbols`, `size`, `values` or `logicalType`.
    avro_body: bool,
    named: bool,
    protocol: bool,
    protocol_body: bool,
}

fn object(text: &str) -> Sniffed {
    let mut signs = Signs::default();
    for (key, value) in members(text).take(64) {
        signs.note(key, value);
        if signs.protocol && signs.protocol_body {
            return IDL;
        }
        if signs.avro_body && signs.named && among(signs.type_name, "record error enum fixed") {
            return one_of(&[Avro]);
        }
        if key == "fields" && signs.avro_body && ends_as_record(text) {
            return one_of(&[Avro]);
        }
        if signs.subschemas && (signs.json_type || signs.draft) && signs.type_name != "array" {
            return one_of(&[JsonSchema]);
        }
    }
    let asserts = match signs.assertions {
        0 => Asserts::Nothing,
        1 if signs.type_name == "object" => Asserts::AnyObject,
        _ => Asserts::Something,
    };
    Sniffed { asserts, ..one_of(signs.formats(text)) }
}

impl<'a> Signs<'a> {
    fn note(&mut self, key: &str, value: &'a str) {
        self.keys += 1;
        match key {
            "type" => (self.type_name, self.json_type) = (string(value).unwrap_or_default(), is_json_type(value)),
            "name" => self.named = value.starts_with('"'),
            "fields" | "symbols" => self.avro_body |= value.starts_with('['),
            "size" | "values" | "logicalType" => self.avro_body = true,
            "protocol" => self.protocol = value.starts_with('"'),
            "types" => self.protocol_body |= items(value).next().is_some_and(is_named_avro_type),
            "messages" => self.protocol_body |= members(value).take(1).any(|it| scan::get(it.1, "request").is_some()),
            "$schema" => {
                self.draft = string(value).is_some_and(|it| it.contains("json-schema") || it.contains("self-desc"))
            }
            "$ref" => self.subschemas |= value.starts_with('"'),
            "properties" | "patternProperties" | "definitions" | "$defs" => {
                self.subschemas |= members(value).take(8).any(|it| is_json_schema(it.1));
            }
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => self.subschemas |= items(value).take(8).any(is_json_schema),
            _ => {}
        }
        let is_extension = key.starts_with('$') || key.starts_with("x-") || key.starts_with("connect.");
        self.not_avro +=
            usize::from(!among(key, AVRO_KEYS) && !key.starts_with("avro.") && !key.starts_with("connect."));
        match (among(key, ASSERTIONS), fits_keyword(key, value)) {
            (true, true) => self.assertions += 1,
            (true, false) => self.misshapen += 1,
            (false, _) => self.not_json_schema += usize::from(!is_extension && !among(key, ANNOTATIONS)),
        }
    }

    fn formats(&self, text: &str) -> &'static [FormatId] {
        let only_keywords = self.not_json_schema == 0;
        let avro_type =
            among(self.type_name, AVRO_PRIMITIVES) || among(self.type_name, "record error enum fixed array map");
        let could_be_avro = self.not_avro == 0 || self.avro_body && (self.named || avro_type);
        if self.keys == 0 {
            return if skip_blank(&text[1..]).starts_with('}') { &[JsonSample, JsonSchema, Avro] } else { &[] };
        }
        if self.draft {
            return &[JsonSchema];
        }
        if self.type_name == "array" {
            let item = scan::get(text, "items").unwrap_or_default();
            // A list is a union in Avro, and a tuple in JSON Schema.
            let kinds: Vec<&str> = if item.starts_with('[') { items(item).collect() } else { vec![item] };
            let is_avro = |kind: &&str| {
                let type_name = scan::get(kind, "type").and_then(string).unwrap_or_default();
                kind.starts_with('"') || among(type_name, "record enum fixed map int long float double bytes")
            };
            if kinds.iter().any(is_avro) {
                return &[Avro, JsonSample];
            }
            if kinds.iter().any(|kind| is_json_schema(kind)) || self.subschemas {
                return &[JsonSchema, Avro];
            }
        }
        if avro_type && (self.not_avro == 0 || scan::get(text, "logicalType").is_some()) {
            return if self.json_type && only_keywords { &[Avro, JsonSchema, JsonSample] } else { &[Avro, JsonSample] };
        }
        if self.subschemas && self.not_json_schema + self.misshapen <= 1
            || self.json_type && only_keywords && self.misshapen == 0
        {
            return &[JsonSchema, JsonSample];
        }
        // A record whose `type` is misspelt or not yet written.
        if self.not_avro == 0
            && self.named
            && scan::get(text, "fields").is_some_and(|it| items(it).take(1).any(|it| scan::get(it, "type").is_some()))
        {
            return &[Avro, JsonSample];
        }
        match (only_keywords || self.subschemas || self.json_type && self.assertions > 1, could_be_avro) {
            (true, true) => &[JsonSample, JsonSchema, Avro],
            (true, false) => &[JsonSample, JsonSchema],
            (false, true) => &[JsonSample, Avro],
            (false, false) => &[JsonSample],
        }
    }
}

/// Where keys are sorted, `type` comes last, and is far cheaper to reach from the end.
fn ends_as_record(text: &str) -> bool {
    let ending = ["}", "\"record\"", ":", "\"type\""];
    ending.into_iter().try_fold(text, |text, end| text.trim_end().strip_suffix(end)).is_some()
}

fn is_named_avro_type(value: &str) -> bool {
    scan::get(value, "type").and_then(string).is_some_and(|it| among(it, "record error enum fixed"))
}

fn is_json_type(value: &str) -> bool {
    string(items(value).next().unwrap_or(value)).is_some_and(|it| among(it, JSON_TYPES))
}

fn is_json_schema(value: &str) -> bool {
    members(value).take(16).any(|(key, value)| match key {
        "type" => is_json_type(value),
        "$ref" => value.starts_with('"'),
        "enum" | "allOf" | "anyOf" | "oneOf" => value.starts_with('['),
        _ => key == "const",
    })
}

/// Tells a keyword from an event's field of the same name, for the names that events do use.
fn fits_keyword(key: &str, value: &str) -> bool {
    let could_be_schema = |value: &str| {
        let is_keyword = |key| among(key, ASSERTIONS) || among(key, ANNOTATIONS);
        is_json_schema(value)
            || value.starts_with(['{', 't', 'f']) && members(value).take(4).all(|it| it.0 != "type" && is_keyword(it.0))
    };
    match key {
        "type" => is_json_type(value),
        "properties" => value.starts_with('{') && members(value).take(1).all(|it| could_be_schema(it.1)),
        "items" => could_be_schema(items(value).next().unwrap_or(value)),
        "required" | "enum" => value.starts_with('['),
        _ => true,
    }
}
