use leptos::prelude::*;
use skew_model::Tone;
use skew_page_logic::{
    checks::{self, Check, Direction},
    geometry::{self, Geometry, Slot},
};

use crate::{
    state::use_state,
    ui::{Look, Sign},
};

/// The arrows on one side of the row. Each goes from the data's writer to its reader.
#[component]
pub fn Arrows(direction: Direction, geometry: Memo<Geometry>) -> impl IntoView {
    let state = use_state();
    let checks = Memo::new(move |_| {
        let found = state.report().zip(state.transition());
        found.map(|(report, transition)| checks::of(&report, &transition, direction)).unwrap_or_default()
    });
    let arrows = move || {
        let (geometry, checks) = (geometry.read(), checks.read());
        let arrow = |slot: &Slot| {
            let check = checks::weightiest(checks.iter().filter(|it| slot.versions.contains(&it.other)))?;
            let (line, head) = geometry.arrow(slot, direction);
            let class = check_look(check).class;
            Some(
                view! { <g class=class><path d=line class:unchecked=!check.is_checked /><path d=head class="head" /></g> },
            )
        };
        geometry.slots.iter().filter_map(arrow).collect_view()
    };
    let captions = move || {
        let captions = checks::captions(&checks.read(), direction, &state.labels(), state.selected());
        captions.into_iter().map(|(check, text)| view! { <Caption check text direction /> }).collect_view()
    };
    view! {
        <div class="arcs" class:above={direction == Direction::NewReadsOld}>
            <svg aria-hidden="true" width=move || geometry.read().width() height=geometry::HEIGHT>{arrows}</svg>
            <div class="captions" style:min-width=move || format!("min(100%, {}px)", geometry.read().width())>{captions}</div>
        </div>
    }
}

#[component]
fn Caption(check: Check, text: String, direction: Direction) -> impl IntoView {
    let state = use_state();
    let show = move |_| {
        let (reader, writer) = direction.pair(state.selected(), check.other);
        state.show_pair(reader, writer);
    };
    view! {
        <button type="button" class=format!("caption {}", check_look(check).class) on:click=show>
            <Sign look=check_look(check) />{text}
        </button>
    }
}

fn check_look(check: Check) -> Look {
    if check.is_rejected { Look::of_tone(Tone::Bad) } else { Look::of_wire(check.wire) }
}
