//! Markdown tables, and the audit as one.

use skew_engine::markdown as escaped;
use skew_model::{SubjectAudit, Tone, text::code};

use crate::commands::Audit;

pub fn row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    cells.into_iter().map(|cell| format!("| {} ", escaped(cell.as_ref()))).collect::<String>() + "|\n"
}

pub fn header(columns: &[&str]) -> String {
    row(columns) + &"|---".repeat(columns.len()) + "|\n"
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
