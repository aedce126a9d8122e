use skew_model::{Edit, Field, Format, Scrutiny};

use crate::support::{History, order, proto2, proto3};

/// The least sure answer about any difference between the two versions' outlines, whose entries are paired by key.
fn verdict(history: History) -> &'static str {
    let [old, new] = [0, 1].map(|at| history.outline(at));
    let twin = |entry: &Field, others: &[Field]| others.iter().position(|it| it.key == entry.key);
    let mut edits: Vec<Edit> = new.iter().filter(|it| twin(it, &old).is_none()).map(Edit::Added).collect();
    for was in &old {
        let Some((old, new)) = twin(was, &new).map(|at| (was, &new[at])) else {
            edits.push(Edit::Removed(was));
            continue;
        };
        edits.extend(
            (old.trait_value(Field::NUMBER).is_some() && old.path != new.path).then_some(Edit::Renamed { old, new }),
        );
        edits.extend((old.kind != new.kind).then_some(Edit::Retyped { old, new }));
        edits.extend((old.members != new.members).then_some(Edit::Members { old, new }));
        let names = old.traits.iter().chain(&new.traits).map(|(name, _)| name.as_str());
        let changed = names.filter(|name| old.trait_value(name) != new.trait_value(name));
        edits.extend(changed.map(|name| Edit::Trait { name, old, new }));
    }
    let word = |edit| match history.format.scrutiny(edit, &history.settings) {
        Scrutiny::Judged => (0, "judged"),
        Scrutiny::NotFollowed => (1, "not followed"),
        Scrutiny::Question(_) => (2, "question"),
        _ => (3, "unjudged"),
    };
    edits.into_iter().map(word).max().map_or("unlisted", |(_, word)| word)
}

fn of_bodies(old: &str, new: &str) -> &'static str {
    verdict(History::new(&[order(old), order(new)]))
}

fn of_files(old: &str, new: &str) -> &'static str {
    verdict(History::new(&[proto3(old), proto3(new)]))
}

#[test]
fn an_enum_number_under_an_unlike_name_is_a_question() {
    let renamed = |old: &str, new: &str| {
        let text = |names: &str| {
            let values: String = names.split(' ').enumerate().map(|(at, name)| format!("{name} = {at};")).collect();
            format!("enum State {{ {values} }} State state = 1;")
        };
        of_bodies(&text(old), &text(new))
    };
    for (old, new) in [("NONE APPROVED", "NONE REJECTED"), ("NONE VALID", "NONE INVALID"), ("A PAID", "A NOT_PAID")] {
        assert_eq!(renamed(old, new), "question", "{new}");
    }
    assert_eq!(renamed("ALLOW_READ ALLOW_WRITE", "DENY_READ DENY_WRITE"), "question");
    let alike = [
        ("UNKNOWN PAID", "STATE_UNSPECIFIED STATE_PAID"),
        ("ST_UNKNOWN ST_PAID", "STATE_UNKNOWN STATE_PAID"),
        ("NEW CANCELED", "NEW CANCELLED HELD"),
        ("NEW PAID", "NEW PAID_DEPRECATED"),
    ];
    for (old, new) in alike {
        assert_eq!(renamed(old, new), "judged", "{new}");
    }
}

#[test]
fn a_boolean_under_an_unlike_name_is_a_question() {
    assert_eq!(of_bodies("bool enabled = 1;", "bool disabled = 1;"), "question");
    assert_eq!(of_bodies("bool is_paid = 1;", "bool paid = 1;"), "judged");
    assert_eq!(of_bodies("string driver = 1;", "string pilot = 1;"), "judged");
}

#[test]
fn losing_presence_is_a_question_and_gaining_it_is_not() {
    assert_eq!(of_bodies("optional int32 tip = 1;", "int32 tip = 1;"), "question");
    assert_eq!(of_bodies("oneof o { int32 tip = 1; }", "int32 tip = 1;"), "question");
    assert_eq!(of_bodies("int32 tip = 1;", "optional int32 tip = 1;"), "judged");
    assert_eq!(of_bodies("optional int32 tip = 1;", "oneof o { int32 tip = 1; }"), "judged");
    assert_eq!(of_bodies("optional Order next = 1;", "Order next = 1;"), "judged");
    assert_eq!(
        verdict(History::new(&[proto2("message Order { optional bool a = 1; }"), order("bool a = 1;")])),
        "question"
    );
}

#[test]
fn only_known_options_are_vouched_for_wherever_they_stand() {
    let places = [
        "option OPTION; message A {}",
        "message A { option OPTION; }",
        "message A { bool a = 1 [OPTION]; }",
        "message A { oneof o { option OPTION; bool a = 1; } }",
        "message A { E e = 1; } enum E { option OPTION; V = 0; }",
        "message A { E e = 1; } enum E { V = 0 [OPTION]; }",
        "message A {} service S { option OPTION; }",
        "message A {} service S { rpc Get(A) returns (A) { option OPTION; } }",
    ];
    for place in places {
        let changed = |name: &str| {
            let [old, new] = ["true", "false"].map(|value| place.replace("OPTION", &format!("{name} = {value}")));
            of_files(&old, &new)
        };
        let answers = ["deprecated", "(buf.validate.field).required", "(acme.scale)"].map(changed);
        assert_eq!(answers, ["judged", "question", "unjudged"], "{place}");
    }
}

#[test]
fn removing_what_others_may_still_use_is_a_question() {
    let service = |methods: &str| format!("message A {{}} service S {{ {methods} }}");
    let (get, both) = ("rpc Get(A) returns (A);", "rpc Get(A) returns (A); rpc Put(A) returns (A);");
    assert_eq!(of_files(&service(both), &service(get)), "question");
    assert_eq!(of_files(&service(get), &service(both)), "judged");
    assert_eq!(of_files("message A {} message B {}", "message A {}"), "question");
    assert_eq!(of_files("message A { B b = 1; } message B {}", "message A {}"), "judged");
}

#[test]
fn a_type_that_no_field_uses_is_not_vouched_for() {
    assert_eq!(of_files("enum E { A = 0; B = 1; C = 2; }", "enum E { A = 0; B = 2; C = 1; }"), "question");
    assert_eq!(of_bodies("message Line { int64 n = 1; }", "message Line { int32 n = 1; }"), "question");
    assert_eq!(of_bodies("message Line {}", "message Line { int32 n = 1; }"), "judged");
}

#[test]
fn what_the_followed_message_cannot_hold_is_not_followed() {
    let following_a = |body: &str, rest: &str| {
        let text = |kind| {
            let rest = rest.replace("KIND", kind);
            proto3(&format!("import \"google/protobuf/any.proto\"; message A {{ {body} }} {rest}"))
        };
        verdict(History::new(&[text("int64"), text("int32")]).adjusted(|it| it.message = Some("A".into())))
    };
    let other = "message B { KIND n = 1; }";
    assert_eq!(following_a("", other), "not followed");
    assert_eq!(following_a("", "enum E { KIND = 0; }"), "not followed");
    assert_eq!(following_a("", "service S { rpc KIND(A) returns (A); }"), "not followed");
    assert_eq!(following_a("B b = 1;", other), "judged");
    assert_eq!(following_a("google.protobuf.Any details = 1;", other), "question");
}
