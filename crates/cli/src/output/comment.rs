//! Markdown for a pull request's comment. Every text goes through the engine's escaping, or into a code block.

use skew_engine::markdown as escaped;
use skew_model::{
    Fix, Status,
    text::{self, code},
};

use super::{LONG_LINK, link, table};
use crate::{
    answers,
    checked::{Checked, Exit},
    deploy_order, diff,
    entries::{self, Entry},
    notice::{self, Level},
    run::Run,
    screen::clean,
};

const WARNING_SIGN: &str = "⚠️";
const ENTRIES_SHOWN: usize = 8;
const LINES_SHOWN: usize = 30;
const NAMES_SHOWN: usize = 25;
const DIFF_LINES: usize = 16;
/// GitHub rejects a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;

pub fn comment(run: &Run, playground: Option<&str>) -> String {
    let entries = entries::of_run(run, false);
    let (harmless, mut notable): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.is_harmless());
    let rest = notable.split_off(ENTRIES_SHOWN.min(notable.len()));
    let names_subjects = run.subjects.len() > 1;
    let mut parts = vec![lead(run)];
    parts.extend(notable.iter().map(|entry| section(entry, names_subjects)));
    parts.push(folded(&rest, "more problem", names_subjects));
    parts.push(folded(&harmless, "other change", names_subjects));
    if names_subjects {
        parts.extend([order(run), subjects(run)]);
    }
    parts.push(links(run, playground));
    let mut page = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if page.len() + part.len() > COMMENT_BYTES {
            return page + "The rest is too long for a comment. Run `skew check` to see it.\n";
        }
        page = page + part + "\n";
    }
    page.trim_end().into()
}

/// Green is only for a change that is safe and a check that passes.
fn sign(status: Option<Status>, exit: Exit) -> &'static str {
    match status {
        _ if exit != Exit::Passed => "❌",
        None | Some(Status::Safe) => "✅",
        Some(_) => WARNING_SIGN,
    }
}

fn lead(run: &Run) -> String {
    let assessment = run.assessment();
    let label = match assessment.status {
        Status::Safe if run.exit() != Exit::Passed => "The check fails",
        _ if !run.has_change() => "No change",
        _ => assessment.label(),
    };
    let is_qualified = run.exit() == Exit::Passed && run.has_reservation();
    let sign = if is_qualified { WARNING_SIGN } else { sign(Some(assessment.status), run.exit()) };
    let mut text = format!("## {sign} Schemas: {label}\n\n{}\n\n", escaped(&assessment.summary));
    let noteworthy = run.noteworthy();
    if let [only] = noteworthy[..] {
        let assessment = &only.report.assessment;
        let statements =
            [("Registry", &assessment.registry), ("Readers", &assessment.readers), ("Order", &assessment.order)];
        let lines = statements.into_iter().filter_map(|(heading, it)| Some((heading, &it.as_ref()?.text)));
        let notes = assessment.libraries_differ.iter().chain(&assessment.caveats).map(|note| ("Note", note));
        let items: String = lines.chain(notes).filter(|_| only.is_touched()).map(|(it, line)| item(it, line)).collect();
        text += &items;
        text += if items.is_empty() { "" } else { "\n" };
    }
    let cause = run.subjects.first().filter(|_| run.subjects.len() == 1).and_then(Checked::other_failure);
    let cause = cause.map(|cause| format!(" It fails because {cause}.")).unwrap_or_default();
    let library = run.worst().and_then(|worst| worst.report.assessment.library.as_ref());
    text + &escaped(&format!("{}{cause} {}", run.summary(), library.map_or("", String::as_str))) + "\n"
}

fn item(heading: &str, sentence: &str) -> String {
    format!("- **{heading}:** {}\n", escaped(sentence))
}

fn section(entry: &Entry, names_subjects: bool) -> String {
    let mut text = format!("### {}: {}\n\n", text::capitalized(entry.label), escaped(entry.title));
    if let Some(consequence) = entry.consequence {
        text += &format!("{}\n\n", escaped(consequence));
    }
    if let Some(place) = entry.place() {
        let rule = entry.rule.filter(|&rule| rule != notice::INPUT).map(|rule| format!(" ({})", code(rule)));
        text += &item("Where", &(code(format!("{}:{}", place.file, place.line)) + &rule.unwrap_or_default()));
    }
    let is_open = entry.level != Level::Waived;
    text.extend(entry.example().filter(|_| is_open).map(|example| item("Example", &example)));
    for (heading, names) in entry.audience(names_subjects, NAMES_SHOWN) {
        text += &item(&text::capitalized(heading), &names);
    }
    text.extend(entry.waiver.map(|reason| item("Waiver", reason)));
    let Some(checked) = entry.checked.filter(|_| is_open) else { return text };
    text.extend(entry.question.map(|question| item("Question", question)));
    text.extend(entry.fixes(1).first().map(|first| fix(checked, first)));
    if let Some(first) = entry.answers.first() {
        text +=
            &format!("\n{}\n", escaped(&format!("To answer, add a line {}.", answers::destination(checked, first))));
        let lines =
            entry.answers.iter().filter_map(|it| Some([format!("# {}", it.label), answers::line(checked, it)?]));
        text += &fenced("toml", lines.flatten());
    }
    text
}

fn fix(checked: &Checked, fix: &Fix) -> String {
    let caution = fix.caution.as_deref().unwrap_or_default();
    let mut lines = Vec::new();
    for edit in &fix.edits {
        let (subject, file) = (&checked.subject, edit.file.as_deref());
        let changed = diff::lines(subject.text(edit.version, file).unwrap_or_default(), &edit.text, false);
        let start = changed.first().map_or(1, |line| line.number);
        lines.push(format!("@@ {}:{start} @@", subject.label(edit.version, file)));
        let more = changed.len().saturating_sub(DIFF_LINES);
        lines.extend(changed.into_iter().take(DIFF_LINES).map(|line| line.text));
        lines.extend((more > 0).then(|| format!("# and {}", text::count(more, "more line"))));
    }
    let sentence = escaped(&format!("{}. {} {caution}", fix.title, fix.effect));
    format!("\n**Fix:** {sentence}\n{}", if lines.is_empty() { String::new() } else { fenced("diff", lines) })
}

/// Each line starts with a sign or a key, so none can close the fence.
fn fenced(language: &str, lines: impl IntoIterator<Item = String>) -> String {
    format!("```{language}\n{}```\n", lines.into_iter().map(|line| format!("{}\n", clean(&line))).collect::<String>())
}

fn folded(entries: &[&Entry], noun: &str, names_subjects: bool) -> String {
    if entries.is_empty() {
        return String::new();
    }
    let lines = entries.iter().take(LINES_SHOWN).map(|entry| {
        let subjects = text::list(entry.reach.iter().map(|reach| code(reach.checked.subject.name())));
        let subjects = if names_subjects && !subjects.is_empty() { format!("({subjects})") } else { String::new() };
        let parts = [entry.title, entry.question.unwrap_or_default(), &subjects];
        item(
            &text::capitalized(entry.label),
            &parts.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "),
        )
    });
    let more = (entries.len() > LINES_SHOWN).then(|| format!("- And {} more.\n", entries.len() - LINES_SHOWN));
    let lines: String = lines.chain(more).collect();
    format!("<details><summary>{}</summary>\n\n{lines}\n</details>\n", text::count(entries.len(), noun))
}

fn order(run: &Run) -> String {
    let Some(order) = deploy_order::of(run) else { return String::new() };
    let steps = (1..).zip(&order.steps).map(|(number, step)| format!("{number}. {}\n", escaped(step)));
    let caveats = order.caveats.iter().map(|caveat| format!("\n{}\n", escaped(caveat)));
    format!("### Deploy order\n\n{}", steps.chain(caveats).collect::<String>())
}

/// One row for the subjects that fare alike.
fn subjects(run: &Run) -> String {
    let result = |checked: &Checked| {
        let label = checked.label();
        let sequel = match checked.other_failure() {
            Some(cause) => format!("; fails because {cause}"),
            None if checked.exit == Exit::Passed && checked.has_waiver() => "; waived".into(),
            None => String::new(),
        };
        format!("{} {label}{sequel}", sign(checked.status(), checked.exit))
    };
    let noteworthy = run.noteworthy();
    if noteworthy.len() < 2 {
        return String::new();
    }
    let rows = noteworthy.chunk_by(|a, b| result(a) == result(b)).map(|alike| {
        table::row([result(alike[0]), text::list(alike.iter().map(|checked| code(checked.subject.name())))])
    });
    format!("### Subjects\n\n{}{}", table::header(&["Result", "Subjects"]), rows.collect::<String>())
}

/// For the worst subject only, since a link holds the whole review.
fn links(run: &Run, playground: Option<&str>) -> String {
    let worst = run.worst().filter(|checked| checked.subject.engine().is_some());
    let Some((checked, playground)) = worst.zip(playground) else { return String::new() };
    let link = link(playground, checked.subject.tidied());
    if link.len() > LONG_LINK || link.contains(['<', '>', '\n']) {
        return String::new();
    }
    format!("[Open {} in the playground](<{link}>)\n", escaped(&code(checked.subject.name())))
}
