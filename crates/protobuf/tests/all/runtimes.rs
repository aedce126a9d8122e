//! What each runtime's row means for the answers. `tests/clients` checks the rows against the real runtimes.

use skew_model::{
    Client, FormatId, Reading,
    Wire::{Fails, Lossy, Misreads, Safe},
};

use crate::support::{History, order, proto2};

#[test]
fn answers_follow_the_client() {
    let cases = [
        ("optional float a = 1;", "optional double a = 1;", [Misreads, Fails, Misreads]),
        ("repeated int32 a = 1 [packed = true];", "optional int32 a = 1;", [Misreads, Fails, Misreads]),
        ("optional bytes a = 1;", "optional string a = 1;", [Misreads, Fails, Misreads]),
        ("optional bool a = 1;", "required bool a = 1;", [Fails, Lossy, Fails]),
        ("enum E { A = 1; B = 2; } required E e = 1;", "enum E { A = 1; } required E e = 1;", [Fails, Lossy, Fails]),
        ("message E { optional bool b = 3; } optional E m = 1;", "map<int32, bool> m = 1;", [Misreads, Safe, Safe]),
    ];
    for (from, to, expected) in cases {
        // One history for all, since what it remembers of one client must not reach another.
        let mut history = History::new(&[from, to].map(|body| proto2(&format!("message Order {{ {body} }}"))));
        for (client, expected) in Client::of(FormatId::Protobuf).zip(expected) {
            history.settings.client = Some(client);
            assert_eq!(history.wire(), expected, "{client}: {from} to {to}");
        }
    }
}

#[test]
fn an_example_names_the_runtimes_that_differ_and_no_others() {
    let notes =
        |from, to| History::new(&[order(from), order(to)]).findings(Reading::Whole).remove(0).witness.unwrap().notes;
    let [note] = &notes("float a = 1;", "double a = 1;")[..] else { panic!("one note is expected") };
    assert!(note.starts_with(Client::Prost.label()));
    assert!(notes("int64 a = 1;", "int32 a = 1;").is_empty());
}
