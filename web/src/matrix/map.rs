//! The whole matrix at a glance: one shape for each kind of answer, however many cells there are.

use std::fmt::Write;

use leptos::prelude::*;
use skew_model::{Report, Wire};

use super::{Corner, WINDOW, WIRES};
use crate::{
    state::State,
    ui::{all, live, para},
};

pub fn map(state: State, corner: Corner) -> AnyView {
    let size = move || state.report().map_or(1, |it| it.wire.len().max(1));
    let shape = |class: &'static str, outline: String| view! { <path class=class d=outline /> }.into_any();
    let shapes = all![
        live(move || state.report().map(|report| Vec::from(WIRES.map(|wire| shape(wire.word(), runs(&report, wire)))))),
        live(move || shape("window", format!("M{} {}h{WINDOW}v{WINDOW}h-{WINDOW}z", corner[1].get(), corner[0].get()))),
    ];
    let jump = move |event: web_sys::MouseEvent| {
        let (size, side) = (size(), event_target::<web_sys::Element>(&event).client_width().max(1) as usize);
        let at = [event.offset_y(), event.offset_x()].map(|it| (it.max(0) as usize * size / side).min(size - 1));
        for (first, at) in corner.into_iter().zip(at) {
            first.set(at.saturating_sub(WINDOW / 2).min(size.saturating_sub(WINDOW)));
        }
        state.cell.set(Some((at[0], at[1])));
    };
    // The table's arrow keys reach every cell, so the map is for the mouse alone.
    let picture = view! {
        <div class="map" aria-hidden="true" on:click=jump>
            <svg viewBox=move || format!("0 0 {0} {0}", size())>{shapes}</svg>
        </div>
    };
    all![picture.into_any(), live(move || para("fine", format!("All {} versions. Solid areas break.", size())))]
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
