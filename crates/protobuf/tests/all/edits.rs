use skew_model::{Encoding, Format, Mode, Order, Version};

use crate::support::{History, engine, order, proto2, proto3, with_files};

/// The newest version after the first fix for its finding of this rule against the oldest.
fn fixed(texts: &[&str], rule: &str, title: &str) -> String {
    let (engine, new) = (engine(texts.iter().map(|&it| Version::new(it)).collect(), |_| {}), texts.len() - 1);
    let finding = engine.pair(new, 0).findings.into_iter().find(|it| it.rule == rule).unwrap();
    let fixes = engine.fixes(new, 0, rule, &finding.path);
    let fix = fixes.iter().find(|it| it.title.starts_with(title) && it.edits[0].version == new);
    fix.unwrap_or_else(|| panic!("{fixes:#?}")).edits[0].text.clone()
}

#[test]
fn fixes_keep_comments_indentation_and_line_ends() {
    let text = |lines: &[&str]| {
        format!("syntax = \"proto3\";\r\n// Orders.\r\nmessage Order {{\r\n\t{}\r\n}}\r\n", lines.join("\r\n\t"))
    };
    let (old, new) = (text(&["int64 total = 1; // cents", "string coupon = 2;"]), text(&["int32 total = 1; // cents"]));
    assert_eq!(
        fixed(&[&old, &new], "protobuf/number-not-reserved", "Reserve"),
        text(&["int32 total = 1; // cents", "reserved 2;", "reserved \"coupon\";"])
    );
    assert_eq!(
        fixed(&[&old, &new], "protobuf/integer-truncated", "Keep"),
        text(&["int64 total = 1; // cents", "int32 total_v2 = 3;"])
    );
}

#[test]
fn a_reused_number_gives_way_to_one_that_no_version_has_had() {
    let texts = ["string coupon = 1;", "bool gift = 2; reserved 3 to 5;", "string email = 1;"].map(order);
    let text = fixed(&texts.each_ref().map(String::as_str), "protobuf/number-reused", "Give");
    assert_eq!(text, order("string email = 6; reserved 1;"));
}

#[test]
fn restoring_a_number_takes_it_out_of_a_reserved_range() {
    let text = fixed(
        &[&order("string id = 3;"), &order("reserved 1, 2 to 5; string id = 6;")],
        "protobuf/field-renumbered",
        "Give",
    );
    assert_eq!(text, order("reserved 1, 2, 4 to 5; string id = 3;"));
}

#[test]
fn restoring_a_field_brings_its_type_back() {
    let old = proto3("message Order { Money total = 1; }\nmessage Money { int64 units = 1; }");
    let text = fixed(&[&old, &order("")], "protobuf/number-not-reserved", "Keep");
    assert_eq!(text, proto3("message Order {  Money total = 1; }\n\nmessage Money { int64 units = 1; }"));
}

fn migrated(old: &str, new: &str, encoding: Encoding) -> Vec<String> {
    let engine = engine([old, new].map(|body| Version::new(order(body))).into(), |review| review.encoding = encoding);
    assert_eq!(engine.report().transitions[0].order, Order::None);
    engine.migration().unwrap().versions.into_iter().map(|it| it.text).collect()
}

#[test]
fn a_migration_adds_beside_the_old_and_then_reserves_it() {
    let cases = [
        (
            "float price = 1;",
            "double price = 1;",
            Encoding::Binary,
            "double price_v2 = 2; float price = 1;",
            "double price_v2 = 2; reserved 1;",
        ),
        (
            "string id = 1;",
            "string id = 2;",
            Encoding::Binary,
            "string id_v2 = 2; string id = 1;",
            "string id_v2 = 2; reserved 1;",
        ),
        (
            "string driver = 1;",
            "string pilot = 1;",
            Encoding::Json,
            "string pilot = 2; string driver = 1;",
            "string pilot = 2; reserved 1;",
        ),
    ];
    for (old, new, encoding, expand, contract) in cases {
        assert_eq!(migrated(old, new, encoding), [order(expand), order(contract)]);
    }
    assert_eq!(migrated("string a = 1; string b = 2;", "string a = 2; string b = 1;", Encoding::Binary).len(), 2);
}

#[test]
fn two_variations_in_a_row_reuse_a_number() {
    let vary = |text: &str, title: &str| {
        let history = History::new(&[text]);
        history
            .format
            .variations(history.side(0), &history.settings)
            .into_iter()
            .find(|it| it.title == title)
            .unwrap()
            .text
    };
    let first = order("string id = 1; string coupon = 2;");
    let second = vary(&first, "remove `coupon`");
    let third = vary(&second, "add the number `priority`");
    let modes = engine([first, second, third].map(Version::new).into(), |_| {}).report().modes;
    assert_eq!((modes[&Mode::Backward], modes[&Mode::BackwardTransitive]), (Some(true), Some(false)));
}

#[test]
fn renumbered_enum_values_move_to_a_second_enum() {
    let text = |values: &str| format!("enum State {{ {values} }} State state = 1;");
    let (old, new) = (text("STATE_NEW = 0; PAID = 1; VOID = 2;"), text("STATE_NEW = 0; PAID = 2; VOID = 1;"));
    let successor = "enum StateV2 { STATE_V2_NEW = 0; STATE_V2_PAID = 2; STATE_V2_VOID = 1; } StateV2 state_v2 = 2;";
    assert_eq!(
        migrated(&old, &new, Encoding::Binary),
        [
            order(&format!("enum State {{ STATE_NEW = 0; PAID = 1; VOID = 2; }} {successor} State state = 1;")),
            order(&format!("{successor} reserved 1;"))
        ]
    );
}

#[test]
fn a_second_enum_reaches_maps_and_defaults() {
    let text = |values| {
        proto2(&format!(
            "enum E {{ A = 0; {values} }} message Order {{ optional E e = 1 [default = B]; map<string, E> all = 2; }}"
        ))
    };
    let versions = ["B = 1; C = 2;", "B = 2; C = 1;"].map(|it| Version::new(text(it)));
    for version in engine(versions.into(), |_| {}).migration().unwrap().versions {
        crate::oracle::compile(&version.text);
        assert!(
            version.text.contains("EV2 e_v2 = 3 [default = E_V2_B]")
                && version.text.contains("map<string, EV2> all_v2")
        );
    }
}

fn with_money(body: &str) -> Version {
    let main = proto3("import 'money.proto'; message Order { Money net = 1; Money tax = 2; }");
    with_files(&main, &[("money.proto", &proto3(body))])
}

#[test]
fn a_migration_edits_an_import_and_lists_every_path() {
    let versions = ["float", "double"].map(|kind| with_money(&format!("message Money {{ {kind} units = 1; }}")));
    let [expand, contract] = &engine(versions.to_vec(), |_| {}).migration().unwrap().versions[..] else { panic!() };
    assert_eq!(expand.text, versions[1].text);
    assert_eq!(expand.files["money.proto"], proto3("message Money { double units_v2 = 2; float units = 1; }"));
    assert_eq!(contract.files["money.proto"], proto3("message Money { double units_v2 = 2; reserved 1; }"));
    assert_eq!(expand.renamed.keys().collect::<Vec<_>>(), ["net.units", "tax.units"]);
}

#[test]
fn a_new_meaning_gets_a_new_field() {
    let history = History::new(&[order("int64 total = 1;"), order("int64 total = 1;")]);
    let drafts = history.ask(|format, pair| format.migrations(pair, &[("total".into(), "total".into())]));
    assert_eq!(drafts[0].expand[&0], order("int64 total_v2 = 2; int64 total = 1;"));
}

#[test]
fn a_fix_in_an_import_brings_its_type_back_there() {
    let old = with_money("message Money { Rate rate = 1; } message Rate { int32 n = 1; }");
    let engine = engine(vec![old, with_money("message Money { bytes rate = 1; }")], |_| {});
    let finding = engine.pair(1, 0).findings.into_iter().find(|it| it.path == "net.rate").unwrap();
    let fixes = engine.fixes(1, 0, &finding.rule, &finding.path);
    let edit = fixes.iter().flat_map(|it| &it.edits).find(|it| it.version == 1).unwrap();
    assert_eq!(edit.file.as_deref(), Some("money.proto"));
    assert!(
        edit.text.contains("Rate rate = 1;") && edit.text.contains("message Rate { int32 n = 1; }"),
        "{}",
        edit.text
    );
}

#[test]
fn renaming_a_message_back_edits_every_file_that_names_it() {
    let version = |name| {
        let main = proto3(&format!(
            "import 'money.proto'; message Order {{ {name} net = 1; }} service S {{ rpc Get(Order) returns ({name}); }}"
        ));
        with_files(&main, &[("money.proto", &proto3(&format!("message {name} {{ int64 units = 1; }}")))])
    };
    let fixes = engine(vec![version("Money"), version("Amount")], |_| {}).fixes(1, 0, "protobuf/type-refused", "net");
    let fix = fixes.iter().find(|it| it.edits.len() == 2 && it.edits[0].version == 1).unwrap();
    assert_eq!(
        [&fix.edits[0].text, &fix.edits[1].text],
        [&version("Money").text, &version("Money").files["money.proto"]]
    );
}
