//! What `review` and `opening` still use of the earlier page. It goes when they have become components.
#![allow(dead_code)]

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use skew_model::protocol::Request;

use crate::state::State;

use skew_model::{
    Tone, Wire,
    text::{Segment, segments},
};

/// Joins views, and options of views, into one.
macro_rules! all {
    ($($view:expr),* $(,)?) => { vec![$($crate::legacy::Part::into_part($view)),*].into_any() };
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

type Receive<T> = Box<dyn Fn(T)>;

pub struct Button {
    content: AnyView,
    click: Box<dyn Fn()>,
    class: &'static str,
    name: Option<String>,
    hint: Option<String>,
    pressed: Option<bool>,
    expanded: Option<bool>,
    disabled: bool,
    skipped: bool,
}

pub fn button(content: impl Part, click: impl Fn() + 'static) -> Button {
    Button::new(content.into_part(), Box::new(click))
}

impl Button {
    fn new(content: AnyView, click: Box<dyn Fn()>) -> Self {
        let (name, hint, pressed, expanded) = (None, None, None, None);
        Button { content, click, class: "button", name, hint, pressed, expanded, disabled: false, skipped: false }
    }

    /// Replaces the class `button`. The stylesheet has `button primary`, `button small`, `link` and `chip`.
    pub fn class(self, class: &'static str) -> Self {
        Button { class, ..self }
    }

    /// The name of a button whose content does not say what it does.
    pub fn named(self, name: impl Into<String>) -> Self {
        let name = Some(name.into());
        Button { hint: name.clone(), name, ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Button { hint: Some(hint.into()), ..self }
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Button { pressed: Some(pressed), ..self }
    }

    pub fn expanded(self, expanded: bool) -> Self {
        Button { expanded: Some(expanded), ..self }
    }

    /// It does nothing, but keeps the keyboard's focus.
    pub fn disabled(self, disabled: bool) -> Self {
        Button { disabled, ..self }
    }

    /// Left out of the tab order, in a group that the arrow keys move through.
    pub fn skipped(self, skipped: bool) -> Self {
        Button { skipped, ..self }
    }
}

impl Part for Button {
    fn into_part(self) -> AnyView {
        let Button { content, click, class, name, hint, pressed, expanded, disabled, skipped } = self;
        let word = |flag: bool| if flag { "true" } else { "false" };
        view! {
            <button
                type="button"
                class=class
                title=hint
                aria-label=name
                aria-pressed=pressed.map(word)
                aria-expanded=expanded.map(word)
                aria-disabled=disabled.then_some("true")
                tabindex=skipped.then_some("-1")
                on:click=move |_| if !disabled { click() }
            >
                {content}
            </button>
        }
        .into_any()
    }
}

fn labelled(class: &'static str, content: AnyView) -> AnyView {
    view! { <label class=class>{content}</label> }.into_any()
}

/// A choice among `options`, by position.
pub fn select(label: &str, options: Vec<String>, chosen: usize, pick: impl Fn(usize) + 'static) -> AnyView {
    fn erased(label: &str, options: Vec<String>, chosen: usize, pick: Receive<usize>) -> AnyView {
        let option = |(index, text)| view! { <option prop:selected={index == chosen}>{text}</option> }.into_any();
        let options = options.into_iter().enumerate().map(option).collect::<Vec<_>>().into_any();
        let change = move |event| pick(event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize);
        let control = view! { <select aria-label=label.to_owned() on:change=change>{options}</select> };
        labelled("field", all![span("", label), control.into_any()])
    }
    erased(label, options, chosen, Box::new(pick))
}

pub fn checkbox(label: &str, checked: bool, toggle: impl Fn(bool) + 'static) -> AnyView {
    fn erased(label: &str, checked: bool, toggle: Receive<bool>) -> AnyView {
        let change = move |event| toggle(event_target_checked(&event));
        let control = view! { <input type="checkbox" prop:checked=checked on:change=change /> };
        labelled("check", all![control.into_any(), span("", sentence(label))])
    }
    erased(label, checked, Box::new(toggle))
}

/// One line of text, given to `commit` on Enter or on leaving the field.
pub fn text_field(label: &str, value: String, commit: impl Fn(String) + 'static) -> AnyView {
    fn erased(label: &str, value: String, commit: Receive<String>) -> AnyView {
        let change = move |event| commit(event_target_value(&event).trim().into());
        let control = view! { <input type="text" spellcheck="false" prop:value=value on:change=change /> };
        labelled("field", all![span("", label), control.into_any()])
    }
    erased(label, value, Box::new(commit))
}

/// Several lines of code, kept in `text` at each keystroke.
pub fn text_area(label: &str, text: RwSignal<String>) -> AnyView {
    let input = move |event| text.set(event_target_value(&event));
    let control = view! { <textarea rows="6" spellcheck="false" prop:value=text on:input=input /> };
    labelled("field tall", all![span("", label), control.into_any()])
}

#[derive(Clone, Copy)]
pub struct Pager(crate::ui::Pager);

impl Pager {
    pub fn new(first: usize) -> Self {
        Pager(crate::ui::Pager::new(first))
    }

    pub fn shown(self) -> usize {
        self.0.shown()
    }

    pub fn more(self, total: usize) -> AnyView {
        view! { <crate::ui::ShowMore pager=self.0 total /> }.into_any()
    }
}

impl State {
    pub fn ask_then<T: DeserializeOwned + 'static>(
        self,
        request: Request,
        then: impl FnOnce(Result<T, String>) + 'static,
    ) {
        let reply = self.ask(request);
        self.spawn(async move { then(reply.await) });
    }
}
