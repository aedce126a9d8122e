//! An entry's title, over its source lines.

use annotate_snippets::{self as annotate, Annotation, AnnotationKind, Group, Renderer, Snippet};
use skew_model::{ChangeClass, Location};

use crate::{
    entries::Entry,
    input::Subject,
    notice::{self, Level},
    screen::{Screen, clean},
};

/// A longer span is marked on its first line only.
const MOST_LINES: u32 = 5;

pub fn draw(screen: &mut Screen, entry: &Entry) {
    let is_breaking = entry.change.is_some_and(|change| change.class == ChangeClass::Breaking);
    let level = match entry.level {
        Level::Warning if !is_breaking => annotate::Level::WARNING,
        Level::Error | Level::Warning => annotate::Level::ERROR,
        Level::Note | Level::Waived => annotate::Level::NOTE,
    };
    let title = level.with_name(entry.label).primary_title(clean(entry.title));
    let mut group = Group::with_title(match entry.rule.filter(|&rule| rule != notice::INPUT) {
        Some(rule) => title.id(clean(rule)),
        None => title,
    });
    let source =
        entry.checked.zip(entry.at.as_ref()).and_then(|(it, (version, at))| snippet(&it.subject, *version, at));
    if let Some(source) = source {
        group = group.element(source);
    } else if let Some(place) = entry.place() {
        group = group.element(annotate::Origin::path(clean(&place.file).into_owned()).line(place.line as usize));
    }
    screen.rendered(&Renderer::styled().term_width(120).render(&[group]));
}

fn snippet(subject: &Subject, version: usize, at: &Location) -> Option<Snippet<'static, Annotation<'static>>> {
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
    let path = clean(&subject.label(version, file)).into_owned();
    let annotation = AnnotationKind::Primary.span(start..end.max(start));
    Some(Snippet::source(source).line_start(at.line as usize).path(path).annotation(annotation))
}
