//! Keeps the table in `docs/clients.md` equal to the behaviours. `INSTA_UPDATE=always cargo test` rewrites it.

use std::{collections::BTreeSet, env, fs};

use skew_model::{Client, FormatId};

use super::*;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/clients.md");

type Row = (&'static str, fn(&Library) -> &'static str);

const ROWS: [Row; 13] = [
    ("A type in another namespace", |it| if it.names == Names::Full { "fails" } else { "reads" }),
    ("A renamed type with no alias", |it| if it.names == Names::Ignored { "reads" } else { "fails" }),
    ("Aliases", |it| match it.aliases {
        AliasUse::Rewrites => "rename the writer's whole schema",
        AliasUse::OneField => "work; one field gets each value",
        AliasUse::EveryField => "work",
        AliasUse::Ignores => "ignored",
    }),
    ("The branch of a union", |it| match it.branch {
        BranchChoice::Closest => "the closest type",
        BranchChoice::FirstMatch => "the first type that matches",
        BranchChoice::FirstFit => "the first that the value fits",
    }),
    ("A union read as a plain type", |it| if it.reads_union_as_plain_type { "reads" } else { "fails" }),
    ("An `error` read as a `record`", |it| if it.reads_error_as_record { "reads" } else { "fails" }),
    ("Items promoted or made optional", |it| if it.items == Items::SameKind { "fails" } else { "reads" }),
    ("Bytes read as a string", |it| match it.text {
        Text::ReplacesInvalid => "replaces what isn't UTF-8",
        Text::RejectsInvalid => "fails unless UTF-8",
        Text::NotConverted => "fails, both ways",
    }),
    ("A whole number read as a float", |it| match it.reals {
        Reals::AsDeclared => "rounds to a float",
        Reals::AlwaysDouble => "rounds to a double",
        Reals::StayWhole => "stays exact",
    }),
    ("An enum's default", |it| if it.uses_enum_default { "works" } else { "ignored" }),
    ("Logical types", |it| match it.logical_types {
        LogicalTypes::Readers => "the reader's applies",
        LogicalTypes::Writers(_) => "the writer's applies",
        LogicalTypes::MustAgree => "fails if they differ",
    }),
    ("A long beyond 2^53", |it| if it.has_only_doubles { "fails; wrong below -2^52" } else { "reads" }),
    ("A mismatch that a message doesn't reach", |it| match (it.checks_up_front, it.items) {
        (true, _) => "fails",
        (false, Items::Resolved) => "reads",
        (false, _) => "fails for an empty collection",
    }),
];

/// What is listed for a library, with what the table says of each list.
fn reactions(library: &Library) -> Vec<(&'static [Quirk], &'static str)> {
    let mut lists = vec![(library.rejects, "rejects the schema")];
    if let DefaultUse::OnDemand { fails_on, misreads } = library.defaults {
        lists.extend([(fails_on, "fails when it is used"), (misreads, "wrong value")]);
    }
    lists
}

fn reaction(library: &Library, quirk: Quirk) -> &'static str {
    let is_about_default = quirk >= Quirk::InvalidDefault;
    let usual = if library.defaults == DefaultUse::Java && is_about_default { "[see Avro](avro.md)" } else { "works" };
    reactions(library).iter().find(|(quirks, _)| quirks.contains(&quirk)).map_or(usual, |(_, words)| words)
}

fn table() -> String {
    let line =
        |head: &str, cell: &dyn Fn(&Library) -> String| format!("| {head} | {} |\n", LIBRARIES.map(cell).join(" | "));
    let mut table = line("", &|it| format!("`{}`", it.client)) + &line("---", &|_| "---".into());
    table += &line("Decoder", &|it| it.decoder.into());
    ROWS.iter().for_each(|(head, cell)| table += &line(head, &|it| cell(it).into()));
    let quirks: BTreeSet<Quirk> = LIBRARIES.into_iter().flat_map(reactions).flat_map(|it| it.0).copied().collect();
    for quirk in quirks {
        table += &line(&format!("A{}", &quirk.phrase()[1..]), &|it| reaction(it, quirk).into());
    }
    table
}

#[test]
fn the_manual_has_the_current_table() {
    const START: &str = "<!-- Generated from crates/avro/src/clients/table.rs -->\n";
    let page = fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_once(START).unwrap();
    let current = format!("{before}{START}{}{}", table(), &rest[rest.find("<!-- End -->").unwrap()..]);
    if env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
        return fs::write(PAGE, current).unwrap();
    }
    assert_eq!(page, current, "run the tests with INSTA_UPDATE=always");
}

#[test]
fn every_avro_client_has_a_row() {
    assert!(Client::of(FormatId::Avro).eq(LIBRARIES.map(|library| library.client)));
}
