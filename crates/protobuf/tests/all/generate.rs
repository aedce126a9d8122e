//! Random pairs of schemas: three messages and two enums, and the same after a few edits.

use fastrand::Rng;

pub const SCALARS: [&str; 15] = [
    "int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32", "fixed64", "sfixed32", "sfixed64", "bool",
    "float", "double", "string", "bytes",
];
const SHAPES: [&str; 10] = ["", "", "optional", "required", "repeated", "unpacked", "map", "first", "first", "second"];

#[derive(Clone)]
struct Field {
    name: String,
    number: usize,
    kind: String,
    /// A label, `map`, or the name of a oneof.
    shape: &'static str,
}

#[derive(Clone)]
struct File {
    proto3: bool,
    messages: Vec<Vec<Field>>,
    enums: Vec<Vec<(String, usize)>>,
}

/// A message holds only later ones, so that required fields end.
fn field(rng: &mut Rng, message: usize, number: usize) -> Field {
    let kind = match rng.usize(..6) {
        0 => format!("E{}", rng.usize(..2)),
        1 | 2 if message < 2 => format!("M{}", rng.usize(message + 1..3)),
        _ => SCALARS[rng.usize(..SCALARS.len())].into(),
    };
    Field { name: format!("field_{}", rng.u32(..)), number, kind, shape: SHAPES[rng.usize(..SHAPES.len())] }
}

fn edit(rng: &mut Rng, file: &mut File) {
    let at = [0, 0, 1, 2][rng.usize(..4)];
    let (fields, values) = (&mut file.messages[at], &mut file.enums[rng.usize(..2)]);
    let fresh = field(rng, at, fields.iter().map(|it| it.number).max().unwrap_or(0) + 1);
    let (one, last, value) = (rng.usize(..fields.len()), fields.len() - 1, rng.usize(..values.len()));
    match rng.usize(..13) {
        0..3 => fields[one].kind = fresh.kind,
        3 | 4 => fields[one].shape = fresh.shape,
        5 if last > 0 => drop(fields.remove(one)),
        5 | 6 => fields.push(fresh),
        7 => fields[one].name = fresh.name,
        8 => fields[one].number = fresh.number,
        9 => (fields[one].number, fields[last].number) = (fields[last].number, fields[one].number),
        10 => file.proto3 = !file.proto3,
        11 => values.push((fresh.name.to_uppercase(), values.len())),
        _ => (values[0].0, values[value].0) = (values[value].0.clone(), values[0].0.clone()),
    }
}

fn print(file: &File) -> String {
    let mut lines = vec![format!("syntax = \"proto{}\";", if file.proto3 { 3 } else { 2 }), "package test;".into()];
    for (at, fields) in file.messages.iter().enumerate() {
        lines.push(format!("message M{at} {{"));
        for Field { name, number, kind, shape } in fields {
            let is_number = !["string", "bytes"].contains(&kind.as_str()) && !kind.starts_with('M');
            lines.push(match *shape {
                "first" | "second" => continue,
                "map" => format!("  map<string, {kind}> {name} = {number};"),
                "unpacked" if is_number => format!("  repeated {kind} {name} = {number} [packed = {}];", !file.proto3),
                "unpacked" => format!("  repeated {kind} {name} = {number};"),
                "" | "required" if file.proto3 => format!("  {kind} {name} = {number};"),
                "" => format!("  optional {kind} {name} = {number};"),
                label => format!("  {label} {kind} {name} = {number};"),
            });
        }
        for oneof in ["first", "second"] {
            let members = fields.iter().filter(|it| it.shape == oneof);
            let members: String = members.map(|it| format!("    {} {} = {};\n", it.kind, it.name, it.number)).collect();
            lines.extend((!members.is_empty()).then(|| format!("  oneof {oneof} {{\n{members}  }}")));
        }
        lines.push("}".into());
    }
    for (at, values) in file.enums.iter().enumerate() {
        lines.push(format!(
            "enum E{at} {{ {}}}",
            values.iter().map(|(name, number)| format!("{name} = {number}; ")).collect::<String>()
        ));
    }
    lines.join("\n") + "\n"
}

/// A writer and a reader.
pub fn pair(rng: &mut Rng) -> [String; 2] {
    let enums =
        (0..2).map(|at| (0..rng.usize(1..4)).map(|number| (format!("E{at}_{number}"), number)).collect()).collect();
    let messages = (0..3).map(|at| (1..rng.usize(2..6)).map(|number| field(rng, at, number)).collect()).collect();
    let old = File { proto3: rng.bool(), messages, enums };
    let mut new = old.clone();
    (0..rng.usize(1..3)).for_each(|_| edit(rng, &mut new));
    let mut texts = [print(&old), print(&new)];
    rng.shuffle(&mut texts);
    texts
}

/// One of these files under an edition, with random features. `protoc` rejects a few of the combinations.
pub fn in_an_edition(rng: &mut Rng, text: &str) -> String {
    let mut pick = |choices: &[&'static str]| rng.choice(choices).copied().unwrap();
    let feature =
        |setting: &str| if setting.is_empty() { String::new() } else { format!("option features.{setting}; ") };
    let mut lines = vec![
        pick(&["edition = \"2023\";", "edition = \"2024\"; option features.enforce_naming_style = STYLE_LEGACY;"])
            .into(),
        feature(pick(&["", "", "field_presence = IMPLICIT", "enum_type = CLOSED"])),
        feature(pick(&[
            "",
            "",
            "repeated_field_encoding = EXPANDED",
            "utf8_validation = NONE",
            "message_encoding = DELIMITED",
        ])),
    ];
    for line in text.lines().skip(1) {
        let Some((declaration, number)) = line.split_once(" = ").filter(|_| line.starts_with("  ")) else {
            let option =
                if line.starts_with("enum") { pick(&["", "", "enum_type = OPEN", "enum_type = CLOSED"]) } else { "" };
            lines.push(line.replacen("{ ", &format!("{{ {}", feature(option)), 1));
            continue;
        };
        let is_message = declaration.contains(" M");
        let setting = match declaration.split_whitespace().next().unwrap() {
            "required" => "field_presence = LEGACY_REQUIRED",
            "map<string," => pick(&["", "utf8_validation = NONE", "utf8_validation = VERIFY"]),
            _ if is_message => pick(&["", "", "message_encoding = DELIMITED", "message_encoding = LENGTH_PREFIXED"]),
            _ if declaration.contains(" string ") => pick(&["", "utf8_validation = NONE", "utf8_validation = VERIFY"]),
            "repeated" if !declaration.contains(" bytes ") => pick(&["", "repeated_field_encoding = EXPANDED"]),
            _ if declaration.starts_with("    ") || declaration.contains("repeated") => "",
            _ => pick(&["", "field_presence = EXPLICIT", "field_presence = IMPLICIT"]),
        };
        let options = if setting.is_empty() { String::new() } else { format!(" [features.{setting}]") };
        let number: String = number.chars().take_while(char::is_ascii_digit).collect();
        lines.push(format!("{} = {number}{options};", declaration.replace("optional ", "").replace("required ", "")));
    }
    lines.join("\n") + "\n"
}
