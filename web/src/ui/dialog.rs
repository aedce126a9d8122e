use leptos::{html, prelude::*};

use super::{all, button, div, effect, heading, when};

/// A modal dialog. Its content is made each time that it opens.
#[component]
pub fn Dialog(
    title: &'static str,
    /// Turns false when the user closes it.
    open: RwSignal<bool>,
    /// `wide` for tables.
    #[prop(optional)]
    class: &'static str,
    children: ChildrenFn,
) -> AnyView {
    let element = NodeRef::<html::Dialog>::new();
    effect(move || match element.get() {
        Some(dialog) if open.get() => drop(dialog.show_modal()),
        Some(dialog) => dialog.close(),
        None => {}
    });
    let content = all![
        div("dialog-head", all![heading("", title), button("✕", move || open.set(false)).class("icon").named("Close")]),
        when(move || open.get(), move || div("stack", children())),
    ];
    // The event comes late, and by then the dialog may have been opened again.
    let closed = move |_: web_sys::Event| {
        if element.try_get_untracked().flatten().is_some_and(|it| !it.open()) {
            open.set(false);
        }
    };
    view! { <dialog node_ref=element class=class aria-label=title on:close=closed>{content}</dialog> }.into_any()
}
