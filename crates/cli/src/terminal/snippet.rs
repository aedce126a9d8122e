//! A notice on its source lines.

use annotate_snippets::{self as annotate, Annotation, AnnotationKind, Group, Renderer, Snippet};
use skew_model::Location;

use crate::{
    input::Subject,
    notice::{Level, Notice},
    screen::{Screen, clean},
};

/// A longer span is marked on its first line only.
const MOST_LINES: u32 = 5;

pub fn notice(screen: &mut Screen, subject: Option<&Subject>, notice: &Notice) {
    let level = match notice.level {
        Level::Error => annotate::Level::ERROR,
        Level::Warning => annotate::Level::WARNING,
        Level::Note | Level::Waived => annotate::Level::NOTE.with_name(notice.level.word()),
    };
    let title = level.primary_title(clean(&notice.message));
    let mut group = Group::with_title(if notice.rule == "skew/input" { title } else { title.id(clean(&notice.rule)) });

    let mut places = Vec::from_iter(notice.at.as_ref().map(|(version, at)| (*version, at, None)));
    if let Some(finding) = &notice.finding {
        places.extend(finding.reader_at.as_ref().map(|at| (finding.reader, at, Some("reader"))));
        places.extend(finding.writer_at.as_ref().map(|at| (finding.writer, at, Some("writer"))));
    }
    let snippets: Vec<_> =
        places.iter().filter_map(|&(version, at, role)| snippet(subject?, version, at, role)).collect();
    if let Some(place) = notice.place.as_ref().filter(|_| snippets.is_empty()) {
        group = group.element(annotate::Origin::path(clean(&place.file)).line(place.line as usize));
    }
    screen.rendered(&Renderer::styled().term_width(120).render(&[group.elements(snippets)]));
}

fn snippet(
    subject: &Subject,
    version: usize,
    at: &Location,
    role: Option<&str>,
) -> Option<Snippet<'static, Annotation<'static>>> {
    let file = at.file.as_deref();
    let spanned = at.end_line.saturating_sub(at.line) + 1;
    let is_whole = spanned <= MOST_LINES;
    let lines = subject.text(version, file)?.split('\n').skip((at.line as usize).checked_sub(1)?);
    let lines: Vec<_> = lines.take(if is_whole { spanned as usize } else { 1 }).map(clean).collect();
    let offset = |line: &str, column: u32| {
        line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |it| it.0)
    };
    let (first, last, source) = (lines.first()?, lines.last()?, lines.join("\n"));
    let start = offset(first, at.column);
    let end = if is_whole { source.len() - last.len() + offset(last, at.end_column) } else { source.len() };
    let label = role.map(|role| clean(&format!("the {role}, {}", subject.review.name_of(version))).into_owned());
    let path = clean(&subject.label(version, file)).into_owned();
    let annotation = AnnotationKind::Primary.span(start..end.max(start)).label(label);
    Some(Snippet::source(source).line_start(at.line as usize).path(path).annotation(annotation))
}
