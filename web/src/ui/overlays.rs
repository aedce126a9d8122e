//! What opens over the page.

use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::aria;

/// The least space between a popover and the window's edge, and between it and what opened it.
const MARGIN: f64 = 6.0;

/// A modal dialog. Its content is made each time that it opens.
#[component]
pub fn Dialog(
    #[prop(into)] title: Signal<String>,
    /// Turns false when the user closes it.
    open: RwSignal<bool>,
    /// For tables.
    #[prop(optional)]
    wide: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || match element.get() {
        Some(dialog) if open.get() => _ = dialog.show_modal(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    // The event comes late, and by then the dialog may have been opened again.
    let closed = move |_: web_sys::Event| {
        if element.try_get_untracked().flatten().is_some_and(|it| !it.open()) {
            open.set(false);
        }
    };
    view! {
        <dialog node_ref=element class:wide=wide aria-label=title on:close=closed>
            <div class="dialog-head">
                <h2>{title}</h2>
                <button type="button" class="icon" aria-label="Close" on:click=move |_| open.set(false)>"✕"</button>
            </div>
            <Show when=move || open.get()><div class="stack">{children()}</div></Show>
        </dialog>
    }
}

/// A button that opens a small panel. A click on any button inside closes it.
#[component]
pub fn Menu(
    /// What the button shows.
    label: &'static str,
    /// The button's name, if `label` is only a sign.
    #[prop(optional, into)]
    name: MaybeProp<String>,
    /// The button's class.
    class: &'static str,
    children: ChildrenFn,
) -> impl IntoView {
    let (opener, panel, open) = (NodeRef::<html::Button>::new(), NodeRef::<html::Div>::new(), RwSignal::new(false));
    Effect::new(move |_| {
        let (opener, panel) = opener.get().zip(panel.get())?;
        js_sys::Reflect::set(&opener, &"popoverTargetElement".into(), &panel).ok()?;
        open.get().then(|| request_animation_frame(move || place(&panel, &opener)))
    });
    let toggled = move |event: web_sys::Event| {
        let is_open = js_sys::Reflect::get(&event, &"newState".into()).is_ok_and(|it| it == "open");
        open.try_set(is_open);
    };
    let close = move || _ = panel.try_get_untracked().flatten().map(|it| it.hide_popover());
    // Closing gives the focus back to the opener. It comes first, so that the item can then take the focus elsewhere.
    let clicked = move |event: web_sys::MouseEvent| {
        if event_target::<Element>(&event).closest("button").is_ok_and(|it| it.is_some()) {
            close();
        }
    };
    let left = move |event: web_sys::FocusEvent| {
        let next = event.related_target().and_then(|it| it.dyn_into::<Element>().ok());
        if next.is_some_and(|it| it.closest(".menu, [aria-haspopup]").is_ok_and(|it| it.is_none())) {
            close();
        }
    };
    let name = move || name.get();
    view! {
        <button node_ref=opener type="button" class=class aria-label=name title=name aria-haspopup="dialog" aria-expanded=move || aria(open.get())>
            {label}
        </button>
        <div node_ref=panel class="menu" popover="auto" on:toggle=toggled on:click:capture=clicked on:focusout=left>
            <Show when=move || open.get()>{children()}</Show>
        </div>
    }
}

/// A word that explains itself when it is pointed at or has the focus.
#[component]
pub fn Term(#[prop(into)] word: String, explanation: &'static str) -> impl IntoView {
    let (term, tip, shown) = (NodeRef::<html::Span>::new(), NodeRef::<html::Span>::new(), RwSignal::new(false));
    Effect::new(move |_| {
        let (term, tip) = term.get().zip(tip.get()).filter(|_| shown.get())?;
        tip.show_popover().ok().map(|()| place(&tip, &term))
    });
    let show = move |is_shown: bool| _ = shown.try_set(is_shown);
    view! {
        <span
            node_ref=term
            class="term"
            tabindex="0"
            aria-description=explanation
            on:mouseenter=move |_| show(true)
            on:mouseleave=move |_| show(false)
            on:focus=move |_| show(true)
            on:blur=move |_| show(false)
            on:keydown=move |event| if event.key() == "Escape" { show(false) }
        >
            {word}
            <Show when=move || shown.get()>
                <span node_ref=tip class="tip" role="tooltip" popover="manual">{explanation}</span>
            </Show>
        </span>
    }
}

/// Puts a popover under `anchor`, or over it if there is no room, and keeps it inside the window.
fn place(popover: &HtmlElement, anchor: &Element) {
    let Some(window) = document().document_element() else { return };
    let (own, anchor) = (popover.get_bounding_client_rect(), anchor.get_bounding_client_rect());
    let left = anchor.left().min(f64::from(window.client_width()) - own.width() - MARGIN).max(MARGIN);
    let (below, above) = (anchor.bottom() + MARGIN, anchor.top() - own.height() - MARGIN);
    let top = if below + own.height() > f64::from(window.client_height()) { above.max(MARGIN) } else { below };
    _ = popover.set_attribute("style", &format!("left: {left}px; top: {top}px; opacity: 1"));
}
