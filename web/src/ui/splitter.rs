use leptos::{html, prelude::*};

const LEAST: f64 = 20.0;
const MOST: f64 = 90.0;
const KEY_STEP: f64 = 3.0;

/// The direction in which a splitter moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Across,
    Down,
}

/// The line between two panes, to drag or to move with the arrow keys. A double click puts it back.
#[component]
pub fn Splitter(
    /// Its name for screen readers.
    label: &'static str,
    axis: Axis,
    /// How much of the parent element lies before it. The parent lays itself out by this.
    percent: RwSignal<f64>,
    /// Places it.
    class: &'static str,
) -> impl IntoView {
    let (element, initial) = (NodeRef::<html::Div>::new(), percent.get_untracked());
    let move_to = move |to: f64| percent.set(to.clamp(LEAST, MOST));
    let grab = move |event: web_sys::PointerEvent| {
        event.prevent_default();
        _ = element.get().map(|it| it.set_pointer_capture(event.pointer_id()));
    };
    let drag = move |event: web_sys::PointerEvent| {
        let held = element.get().filter(|it| it.has_pointer_capture(event.pointer_id()));
        if let Some(area) = held.and_then(|it| it.parent_element()).map(|it| it.get_bounding_client_rect()) {
            move_to(match axis {
                Axis::Across => 100.0 * (f64::from(event.client_x()) - area.left()) / area.width(),
                Axis::Down => 100.0 * (f64::from(event.client_y()) - area.top()) / area.height(),
            });
        }
    };
    let nudge = move |event: web_sys::KeyboardEvent| {
        let step = match (axis, event.key().as_str()) {
            (Axis::Across, "ArrowLeft") | (Axis::Down, "ArrowUp") => -KEY_STEP,
            (Axis::Across, "ArrowRight") | (Axis::Down, "ArrowDown") => KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        move_to(percent.get() + step);
    };
    view! {
        <div
            node_ref=element
            class=format!("splitter {class}")
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if axis == Axis::Across { "vertical" } else { "horizontal" }
            aria-valuenow=move || percent.get().round()
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=nudge
            on:dblclick=move |_| move_to(initial)
        ></div>
    }
}
