use std::collections::BTreeMap;

use skew_avro::Avro;
use skew_model::{Admission, Format, Problem, Registry, Settings, Source};

use crate::common::{Case, Version, order, record};

fn problems(text: &str) -> Vec<Problem> {
    Avro::default().parse(&Source::alone(text), &Settings::default()).problems
}

fn is_admitted(text: &str, registry: Registry, strict_parse: bool) -> bool {
    let (avro, settings) = (Avro::default(), Settings { registry, strict_parse, ..Settings::default() });
    avro.admission(Version::new(&avro, text).side(0), &settings) == Admission::Admitted
}

#[test]
fn errors_say_what_was_meant() {
    for (text, advice) in [
        (order(&["id: strng"]), "Did you mean `string`?"),
        (order(&["id: integer"]), "Did you mean `int`?"),
        (order(&["next: Ordr"]), "Did you mean `Order`?"),
        (order(&["tags: array"]), "an object of its own"),
        (order(&["id: [null, \"int\"]"]), "goes in quotes"),
        (order(&["id: int", "id: long"]), "two fields named `id`"),
        (order(&["id: [\"int\", \"int\"]"]), "has `int` twice"),
        (order(&["first-name: string"]), "field name `first-name` is not valid"),
        (order(&[&format!("again: {}", order(&[]))]), "defined twice"),
        (order(&[]) + " // done", "Nothing may follow"),
    ] {
        let found = problems(&text);
        assert!(found[0].is_error() && found[0].message.contains(advice), "{text} gave {found:?}");
    }
}

#[test]
fn an_undefined_name_asks_for_its_file() {
    let problem = &problems(&record("shop.Order", &["total: Money"]).replace("{\"name", "\n{\"name"))[0];
    assert_eq!((problem.missing_file.as_deref(), problem.line), (Some("shop.Money.avsc"), Some(2)));
}

#[test]
fn references_come_in_any_order() {
    let (line, money) =
        (record("shop.Line", &["price: Money = {\"cents\": 0}"]), record("shop.Money", &["cents: long"]));
    for names in [["a", "b"], ["b", "a"]] {
        let files = BTreeMap::from([(names[0].into(), line.clone()), (names[1].into(), money.clone())]);
        let (avro, settings) = (Avro::default(), Settings::default());
        let parsed = avro.parse(&Source::new(&order(&["line: shop.Line"]), &files), &settings);
        assert_eq!(parsed.problems, []);
        assert!(avro.has_path(&parsed.schema.unwrap(), &settings, "line.price.cents"));
    }
}

#[test]
fn each_registry_refuses_its_own_things() {
    let size = r#"{"type": "enum", "name": "Size", "symbols": ["S"]}"#;
    for (text, confluent, karapace, karapace_when_lenient) in [
        (order(&["id: string"]), true, true, true),
        (order(&["next: [\"null\", \"Order\"]"]), true, true, true),
        (order(&["id: string = null"]), false, true, true),
        (order(&["prénom: string"]), false, true, true),
        (record("my-co.Order", &[]), false, false, true),
        (format!("// orders\n{}", order(&[])), true, false, false),
        (order(&["a: Size", &format!("b: {size}")]), true, false, false),
        (order(&["a: Size = \"S\"", &format!("b: {size}")]), false, false, false),
        (order(&[&format!("a: {size}"), &format!("b: {size}")]), true, false, false),
    ] {
        assert_eq!(is_admitted(&text, Registry::Confluent, true), confluent, "{text}");
        assert_eq!(problems(&text).is_empty(), confluent, "{text}");
        assert!(is_admitted(&text, Registry::Confluent, false), "{text}");
        assert_eq!(is_admitted(&text, Registry::Karapace, true), karapace, "{text}");
        assert_eq!(is_admitted(&text, Registry::Karapace, false), karapace_when_lenient, "{text}");
    }
}

#[test]
fn the_registries_checks_differ_on_aliases_and_error_records() {
    let renamed = r#"{"type": "record", "name": "shop.Sale", "aliases": ["Order"], "fields": []}"#;
    let ambiguous = order(&[r#"b: "int", "aliases": ["a"]"#]);
    let error = order(&[]).replace("record", "error");
    for (writer, reader, confluent, karapace) in [
        (record("shop.Order", &[]), renamed.to_owned(), true, Some(false)),
        (order(&["a: int", "b: int"]), ambiguous, false, Some(true)),
        (error.clone(), order(&[]), true, Some(false)),
        (error.clone(), error, true, None),
    ] {
        let mut case = Case::new(&writer, &reader);
        assert_eq!(case.registry(), Ok(confluent), "{case}");
        case.settings.registry = Registry::Karapace;
        assert_eq!(case.registry().ok(), karapace, "{case}");
        let refuses = case.findings(skew_model::Reading::Whole).iter().any(|finding| finding.refuses);
        assert_eq!(refuses, karapace == Some(false), "{case}");
    }
}

#[test]
fn sameness_ignores_layout_but_not_docs() {
    let same = |other: &str, registry| {
        let mut case = Case::new(&order(&["id: int = 1"]), other);
        case.settings.registry = registry;
        case.avro.same(&case.pair())
    };
    let reordered = r#"{"fields":[{"default":1,"type":"int","name":"id"}],"name":"Order","type":"record"}"#;
    let wrapped = order(&[r#"id: {"type": "int"} = 1"#]);
    assert!(same(reordered, Registry::Confluent) && same(reordered, Registry::Karapace));
    assert!(same(&wrapped, Registry::Confluent) && !same(&wrapped, Registry::Karapace));
    assert!(!same(&order(&["id: int = 2"]), Registry::Confluent));
    assert!(!same(&order(&[r#"id: "int", "doc": "x" = 1"#]), Registry::Confluent));
}

#[test]
fn an_outline_repeats_reused_types_and_cuts_recursion() {
    let (place, card) = (record("Place", &["city: string"]), record("Card", &["id: long"]));
    let fields =
        [&format!("from: {place}"), "to: [\"null\", \"Place\"]", &format!("via: [\"Place\", {card}]"), "next: Order"];
    let avro = Avro::default();
    let outline = avro.outline(Version::new(&avro, &order(&fields)).side(0), &Settings::default());
    let lines: Vec<String> = outline.iter().map(|it| format!("{} | {} | {}", it.path, it.key, it.kind)).collect();
    let expected = [
        " |  | Order",
        "from | from | Place",
        "from.city | from.city | string",
        "to | to | optional Place",
        "to.city | to[Place].city | string",
        "via | via | Place or Card",
        "via.city | via[Place].city | string",
        "via.id | via[Card].id | long",
        "next | next | Order",
    ];
    assert_eq!(lines, expected);
}
