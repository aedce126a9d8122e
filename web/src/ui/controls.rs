//! Buttons and form fields. Each shows the value that it is given: put it in a [`live`](super::live) to follow one.

use leptos::prelude::*;

use super::{Part, all, span};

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
        labelled("check", all![control.into_any(), span("", super::sentence(label))])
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
