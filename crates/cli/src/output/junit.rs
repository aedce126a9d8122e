//! JUnit XML, with one test case for each subject.

use std::io;

use anyhow::Result;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::{
    notice::{Level, Notice},
    verdict::{Exit, Run},
};

struct Case<'a> {
    name: String,
    status: Exit,
    summary: String,
    notices: &'a [Notice],
}

pub fn junit(run: &Run) -> Result<String> {
    let subjects = run.subjects.iter();
    let mut cases: Vec<Case> = subjects
        .map(|it| Case { name: it.subject.name(), status: it.status, summary: it.summary(), notices: &it.notices })
        .collect();
    if let Some(first) = run.notices.iter().min_by_key(|notice| notice.level) {
        let status = Exit::passed_if(first.level != Level::Error);
        cases.push(Case { name: "skew.toml".into(), status, summary: first.message.clone(), notices: &run.notices });
    }
    let count = |status| cases.iter().filter(|case| case.status == status).count().to_string();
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
    let paragraphs = case.notices.iter().map(|notice| {
        let place = notice.place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default();
        format!("{place}{}[{}]: {}", notice.level.word(), notice.rule, notice.paragraph())
    });
    let details = paragraphs.collect::<Vec<_>>().join("\n\n");
    let element = xml.create_element("testcase").with_attributes([("classname", "skew"), ("name", &case.name)]);
    element.write_inner_content(|xml| {
        let outcome = match case.status {
            Exit::Passed => xml.create_element("system-out"),
            Exit::Failed => xml.create_element("failure").with_attribute(("message", &*case.summary)),
            Exit::Unusable => xml.create_element("error").with_attribute(("message", &*case.summary)),
        };
        outcome.write_text_content(BytesText::new(&details)).map(drop)
    })?;
    Ok(())
}
