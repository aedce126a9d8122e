//! Each kind of output, for one project with a pass, a failure and an error.

use quick_xml::{Reader, events::Event};

use crate::{sandbox::Sandbox, schemas::*};

fn project() -> Sandbox {
    let repo = Sandbox::repository();
    repo.write("api/fine/v1.avsc", order(&[ID])).write("api/fine/v2.avsc", order(&[ID, NOTE]));
    repo.write("api/a,b/v1.avsc", order(&[ID])).write("api/a,b/v2.avsc", order(&[ID, COUNT]));
    let subjects = [("fine", "fine/*"), ("\"<b>|100%\"", "a,b/*"), ("lost", "lost.avsc")];
    let tables: String = subjects.map(|(name, files)| format!("[subjects.{name}]\nversions = \"{files}\"\n")).concat();
    repo.write("api/skew.toml", format!("skew = 1\n{tables}"));
    repo
}

fn printed(kind: &str) -> String {
    project().skew_in("api", &format!("check --output {kind}")).exits(2).stdout
}

#[test]
fn human() {
    insta::assert_snapshot!(printed("human"));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(printed("markdown"));
}

#[test]
fn github_annotations_name_files_from_the_top_of_the_repository() {
    let annotations = printed("github");
    assert!(annotations.starts_with("::error file=api/a%2Cb/v2.avsc,line=6,"), "{annotations}");
    assert!(annotations.contains("title=<b>|100%25%3A avro/missing-default::"), "{annotations}");
    assert_eq!(annotations.lines().count(), 3, "{annotations}");
}

#[test]
fn junit_is_well_formed_and_counts_its_cases() {
    let xml = printed("junit");
    assert!(xml.contains(r#"tests="3" failures="1" errors="1""#), "{xml}");
    let (mut reader, mut elements) = (Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) => elements.push(String::from_utf8(element.name().0.to_vec()).unwrap()),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements.join(" "), "testsuites testsuite testcase failure testcase system-out testcase error");
}

#[test]
fn one_run_writes_other_kinds_to_files() {
    let repo = project();
    let ran = repo.skew_in("api", "check --color always --write junit=a.xml --write markdown=a.md --write human=a.txt");
    ran.exits(2).says("\u{1b}[");
    assert_eq!(
        ["a.xml", "a.md", "a.txt"].map(|file| repo.read(&format!("api/{file}"))),
        ["junit", "markdown", "human"].map(printed)
    );
    repo.skew_in("api", "check --write pdf=a.pdf").exits(2).says("junit=skew.xml");
    repo.skew_in("api", "check --write json=none/a.json").exits(2).says("Cannot write");
}
