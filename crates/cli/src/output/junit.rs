//! JUnit XML, with one test case for each subject.

use std::io;

use anyhow::Result;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::{
    checked::Exit,
    entries::{self, Entry},
    notice::Level,
    run::Run,
    screen::clean,
};

const ENTRIES_SHOWN: usize = 50;
const FIXES_SHOWN: usize = 3;

struct Case<'a> {
    name: String,
    exit: Exit,
    summary: String,
    entries: Vec<Entry<'a>>,
}

pub fn junit(run: &Run) -> Result<String> {
    let subjects = run.subjects.iter().map(|checked| {
        let cause = checked.other_failure().map(|cause| format!(" The check fails because {cause}."));
        let summary = checked.summary() + &cause.unwrap_or_default();
        Case { name: checked.subject.name(), exit: checked.exit, summary, entries: entries::of_subject(checked, false) }
    });
    let mut cases: Vec<Case> = subjects.collect();
    if let Some(first) = run.notices.iter().min_by_key(|notice| notice.level) {
        let entries = run.notices.iter().map(|notice| Entry::of_notice(None, notice)).collect();
        let exit = Exit::passed_if(first.level != Level::Error);
        cases.push(Case { name: "skew.toml".into(), exit, summary: first.message.clone(), entries });
    }
    let count = |exit| cases.iter().filter(|case| case.exit == exit).count().to_string();
    let (tests, failures, errors) = (cases.len().to_string(), count(Exit::Failed), count(Exit::Unusable));
    let totals = [("name", "skew"), ("tests", &tests), ("failures", &failures), ("errors", &errors)];

    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case))).map(drop)
    })?;
    Ok(String::from_utf8(xml.into_inner())?)
}

fn write_case(xml: &mut Writer<Vec<u8>>, case: &Case) -> io::Result<()> {
    let paragraphs = case.entries.iter().take(ENTRIES_SHOWN).enumerate().map(|(index, entry)| {
        let rule = entry.rule.map(|rule| format!("[{rule}]")).unwrap_or_default();
        let place = entry.place().map(|place| format!(" at {}", clean(&place.to_string()))).unwrap_or_default();
        format!("{}{rule}{place}: {}", entry.label, super::paragraph(entry, index < FIXES_SHOWN))
    });
    let more =
        (case.entries.len() > ENTRIES_SHOWN).then(|| format!("And {} more.", case.entries.len() - ENTRIES_SHOWN));
    let (name, summary) = (clean(&case.name), clean(&case.summary));
    let details = [summary.to_string()].into_iter().chain(paragraphs).chain(more).collect::<Vec<_>>().join("\n\n");
    let element = xml.create_element("testcase").with_attributes([("classname", "skew"), ("name", &name)]);
    element.write_inner_content(|xml| {
        let outcome = match case.exit {
            Exit::Passed => xml.create_element("system-out"),
            Exit::Failed => xml.create_element("failure").with_attribute(("message", &*summary)),
            Exit::Unusable => xml.create_element("error").with_attribute(("message", &*summary)),
        };
        outcome.write_text_content(BytesText::new(&details)).map(drop)
    })?;
    Ok(())
}
