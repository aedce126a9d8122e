//! IDL and protocols are offered the same edits as the plain schema, each with the same result.

use skew_model::{Reading, Role};

use super::*;

/// An order in each syntax, the plain schema first, with one more field.
fn versions(idl_field: &str, json_field: &str, symbols: &[&str]) -> [Source; 3] {
    let plain = format!(
        r#"{{"type": "record", "name": "Order", "namespace": "shop", "fields": [
  {{"name": "id", "type": "int"}}, // kept
  {{"name": "status", "type": {{"type": "enum", "name": "Status", "symbols": {symbols:?}}}}},
  {json_field}
]}}"#
    );
    let protocol = format!(r#"{{"protocol": "Shop", "types": [{plain}]}}"#);
    let symbols = symbols.join(", ");
    let idl = format!(
        "namespace shop;\nenum Status {{ {symbols} }}\nrecord Order {{\n  int id; // kept\n  Status status;\n  {idl_field}\n}}\n"
    );
    [plain, protocol, idl].map(|text| Source::alone(&text))
}

/// Each proposal's title, with the texts that it gives.
fn proposals(format: &AvroIdl, pair: &Pair<Schema>) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for remedy in format.findings(pair, Reading::Whole).iter().flat_map(|finding| format.remedies(pair, finding)) {
        all.extend(
            remedy.edits.into_iter().map(|it| (format!("{} {}", remedy.title, it.role == Role::Reader), it.text)),
        );
    }
    for way in format.expand_contract(pair, &[]) {
        all.extend([(format!("expand {:?}", way.moved), way.expand), ("contract".into(), way.contract)]);
    }
    all.extend(format.variations(pair.reader, pair.settings).into_iter().map(|it| (it.title, it.text)));
    all
}

#[test]
fn every_syntax_gets_the_same_edits() {
    let settings = Settings::default();
    let writers = versions("long total;", r#"{"name": "total", "type": "long"}"#, &["OPEN", "PAID"]);
    for readers in [
        versions("long amount;", r#"{"name": "amount", "type": "long"}"#, &["OPEN", "PAID"]),
        versions("string total;", r#"{"name": "total", "type": "string"}"#, &["OPEN"]),
        versions(
            "uuid? depot;",
            r#"{"name": "depot", "type": ["null", {"type": "string", "logicalType": "uuid"}]}"#,
            &["PAID", "SENT"],
        ),
    ] {
        let [plain, others @ ..] =
            [0, 1, 2].map(|syntax| ask(&readers[syntax], &writers[syntax], &settings, proposals));
        assert!(plain.len() > 8);
        for (other, opening) in others.iter().zip(["{\"protocol\"", "namespace"]) {
            let titles = |all: &[(String, String)]| all.iter().map(|it| it.0.clone()).collect::<Vec<_>>();
            assert_eq!(titles(other), titles(&plain), "{opening}");
            for ((title, text), (_, expected)) in other.iter().zip(&plain) {
                assert!(
                    text.starts_with(opening) && (text.contains("// kept") || !text.contains(" id")),
                    "{title}: {text}"
                );
                let is_same =
                    ask(&Source::alone(text), &Source::alone(expected), &settings, |format, pair| format.same(pair));
                assert!(is_same, "{title}: {text}");
            }
        }
    }
}

#[test]
fn a_remedy_edits_the_import_that_is_at_fault() {
    let mut files = imports();
    let money = files["common/money.avdl"].replace("currency;", "currency;\n  int rate;");
    files.insert("common/money.avdl".into(), money.clone());
    let reader = Source::new(ORDERS, &files);
    let remedies = ask(&reader, &orders(ORDERS), &Settings::default(), |format, pair| {
        format.remedies(pair, &format.findings(pair, Reading::Whole)[0])
    });
    let mut edits = remedies.iter().flat_map(|remedy| &remedy.edits);
    let edit = edits.find(|edit| edit.text == money.replace("rate;", "rate = 0;")).unwrap();
    assert_eq!((edit.role, reader.file_name(edit.file)), (Role::Reader, Some("common/money.avdl")));
}
