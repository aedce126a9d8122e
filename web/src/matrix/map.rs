//! The whole matrix at a glance: one shape for each kind of answer, however many cells there are.

use std::fmt::Write;

use leptos::prelude::*;
use skew_model::{Report, Wire};

use super::{WINDOW, WIRES};
use crate::state::use_state;

/// The table's arrow keys reach every pair, so the map is for the mouse alone.
#[component]
pub fn Map(
    /// How many versions there are.
    size: Memo<usize>,
    /// The first reader and the first writer in the table.
    corner: Memo<(usize, usize)>,
) -> impl IntoView {
    let state = use_state();
    let shape =
        move |wire: Wire| view! { <path class=wire.word() d=move || state.report().map(|it| runs(&it, wire)) /> };
    let window = move || format!("M{} {}h{WINDOW}v{WINDOW}h-{WINDOW}z", corner.get().1, corner.get().0);
    let jump = move |event: web_sys::MouseEvent| {
        let (size, side) = (size.get(), event_target::<web_sys::Element>(&event).client_width().max(1) as usize);
        let index = |offset: i32| (offset.max(0) as usize * size / side).min(size - 1);
        state.pick_pair(Some((index(event.offset_y()), index(event.offset_x()))));
    };
    view! {
        <div class="map" aria-hidden="true" on:click=jump>
            <svg viewBox=move || format!("0 0 {0} {0}", size.get())>{WIRES.map(shape)}<path class="window" d=window /></svg>
        </div>
        <p class="fine">{move || format!("All {} versions. Solid areas break.", size.get())}</p>
    }
}

/// An SVG path over the cells that have this answer.
fn runs(report: &Report, wire: Wire) -> String {
    let mut path = String::new();
    for (reader, row) in report.wire.iter().enumerate() {
        let mut writer = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0] == Some(wire) {
                _ = write!(path, "M{writer} {reader}h{0}v1h-{0}z", run.len());
            }
            writer += run.len();
        }
    }
    path
}
