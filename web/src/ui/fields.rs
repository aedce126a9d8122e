//! Labelled form fields. Each shows the value that it is given, and reports what the user makes of it.

use leptos::prelude::*;
use web_sys::{HtmlInputElement, HtmlSelectElement};

use super::Sentence;

#[component]
pub fn Select<T>(
    #[prop(into)] label: Signal<String>,
    /// Each value with its name.
    #[prop(into)]
    options: Signal<Vec<(T, String)>>,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] on_change: Callback<T>,
    /// Leaves the label to screen readers.
    #[prop(optional)]
    hide_label: bool,
    /// Looks like text until it is pointed at.
    #[prop(optional)]
    quiet: bool,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let choices = Memo::new(move |_| {
        let value = value.get();
        options.get().into_iter().map(|(option, name)| (name, option == value)).collect::<Vec<_>>()
    });
    let pick = Callback::new(move |index: usize| {
        if let Some((value, _)) = options.get_untracked().into_iter().nth(index) {
            on_change.run(value);
        }
    });
    view! { <SelectByPosition label choices pick hide_label quiet /> }
}

#[component]
fn SelectByPosition(
    label: Signal<String>,
    /// Each option's name, and whether it is the chosen one.
    choices: Memo<Vec<(String, bool)>>,
    pick: Callback<usize>,
    hide_label: bool,
    quiet: bool,
) -> impl IntoView {
    let options = move || {
        let option = |(name, chosen)| view! { <option prop:selected=chosen>{name}</option> };
        choices.get().into_iter().map(option).collect_view()
    };
    let change = move |event| {
        let select = event_target::<HtmlSelectElement>(&event);
        pick.run(select.selected_index() as usize);
        // The owner may have kept its value.
        let chosen = choices.try_get_untracked().and_then(|it| it.iter().position(|choice| choice.1));
        select.set_selected_index(chosen.unwrap_or_default() as i32);
    };
    view! {
        <label class="field">
            {(!hide_label).then(|| view! { <span>{label}</span> })}
            <select class:quiet=quiet aria-label=label on:change=change>{options}</select>
        </label>
    }
}

#[component]
pub fn Checkbox(
    /// Backticks mark code.
    #[prop(into)]
    label: Signal<String>,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=checked on:change=move |it| on_change.run(event_target_checked(&it)) />
            <span><Sentence text=label /></span>
        </label>
    }
}

/// One line of text.
#[component]
pub fn TextField(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] value: Signal<String>,
    /// Gets the trimmed text on Enter, or when the focus leaves.
    #[prop(into)]
    on_commit: Callback<String>,
    #[prop(optional, into)] placeholder: Signal<String>,
) -> impl IntoView {
    // Unrelated edits must not wipe what is being typed.
    let value = Memo::new(move |_| value.get());
    let commit = move |event| on_commit.run(event_target::<HtmlInputElement>(&event).value().trim().into());
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="text" spellcheck="false" placeholder=placeholder prop:value=value on:change=commit />
        </label>
    }
}

/// Several lines of code.
#[component]
pub fn TextArea(
    #[prop(into)] label: Signal<String>,
    /// Follows each keystroke.
    text: RwSignal<String>,
) -> impl IntoView {
    view! {
        <label class="field tall">
            <span>{label}</span>
            <textarea rows="6" spellcheck="false" prop:value=text on:input=move |it| text.set(event_target_value(&it)) />
        </label>
    }
}
