//! Markdown for a pull request's comment. Every text goes through the engine's escaping.

use skew_engine::markdown as escaped;
use skew_model::{
    SubjectAudit, Tone,
    text::{self, code},
};

use super::{LONG_LINK, link};
use crate::{
    commands::Audit,
    notice::Notice,
    verdict::{Checked, Exit, Run},
};

const NOTICES_SHOWN: usize = 10;
/// GitHub refuses a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

fn row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    cells.into_iter().map(|cell| format!("| {} ", escaped(cell.as_ref()))).collect::<String>() + "|\n"
}

fn header(columns: &[&str]) -> String {
    row(columns) + &"|---".repeat(columns.len()) + "|\n"
}

pub fn markdown(run: &Run, playground: Option<&str>) -> String {
    let mut subjects: Vec<&Checked> = run.subjects.iter().collect();
    subjects.sort_by_key(|checked| (checked.status == Exit::Passed, checked.notices.is_empty()));
    let mut page = format!("## Schema check\n\n{}\n\n", escaped(&run.summary()));
    if !run.notices.is_empty() {
        page += &(run.notices.iter().map(item).collect::<String>() + "\n");
    }
    page += &header(&["Subject", "Mode", "Result", "Summary"]);
    let rows = subjects.iter().map(|checked| {
        let result = match checked.status {
            Exit::Passed => "✅ passed",
            Exit::Failed => "❌ failed",
            Exit::Unusable => "⚠️ not checked",
        };
        row([&code(checked.subject.name()), checked.report.mode.name(), result, &checked.summary()])
    });
    let noteworthy = subjects.iter().filter(|checked| !checked.notices.is_empty() || checked.has_news());
    for part in rows.chain(noteworthy.map(|checked| section(checked, playground))) {
        if page.len() + part.len() > COMMENT_BYTES {
            return page + "\nThe rest is too long for a comment. Run `skew check` to see it.\n";
        }
        page += &part;
    }
    page
}

fn section(checked: &Checked, playground: Option<&str>) -> String {
    let mut text = format!("\n### {}\n\n", escaped(&code(checked.subject.name())));
    text.extend(checked.notices.iter().take(NOTICES_SHOWN).map(item));
    if checked.notices.len() > NOTICES_SHOWN {
        text += &format!("- And {} more.\n", checked.notices.len() - NOTICES_SHOWN);
    }
    let newest = checked.report.transitions.last().filter(|_| checked.has_news());
    if let Some((engine, transition)) = checked.subject.engine().zip(newest) {
        let (names, changes) = (&checked.report.versions, engine.changes(transition.from, transition.to));
        let step = format!("{} to {}: {}", names[transition.from], names[transition.to], transition.advice);
        text = format!("{}\n\n{}\n", text.trim_end(), escaped(&step));
        if !changes.is_empty() {
            text += &format!("\n<details><summary>{}</summary>\n\n", text::count(changes.len(), "change"));
            text += &header(&["Change", "Class", "Effect"]);
            text.extend(changes.iter().map(|change| row([&change.message, change.class.word(), &change.effect])));
            text += "\n</details>\n";
        }
    }
    let link = playground.filter(|_| checked.subject.engine().is_some()).map(|it| link(it, checked.subject.tidied()));
    if let Some(link) = link.filter(|link| link.len() <= LONG_LINK && !link.contains(['<', '>', '\n'])) {
        text += &format!("\n[Open it in the playground](<{link}>)\n");
    }
    text
}

fn item(notice: &Notice) -> String {
    let place = notice.place.as_ref().map(|place| format!(" at {}", code(place))).unwrap_or_default();
    let sentence = escaped(&format!("{}{place}: {}", code(&notice.rule), notice.message));
    let details = notice.details().into_iter().map(|detail| format!("  - {}\n", escaped(&detail)));
    format!("- **{}** {sentence}\n", notice.level.word()) + &details.collect::<String>()
}

pub fn audit_markdown(audit: &Audit) -> String {
    let mut page = format!("## Registry audit\n\n{}\n\n", escaped(&audit.summary));
    page += &header(&SubjectAudit::COLUMNS);
    page.extend(audit.subjects.iter().map(|subject| row(subject.cells())));
    page += "\n";
    for subject in &audit.subjects {
        for flag in &subject.flags {
            let level = if flag.tone == Tone::Bad { "error" } else { "warning" };
            page += &format!("- **{level}** {}\n", escaped(&format!("{}: {}", code(&subject.subject), flag.message)));
        }
    }
    page.extend(audit.problems.iter().map(|problem| format!("- **warning** {}\n", escaped(&problem.message))));
    page
}
