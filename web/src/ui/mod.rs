//! The pieces that every panel is built from. Each takes and gives erased types, so it is compiled once.

mod controls;
mod dialog;
mod pager;

pub use controls::{button, checkbox, select, text_area, text_field};
pub use dialog::Dialog;
use leptos::prelude::*;
pub use pager::Pager;
use skew_model::{
    Tone, Wire,
    text::{Segment, segments},
};

/// Joins views, and options of views, into one.
macro_rules! all {
    ($($view:expr),* $(,)?) => { vec![$($crate::ui::Part::into_part($view)),*].into_any() };
}
pub(crate) use all;

pub trait Part {
    fn into_part(self) -> AnyView;
}

impl Part for AnyView {
    fn into_part(self) -> AnyView {
        self
    }
}

impl Part for Vec<AnyView> {
    fn into_part(self) -> AnyView {
        self.into_any()
    }
}

impl Part for String {
    fn into_part(self) -> AnyView {
        self.into_any()
    }
}

impl Part for &str {
    fn into_part(self) -> AnyView {
        self.to_owned().into_any()
    }
}

impl<T: Part> Part for Option<T> {
    fn into_part(self) -> AnyView {
        self.map_or_else(|| ().into_any(), T::into_part)
    }
}

/// A region that is patched in place when a signal that `render` reads changes. A `live` inside it is made afresh
/// each time, and loses the keyboard's focus, so keep them side by side.
pub fn live<T: Part>(render: impl Fn() -> T + Send + 'static) -> AnyView {
    let erased: Box<dyn FnMut() -> AnyView + Send> = Box::new(move || render().into_part());
    erased.into_any()
}

/// A region that is made when `shown` turns true, and kept until it turns false.
pub fn when<T: Part>(
    shown: impl Fn() -> bool + Send + Sync + 'static,
    make: impl Fn() -> T + Send + 'static,
) -> AnyView {
    let shown = memo(Box::new(move || shown().into()));
    live(move || (shown.get() == 1).then(|| untrack(&make)))
}

pub fn memo(compute: Box<dyn Fn() -> usize + Send + Sync>) -> Memo<usize> {
    Memo::new(move |_| compute())
}

pub fn effect(run: impl FnMut() + 'static) {
    let erased: Box<dyn FnMut()> = Box::new(run);
    Effect::new(erased);
}

/// Declares a function that wraps its content in one element with a class.
macro_rules! elements {
    ($($name:ident: $tag:ident),+) => {$(
        pub fn $name(class: &'static str, content: impl Part) -> AnyView {
            fn erased(class: &'static str, content: AnyView) -> AnyView {
                leptos::html::$tag().class((!class.is_empty()).then_some(class)).child(content).into_any()
            }
            erased(class, content.into_part())
        }
    )+};
}

elements!(div: div, span: span, para: p, code: code, list: ul, item: li, heading: h2, subheading: h3, cell: td, row: tr);

/// A titled panel. `class` names it for the stylesheet.
pub fn card(class: &'static str, title: impl Part, content: impl Part) -> AnyView {
    let (class, content) = (format!("card {class}"), all![heading("", title), content]);
    view! { <section class=class>{content}</section> }.into_any()
}

/// Fades `content` while it describes older text.
pub fn fading(is_current: impl Fn() -> bool + Send + 'static, content: impl Part) -> AnyView {
    let busy: Box<dyn FnMut() -> &'static str + Send> = Box::new(move || if is_current() { "false" } else { "true" });
    fn erased(busy: Box<dyn FnMut() -> &'static str + Send>, content: AnyView) -> AnyView {
        view! { <div class="stack" aria-busy=busy>{content}</div> }.into_any()
    }
    erased(busy, content.into_part())
}

/// Content that is a click away.
pub fn disclosure(summary: impl Part, content: impl Part) -> AnyView {
    let (summary, content) = (summary.into_part(), div("stack", content));
    view! { <details><summary>{summary}</summary>{content}</details> }.into_any()
}

/// A region that may scroll, and so can be reached by keyboard.
pub fn scroller(class: &'static str, label: &str, content: AnyView) -> AnyView {
    view! { <div class=class role="group" tabindex="0" aria-label=label.to_owned()>{content}</div> }.into_any()
}

pub fn table(label: &str, columns: &[&str], rows: Vec<AnyView>) -> AnyView {
    let head = columns.iter().map(|&name| view! { <th scope="col">{name.to_owned()}</th> }.into_any());
    let (head, rows) = (row("", head.collect::<Vec<_>>()), rows.into_any());
    scroller(
        "scroller",
        label,
        view! { <table class="table"><thead>{head}</thead><tbody>{rows}</tbody></table> }.into_any(),
    )
}

/// One of the engine's sentences, with what stands between backticks as code.
pub fn sentence(text: &str) -> AnyView {
    let parts = segments(text).map(|segment| match segment {
        Segment::Plain(text) => text.into_part(),
        Segment::Code(text) => code("", text),
    });
    parts.collect::<Vec<_>>().into_any()
}

/// A sentence as a paragraph, or nothing for an empty one.
pub fn prose(class: &'static str, text: &str) -> AnyView {
    (!text.is_empty()).then(|| para(class, sentence(text))).into_part()
}

/// A sign that stands for `meaning`, which is what screen readers get.
pub fn sign(class: &'static str, glyph: &'static str, meaning: &str) -> AnyView {
    all![view! { <span class=class aria-hidden="true">{glyph}</span> }.into_any(), span("unseen", meaning)]
}

/// The class and the sign of a registry's answer.
pub fn verdict_look(accepted: Option<bool>) -> (&'static str, &'static str) {
    match accepted {
        Some(true) => ("good", "✓"),
        Some(false) => ("bad", "✕"),
        None => ("muted", "–"),
    }
}

/// The class and the sign of a wire answer.
pub fn wire_look(wire: Wire) -> (&'static str, &'static str) {
    match wire {
        Wire::Safe => ("good", "✓"),
        Wire::Lossy => ("warning", "≈"),
        Wire::Unknown => ("warning", "?"),
        Wire::Misreads => ("bad", "≠"),
        Wire::Fails => ("bad", "✕"),
    }
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

/// A small rounded label. `tone` is `good`, `warning`, `bad` or `muted`.
pub fn chip(tone: &str, text: impl Into<String>) -> AnyView {
    view! { <span class=format!("chip {tone}")>{text.into()}</span> }.into_any()
}

pub fn wire_chip(wire: Wire) -> AnyView {
    let (tone, glyph) = wire_look(wire);
    chip(tone, format!("{glyph} {}", wire.word()))
}
