use skew_model::{Reading, Wire};

use super::*;

const TWO: &str = "namespace shop; record Placed { Item item; } record Item { int sku; } record Paid { int total; }";

fn wire(reader: &str, writer: &str, settings: &Settings) -> Wire {
    ask(&Source::alone(reader), &Source::alone(writer), settings, |format, pair| format.wire(pair, Reading::Whole))
}

#[test]
fn with_no_choice_no_record_goes_unchecked() {
    let changed = TWO.replace("int total", "string total");
    assert_eq!(wire(&changed, TWO, &Settings::default()), Wire::Fails);
    assert_eq!(wire(&changed, TWO, &following("Placed")), Wire::Safe);
    assert_eq!(wire(&changed, TWO, &following("shop.Paid")), Wire::Fails);
    let Parsed { schema, problems } = parse(&Source::alone(TWO), &Settings::default());
    assert!(problems[0].message.contains("`Placed` and `Paid`"), "{problems:?}");
    assert_eq!(AvroIdl::default().roots(&schema.unwrap()), ["shop.Placed", "shop.Item", "shop.Paid"]);
}

#[test]
fn the_outermost_record_is_found_in_any_order_and_through_cycles() {
    for text in [
        "record B { int b; } record A { B top; }",
        "record A { B top; } record B { array<B> more; } error Oops { int code; }",
        "record C { B? b; } record B { C c; } record A { C top; }",
        "namespace n; schema array<A>; record A { int top; } record B { A a; }",
    ] {
        let Parsed { schema, problems } = parse(&Source::alone(text), &Settings::default());
        assert!(
            problems.is_empty() && AvroIdl::default().has_path(&schema.unwrap(), &Settings::default(), "top"),
            "{text}"
        );
    }
}

#[test]
fn a_choice_follows_a_rename_with_an_alias() {
    assert_eq!(
        wire(&TWO.replace("record Paid", "@aliases([\"Paid\"]) record Settled"), TWO, &following("Paid")),
        Wire::Safe
    );
}

#[test]
fn a_choice_that_fits_nothing_or_too_much_says_so() {
    let problem = |text: &str, message| parse(&Source::alone(text), &following(message)).problems.remove(0);
    assert_eq!(problem(TWO, "Sent"), Problem::error("There is no record `Sent` here. It has `Placed` and `Paid`."));
    assert_eq!(problem("record A {}", "B"), Problem::warning("There is no record `B` here, so Skew checks `A`."));
    assert!(problem("record a.A {} record b.A {}", "A").message.contains("full name"));
}
