use skew_intake::natural_order;

use super::*;

const USES_MONEY: &str =
    r#"{"type": "record", "name": "Order", "fields": [{"name": "total", "type": ["null", "shop.Money"]}]}"#;
const MONEY: &str = r#"{"type": "record", "name": "Money", "namespace": "shop", "fields": []}"#;

fn file_names(version: &Version) -> Vec<&str> {
    version.files.keys().map(String::as_str).collect()
}

#[test]
fn names_sort_as_people_count() {
    for sorted in [
        &["v1.avsc", "v1.1.avsc", "V2.avsc", "v08.avsc", "v9.avsc", "v010.avsc", "v11.avsc"][..],
        &["v1/z.proto", "v1.1/a.proto", "v2/a.proto", "v10/a.proto"],
        &["order.avsc", "order-2.avsc"],
        &["order-old.json", "order-new.json"],
        &["before/a", "after/a"],
        &["previous.avsc", "v1.avsc", "v2.avsc", "current.avsc", "latest.avsc", "proposed.avsc"],
        &["order.old.avsc", "order.avsc", "order.new.avsc"],
        &["1.0.0-alpha/a", "1.0.0-rc1/a", "1.0.0-rc2/a", "1.0.0/a", "1.0.1-SNAPSHOT/a", "1.0.1/a"],
        &["v1alpha1.proto", "v1beta1.proto", "v1.proto"],
        &["é0", "é00x"],
    ] {
        let mut names: Vec<&str> = sorted.iter().rev().copied().collect();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }
}

#[test]
fn loose_files_keep_their_order_and_give_their_names() {
    for (paths, expected) in [
        (&["s/v10.avsc", "s/v2.avsc"][..], "v10 v2"),
        (&["old/order.avsc", "new/order.avsc"], "old new"),
        (&["old/v1.avsc", "old/v2.avsc", "next.avsc"], "v1 v2 next"),
        (&["a/v1.avsc", "a/v2.avsc", "b/v3.avsc"], "v1 v2 v3"),
        (&["a/first.avsc", "a/second.avsc", "b/third.avsc"], "first second third"),
        (&["a.avsc", "a.avsc"], "a.avsc a.avsc (2)"),
    ] {
        let files: Vec<_> = paths.iter().map(|path| (*path, ORDER)).collect();
        assert_eq!(names(&only(open_files(&files))).join(" "), expected);
    }
}

#[test]
fn each_folder_has_its_main_file_and_its_own_imports() {
    let order = "import public \"shop/money.proto\"; // import \"no.proto\";\nmessage Order {}";
    let review = only(open_files(&[
        ("h/v1/order.proto", order),
        ("h/v1/shop/money.proto", "import 'unit.proto'; message Old {}"),
        ("h/v1/unit.proto", "message Unit {}"),
        ("h/v2/order.proto", order),
        ("h/v2/shop/money.proto", "message New {}"),
    ]));
    assert_eq!(names(&review), ["v1", "v2"]);
    assert_eq!(file_names(&review.versions[0]), ["shop/money.proto", "unit.proto"]);
    assert_eq!(review.versions[1].files["shop/money.proto"], "message New {}");
}

#[test]
fn a_shared_reference_is_not_a_version() {
    let review = only(open_files(&[("money.avsc", MONEY), ("v1.avsc", ORDER), ("v2.avsc", USES_MONEY)]));
    assert_eq!((names(&review).join(" "), file_names(&review.versions[1])), ("v1 v2".into(), vec!["money.avsc"]));
    let user = r#"{"type": "object", "properties": {"a": {"$ref": "./money.json#/$defs/a"}}}"#;
    let review = only(open_files(&[("v1.json", user), ("money.json", JSON_SCHEMA)]));
    assert_eq!((review.versions.len(), file_names(&review.versions[0])), (1, vec!["./money.json"]));
}

#[test]
fn an_earlier_version_never_vanishes_into_a_later_one() {
    let inline = USES_MONEY.replace("\"shop.Money\"", MONEY);
    let review = only(open_files(&[("first.avsc", &inline), ("second.avsc", USES_MONEY)]));
    assert!(review.versions.len() == 2 && review.versions[1].files.is_empty());
    assert_eq!(only(open_files(&[("v1.json", JSON_SCHEMA), ("v2.json", r#"{"$ref": "v1.json"}"#)])).versions.len(), 2);
}

#[test]
fn a_version_does_not_borrow_from_another() {
    let review =
        only(open_files(&[("v1/money.avsc", MONEY), ("v1/order.avsc", USES_MONEY), ("v2/order.avsc", USES_MONEY)]));
    assert_eq!(review.versions.iter().map(|it| it.files.len()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn files_that_import_each_other_still_make_a_version() {
    let review = only(open_files(&[("a.proto", "import \"b.proto\";"), ("b.proto", "import \"a.proto\";")]));
    assert_eq!((names(&review), file_names(&review.versions[0])), (vec!["a".to_owned()], vec!["b.proto"]));
}

#[test]
fn several_main_files_are_several_subjects() {
    for paths in
        [["v1/orders", "v1/users", "v2/orders", "v2/users"], ["orders/v1", "orders/v2", "users/v1", "users/v2"]]
    {
        let opened = open(&paths.map(|path| file(&format!("{path}.avsc"), ORDER)));
        let subjects: Vec<_> = opened
            .reviews
            .iter()
            .map(|it| format!("{}: {}", it.subject.as_ref().unwrap(), names(it).join(" ")))
            .collect();
        assert_eq!(subjects, ["orders: v1 v2", "users: v1 v2"]);
    }
}

#[test]
fn clutter_is_skipped_and_named() {
    let opened = open(&[file("s/.DS_Store", [0xFF]), file("s/README.md", "# Orders"), file("s/v1.avsc", ORDER)]);
    assert_eq!(opened.understood, "Read 1 version in Avro from 1 file. Skipped `s/.DS_Store` and `s/README.md`.");
    let opened = open_files(&[("v1.json", JSON_SCHEMA), ("buf.yaml", "version: v2")]);
    assert!(opened.understood.ends_with("Skipped `buf.yaml`."));
}

#[test]
fn a_file_that_may_be_a_version_is_never_skipped() {
    let schema = "type: object\nproperties:\n  a: {type: string}\n";
    let open_as = |name: &str, bytes: &[u8], is_listed: bool| {
        let listed = ["v1.yaml", name].into_iter().filter(|_| is_listed).map(String::from);
        open_with(&[file("v1.yaml", schema), file(name, bytes)], &Options::default().listed(listed))
    };
    for (name, is_listed) in [("draft.yaml", false), ("v2.yaml", true)] {
        for broken in ["", "404: Not Found", "typ: object\n"] {
            assert_eq!(refusal(open_as(name, broken.as_bytes(), is_listed)).file.as_deref(), Some(name));
        }
        assert!(refusal(open_as(name, b"\xFF\xFEt\0y\0", is_listed)).message.contains("UTF-16"));
        for wrapped in [format!("# Order\r{}", schema.replace('\n', "\r")), format!("```yaml\n{schema}```\n")] {
            assert_eq!(only(open_as(name, wrapped.as_bytes(), is_listed)).versions.len(), 2);
        }
    }
    assert_eq!(only(open_as("compose.yaml", b"services: {}", true)).versions.len(), 1);
    assert_eq!(only(open_files(&[("v1.avsc", ORDER), ("v2.xml", ORDER), ("v1.java", "")])).versions.len(), 2);
}

#[test]
fn a_version_is_not_taken_for_a_built_in_import_of_the_same_name() {
    let importing = "syntax = \"proto3\";\nimport \"google/protobuf/empty.proto\";";
    let versions = |text| only(open_files(&[("v1.proto", importing), ("empty.proto", text)])).versions.len();
    assert_eq!([PROTO, "syntax = \"proto3\";\npackage google.protobuf;"].map(versions), [2, 1]);
}

#[test]
fn a_folders_strays_are_skipped_and_named() {
    let (event, zip) = (r#"{"id": 7, "total": 3}"#, "PK\u{3}\u{4}");
    let notes = format!("For example:\n```\n{ORDER}\n```");
    let uses_common = r#"{"type": "object", "properties": {"a": {"$ref": "file://common.json#/A"}}}"#;
    type Files<'a> = &'a [(&'a str, &'a str)];
    let folders: [(Files, Files, &str); 6] = [
        (
            &[("v1.avsc", ORDER), ("v2.avsc", ORDER)],
            &[
                ("package.json", event),
                ("notes.md", &notes),
                ("v1.avsc.bak", ORDER),
                ("a.zip", zip),
                ("x.proto", PROTO),
            ],
            "v1 v2",
        ),
        (&[("v1.json", JSON_SCHEMA), ("v2.json", JSON_SCHEMA)], &[("expected.json", event)], "v1 v2"),
        (
            &[("v1/a.avsc", ORDER), ("v2/a.avsc", ORDER)],
            &[("v1/e1.json", event), ("v1/e2.json", event), ("v2/e1.json", event)],
            "v1 v2",
        ),
        (&[("v1.json", event), ("v2.json", event)], &[("expected.json", event), ("schema.avsc", ORDER)], "v1 v2"),
        (
            &[("common.json", r#"{"A": {"type": "string"}}"#), ("v1.json", uses_common), ("v2.json", uses_common)],
            &[],
            "v1 v2",
        ),
        // A version that is broken or in the wrong format stays, so that it gets its error.
        (
            &[("v1.json", JSON_SCHEMA), ("v2.json", JSON_SCHEMA), ("v3-fix.json", "{\"a\": "), ("v4.json", event)],
            &[],
            "v1 v2 v3-fix v4",
        ),
    ];
    for (wanted, strays, expected) in folders {
        let files: Vec<_> = wanted.iter().chain(strays).map(|(path, text)| file(path, text)).collect();
        let opened = open_with(&files, &Options::default().listed(files.iter().map(|it| it.path.clone())));
        assert!(strays.iter().all(|(path, _)| opened.understood.contains(path)), "{}", opened.understood);
        assert_eq!(names(&only(opened)).join(" "), expected);
    }
}

#[test]
fn a_file_that_the_user_names_is_no_stray() {
    assert_eq!(only(open_files(&[("v1.avsc.bak", ORDER), ("v1.avsc", ORDER)])).versions.len(), 2);
}
