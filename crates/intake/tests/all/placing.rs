//! Where an input lands, as a table of open reviews and inputs.

use serde_json::json;
use skew_intake::place;
use skew_model::{Arrival, Choice, Choice::*, FormatId, Landing, Mode, Placement, Service, ServiceRole};

use super::*;

/// An Avro record whose second field tells it from the others.
fn record(name: &str, mark: &str) -> String {
    json!({"type": "record", "name": name, "fields": [{"name": "id", "type": "long"}, {"name": format!("_{mark}_"), "type": "int"}]})
        .to_string()
}

fn order(mark: &str) -> String {
    record("Order", mark)
}

fn answer(subject: &str, version: u32, mark: &str) -> String {
    json!({"subject": subject, "version": version, "id": 7, "deleted": false, "schema": order(mark)}).to_string()
}

fn list(answers: &[String]) -> String {
    format!("[{}]", answers.join(","))
}

fn own(marks: &[&str]) -> Review {
    Review::new(
        marks.iter().map(|mark| Version::new(if mark.is_empty() { String::new() } else { order(mark) })).collect(),
    )
}

fn blank() -> Review {
    own(&["", ""])
}

fn pasted(review: Review, text: &str) -> Arrival {
    Arrival::new(vec![file("", text)], review)
}

fn dropped(review: Review, files: &[(&str, &str)]) -> Arrival {
    Arrival::new(files.iter().map(|(path, text)| file(path, text)).collect(), review)
}

fn over(index: usize, review: Review, text: &str) -> Arrival {
    let mut arrival = pasted(review, text);
    arrival.over = Some(index);
    arrival
}

fn at_cursor(index: usize, review: Review, text: &str) -> Arrival {
    let mut arrival = over(index, review, text);
    arrival.at_cursor = true;
    arrival
}

fn in_example(mut arrival: Arrival) -> Arrival {
    arrival.is_example = true;
    arrival.review.services.push(Service::new("carrier", ServiceRole::Consumer, "v1"));
    arrival
}

fn choosing(choice: Choice, mut arrival: Arrival) -> Arrival {
    arrival.choice = Some(choice);
    arrival
}

#[track_caller]
fn landed(arrival: Arrival) -> Review {
    match place(arrival).landing {
        Landing::Edit { review, .. } | Landing::Open { review, .. } => *review,
        other => panic!("{other:?}"),
    }
}

/// The landing, then the subject and each version as `name=mark`, with `*` if it is registered.
fn outline(placement: &Placement) -> String {
    let (verb, review) = match &placement.landing {
        Landing::Edit { review, .. } => ("edit", review),
        Landing::Open { review, .. } => ("open", review),
        Landing::Subjects(opened) => return format!("{} subjects", opened.reviews.len()),
        other => return format!("{other:?}"),
    };
    let versions = review.versions.iter().zip(names(review)).map(|(version, name)| {
        let mark = version.text.split('_').nth(1).unwrap_or(if version.text.is_empty() { "" } else { "?" });
        format!("{name}={mark}{}", if version.registered { "*" } else { "" })
    });
    [verb.to_owned()].into_iter().chain(review.subject.clone()).chain(versions).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_table(rows: Vec<(Arrival, &str, &[Choice])>) {
    for (row, (arrival, expected, offers)) in rows.into_iter().enumerate() {
        let placement = place(arrival.clone());
        let offered: Vec<_> = placement.offers.iter().map(|it| it.choice).collect();
        assert_eq!((&*outline(&placement), &offered[..]), (expected, offers), "row {row}: {}", placement.message);
        assert_eq!(
            placement.message.is_empty(),
            placement.landing == Landing::AsPasted && offers.is_empty(),
            "row {row}"
        );
        for &choice in offers {
            let review = landed(choosing(choice, arrival.clone()));
            let mut names = names(&review);
            names.sort();
            assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "row {row}, {choice:?}: {names:?}");
        }
    }
}

#[test]
fn a_registrys_answer_lands_by_its_subject_and_number() {
    let [one, two, three] = [(1, "a"), (2, "b"), (3, "c")].map(|(number, mark)| answer("orders", number, mark));
    let has_two = || landed(pasted(blank(), &two));
    let has_both = || landed(pasted(has_two(), &one));
    let proposes = || landed(pasted(has_both(), &order("p")));
    let both = list(&[one.clone(), two.clone()]);
    assert_table(vec![
        (pasted(blank(), &two), "edit orders v2=b* proposed=", &[]),
        (over(0, blank(), &two), "edit orders v2=b* proposed=", &[]),
        (pasted(has_two(), &one), "edit orders v1=a* v2=b*", &[]),
        (over(1, has_two(), &one), "edit orders v1=a* v2=b*", &[]),
        (pasted(has_both(), &two), "edit orders v1=a* v2=b*", &[]),
        (pasted(proposes(), &three), "edit orders v1=a* v2=b* v3=c* proposed=p", &[]),
        (over(2, proposes(), &three), "edit orders v1=a* v2=b* v3=c* proposed=p", &[]),
        (pasted(proposes(), &answer("orders", 3, "p")), "edit orders v1=a* v2=b* v3=p*", &[]),
        (pasted(has_both(), &list(&[three.clone(), one.clone()])), "edit orders v1=a* v2=b* v3=c*", &[]),
        (pasted(has_both(), &answer("orders", 2, "x")), "Question", &[Replace, NewReview]),
        (over(1, has_both(), &answer("orders", 2, "x")), "edit orders v1=a* v2=x*", &[]),
        (pasted(has_both(), &answer("users", 3, "x")), "Question", &[NewReview, Append]),
        (pasted(has_both(), &list(&[answer("users", 1, "x"), answer("users", 2, "y")])), "open users v1=x* v2=y*", &[]),
        (pasted(has_both(), &list(&[answer("users", 1, "x"), three.clone()])), "2 subjects", &[]),
        (over(1, has_both(), &order("p")), "edit orders v1=a* v2=b* proposed=p", &[KeepHere]),
        (over(0, has_both(), &order("p")), "Question", &[Append, KeepHere]),
        (over(2, proposes(), &order("q")), "AsPasted", &[]),
        (pasted(proposes(), &order("q")), "Question", &[ReplaceNewest, Append]),
        (choosing(ReplaceNewest, pasted(proposes(), &order("q"))), "edit orders v1=a* v2=b* proposed=q", &[]),
        (over(1, own(&["p", ""]), &two), "edit orders v2=b* proposed=p", &[]),
        (over(0, own(&["", "p"]), &two), "edit orders v2=b* proposed=p", &[]),
        (pasted(blank(), &both), "edit orders v1=a* v2=b*", &[]),
        (pasted(own(&["", "p"]), &both), "edit orders v1=a* v2=b* proposed=p", &[]),
        (pasted(own(&["p", ""]), &two), "edit orders v2=b* proposed=p", &[]),
        (over(1, own(&["x", "y"]), &two), "edit orders earlier=x v2=b*", &[]),
        (pasted(own(&["x", "y"]), &two), "Question", &[Prepend, Append, NewReview]),
        (in_example(pasted(own(&["x", "y"]), &two)), "open orders v2=b* proposed=", &[]),
        (
            pasted(blank(), &format!("$ curl -i $R/schemas\nHTTP/1.1 200 OK\nDate: now\n\n{both}")),
            "edit orders v1=a* v2=b*",
            &[],
        ),
    ]);
}

#[test]
fn a_plain_schema_lands_by_its_format_and_name() {
    let (a, b, user) = (order("a"), order("b"), record("User", "u"));
    let named = || landed(dropped(blank(), &[("v3.avsc", &order("c")), ("v1.avsc", &a)]));
    assert_table(vec![
        (over(0, blank(), &a), "AsPasted", &[]),
        (over(1, own(&["a", "b"]), &user), "AsPasted", &[]),
        (over(1, own(&["a", "b"]), "{\"type\": \"rec"), "AsPasted", &[]),
        (over(1, own(&["a", "b"]), &json!(order("c")).to_string()), "edit v1=a v2=c", &[]),
        (pasted(blank(), &a), "edit v1=a v2=", &[]),
        (pasted(own(&["a", ""]), &b), "edit v1=a v2=b", &[]),
        (pasted(own(&["a", "b"]), &order("c")), "edit v1=a v2=b v3=c", &[ReplaceNewest, NewReview]),
        (choosing(ReplaceNewest, pasted(own(&["a", "b"]), &order("c"))), "edit v1=a v2=c", &[]),
        (pasted(own(&["a", "b"]), &b), "edit v1=a v2=b", &[Append]),
        (pasted(own(&["a", "b"]), &user), "Question", &[NewReview, Append]),
        (pasted(own(&["a", "b"]), PROTO), "Question", &[NewReview]),
        (pasted(own(&["a", "b"]), r#"{"id": 7, "total": 3}"#), "Question", &[NewReview]),
        (over(1, own(&["a", "b"]), PROTO), "Question", &[NewReview, KeepHere]),
        (choosing(NewReview, over(1, own(&["a", "b"]), PROTO)), "open v1= v2=?", &[]),
        (pasted(blank(), &format!("{a}\n{b}")), "edit v1=a v2=b", &[]),
        (dropped(named(), &[("v2.avsc", &b)]), "edit v1=a v2=b v3=c", &[NewReview]),
        (dropped(named(), &[("v1.avsc", &a)]), "edit v1=a v3=c", &[]),
        (dropped(named(), &[("v1.avsc", &b)]), "Question", &[Append, Replace]),
        (dropped(own(&["x", "y"]), &[("new.avsc", &b), ("old.avsc", &a)]), "open old=a new=b", &[Append]),
        (pasted(own(&["x", "y"]), &json!(own(&["a"])).to_string()), "open v1=a", &[]),
    ]);
}

#[test]
fn an_unrelated_schema_leaves_an_example_behind() {
    let example = || own(&["a", "b"]);
    let namesake = ORDER.replace("id", "_n_");
    assert_table(vec![
        (in_example(over(0, example(), &record("User", "u"))), "open v1=u v2=", &[]),
        (in_example(over(1, example(), &record("User", "u"))), "open v1= v2=u", &[]),
        (in_example(pasted(example(), &namesake)), "open v1=n v2=", &[]),
        (in_example(pasted(example(), PROTO)), "open v1=? v2=", &[]),
        (in_example(over(1, example(), &order("b").replace("long", "string"))), "AsPasted", &[]),
    ]);
    assert_eq!(landed(in_example(pasted(example(), PROTO))).services, []);
}

#[test]
fn what_is_no_schema_changes_nothing() {
    for text in [
        "https://registry.example/subjects/orders/versions/2",
        r#"{"error_code": 40401, "message": "Subject not found."}"#,
        r#"{"error_code": 404, "message": "HTTP 404 Not Found"}"#,
        r#"["orders-key", "orders-value"]"#,
        r#"{"is_compatible": true}"#,
        "$ curl $REGISTRY/schemas",
        "<!DOCTYPE html><title>Sign in</title>",
    ] {
        for arrival in [pasted(own(&["a", "b"]), text), over(1, own(&["a", "b"]), text)] {
            let placement = place(arrival);
            assert!(placement.landing == Landing::Rejected && placement.problems[0].is_error(), "{text}");
        }
    }
    assert_eq!(place(pasted(blank(), "See you at noon.")).landing, Landing::Rejected);
    assert_eq!(place(pasted(own(&["a"; 500]), &order("b"))).landing, Landing::Rejected);
}

#[test]
fn events_pasted_together_are_one_version_until_split() {
    let events = "{\"id\": \"_a_\"}\n{\"id\": \"_b_\", \"note\": 1}";
    assert_table(vec![
        (over(0, blank(), events), "AsPasted", &[Split]),
        (pasted(blank(), events), "edit v1=a v2=", &[Split]),
        (choosing(Split, over(0, blank(), events)), "edit v1=a v2=b", &[]),
        (choosing(Split, pasted(blank(), events)), "edit v1=a v2=b", &[]),
        (choosing(Split, in_example(pasted(own(&["x", "y"]), events))), "open v1=a v2=b", &[]),
    ]);
}

#[test]
fn a_config_answer_sets_the_mode() {
    let review = landed(over(1, own(&["a", "b"]), r#"{"normalize": true, "compatibilityLevel": "FULL"}"#));
    assert_eq!(review, Review { mode: Mode::Full, ..own(&["a", "b"]) });
}

#[test]
fn a_config_answer_leaves_an_example_behind_and_keeps_its_mode() {
    let review = landed(in_example(pasted(own(&["a", "b"]), r#"{"compatibilityLevel": "FULL"}"#)));
    assert_eq!(review, Review { mode: Mode::Full, ..blank() });
    assert_eq!(landed(pasted(review, &answer("orders", 1, "a"))).mode, Mode::Full);
}

#[test]
fn a_whole_input_pasted_at_a_cursor_is_not_glued_on() {
    let registered = || landed(pasted(blank(), &list(&[answer("orders", 1, "a"), answer("orders", 3, "c")])));
    let edited = |mark: &str| order(mark).replace("long", "string");
    let proto = |kind: &str| format!("syntax = \"proto3\"; message Order {{ {kind} id = 1; bool _p_ = 2; }}");
    let protos = || review_of(&[&proto("int32"), &proto("int32")]);
    assert_table(vec![
        (at_cursor(1, own(&["a", "b"]), &edited("b")), "edit v1=a v2=b", &[]),
        (at_cursor(1, registered(), &edited("c")), "edit orders v1=a* v3=c* proposed=c", &[KeepHere]),
        (at_cursor(1, registered(), &answer("orders", 2, "b")), "edit orders v1=a* v2=b* v3=c*", &[]),
        (at_cursor(1, registered(), r#"{"compatibilityLevel": "FULL"}"#), "edit orders v1=a* v3=c*", &[]),
        (at_cursor(1, registered(), r#"{"error_code": 40401, "message": "Subject not found."}"#), "Rejected", &[]),
        (at_cursor(1, protos(), &proto("int64")), "edit v1=p v2=p", &[]),
        (at_cursor(1, own(&["a", "b"]), &proto("int64")), "Question", &[NewReview]),
    ]);
    assert_eq!(landed(at_cursor(1, own(&["a", "b"]), &edited("b"))).versions[1].text, edited("b"));
}

#[test]
fn a_part_pasted_at_a_cursor_stays_there() {
    let proto = "syntax = \"proto3\"; message Order { int32 id = 1; }";
    assert_table(vec![
        (at_cursor(1, own(&["a", "b"]), r#"{"name": "note", "type": "string"},"#), "AsPasted", &[]),
        (at_cursor(1, own(&["a", "b"]), &record("Address", "b")), "AsPasted", &[]),
        (at_cursor(1, own(&["a", "b"]), r#"["orders-key", "orders-value"]"#), "AsPasted", &[]),
        (at_cursor(1, own(&["a", "b"]), r#"{"name": "note", "type": "str"#), "AsPasted", &[]),
        (at_cursor(1, own(&["a", "b"]), r#"{"type": "array", "items": "string"}"#), "AsPasted", &[]),
        (at_cursor(1, own(&["a", "b"]), "https://docs.example/orders"), "AsPasted", &[]),
        (at_cursor(0, review_of(&[proto]), "message Order { int32 id = 1; }"), "AsPasted", &[]),
        (at_cursor(0, review_of(&[proto]), "syntax = \"proto3\";"), "AsPasted", &[]),
        (at_cursor(0, review_of(&[r#"{"id": 1, "total": 2}"#]), r#"{"id": 3, "total": 4}"#), "AsPasted", &[]),
    ]);
}

#[test]
fn an_import_and_a_proposal_can_be_pasted_in_either_order() {
    let counts = |review: Review| review.versions.iter().map(|it| it.files.len()).collect::<Vec<_>>();
    let avro = (ORDER.replace("long", "shop.Money"), record("Money", "m"));
    let protobuf = ("import \"money.proto\"; message Order {}".to_owned(), "message Money {}".to_owned());
    for (user, money) in [&avro, &protobuf] {
        let supplied = landed(choosing(Import, over(1, review_of(&[user, ""]), money)));
        assert_eq!(counts(supplied.clone()), [1, 0]);
        assert_eq!(counts(landed(over(1, supplied.clone(), user))), [1, 1]);
        assert_eq!(counts(landed(pasted(supplied, user))), [1, 1]);
    }
    assert_eq!(counts(landed(over(1, review_of(&[&avro.0, ""]), &avro.1))), [1, 0]);
    assert_table(vec![(
        over(1, review_of(&[&protobuf.0, ""]), &protobuf.1),
        "Question",
        &[Import, NewReview, KeepHere],
    )]);
}

#[test]
fn a_stated_format_gives_way_when_no_other_version_has_it() {
    let review = landed(over(0, Review { format: Some(FormatId::Avro), ..own(&["a", ""]) }, PROTO));
    assert_eq!((review.format, &*review.versions[0].text), (None, PROTO));
}

#[test]
fn services_stay_on_their_versions() {
    let mut review = own(&["x", "y"]);
    review.services.push(Service::new("billing", ServiceRole::Consumer, "v1"));
    let review = landed(choosing(Prepend, pasted(review, &answer("orders", 1, "a"))));
    assert_eq!(review.versions[review.index_of(&review.services[0].version).unwrap()].text, order("x"));
}

#[test]
fn a_referenced_subject_reaches_the_versions_that_refer_to_that_version() {
    let proto = |subject: &str, version: u32, text: &str, money: Option<u32>| {
        let references: Vec<_> =
            money.iter().map(|it| json!({"name": "m.proto", "subject": "money", "version": it})).collect();
        json!({"subject": subject, "version": version, "schemaType": "PROTOBUF", "references": references, "schema": text}).to_string()
    };
    let orders = [(1, 1), (2, 1), (3, 2)]
        .map(|(it, money)| proto("orders", it, "import \"m.proto\"; message Order {}", Some(money)));
    let imports =
        |review: &Review| review.versions.iter().map(|it| it.files.get("m.proto").cloned()).collect::<Vec<_>>();
    let [old, new] = ["message Old {}", "message New {}"].map(|text| Some(text.to_owned()));

    let arrival = over(2, landed(pasted(blank(), &list(&orders))), &proto("money", 1, "message Old {}", None));
    assert!(place(arrival.clone()).problems[0].message.contains("/subjects/money/versions/2"));
    let review = landed(arrival);
    assert_eq!(imports(&review), [old.clone(), old.clone(), None]);
    let review = landed(pasted(review, &proto("money", 2, "message New {}", None)));
    assert_eq!(imports(&review), [old.clone(), old, new]);
    assert!(review.versions.iter().all(|it| it.missing_references.is_empty() && it.text.contains("Order")));
}

#[test]
fn a_missing_import_reaches_every_version_that_asks() {
    let user = "import \"shop/money.proto\"; import \"buf/validate/validate.proto\"; message Order {}";
    let (protos, money) = (|| review_of(&[PROTO, user, user]), "import \"unit.proto\"; message Money {}");
    let counts = |review: Review| review.versions.iter().map(|it| it.files.len()).collect::<Vec<_>>();
    assert_eq!(
        counts(landed(dropped(protos(), &[("money.proto", money), ("unit.proto", "message Unit {}")]))),
        [0, 2, 2]
    );
    assert_table(vec![(pasted(protos(), money), "Question", &[Import, NewReview, Append])]);
    assert_eq!(counts(landed(choosing(Import, pasted(protos(), money)))), [0, 1, 1]);

    let uses_money = ORDER.replace("long", "shop.Money");
    assert_eq!(counts(landed(pasted(review_of(&[&uses_money, ORDER, &uses_money]), &record("Money", "m")))), [1, 0, 1]);
}

#[test]
fn an_empty_import_is_still_missing() {
    let mut review = review_of(&[PROTO]);
    review.versions[0].files.insert("money.proto".into(), " \n".into());
    assert!(prepared(review).0.versions[0].files.is_empty());
}
