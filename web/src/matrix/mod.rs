//! Who can read what. A long history shows a window of the pairs, and a map of the whole that moves it.

mod grid;
mod map;

use leptos::prelude::*;
use skew_model::{Report, Wire, text};

use crate::{
    state::{State, use_state},
    ui::{Veil, WireChip},
};

/// The most readers, and the most writers, that the table shows at once.
const WINDOW: usize = 8;
const WIRES: [Wire; 5] = [Wire::Safe, Wire::Lossy, Wire::Unknown, Wire::Misreads, Wire::Fails];

#[component]
pub fn Matrix() -> impl IntoView {
    let state = use_state();
    let size = Memo::new(move |_| state.report().map_or(0, |it| it.wire.len()));
    // The pair that the keyboard is on.
    let cursor = Memo::new(move |_| {
        let last = size.get().saturating_sub(1);
        let (reader, writer) = state.picked_pair().unwrap_or((state.selected(), state.selected()));
        (reader.min(last), writer.min(last))
    });
    // The first reader and writer in the table. They move only as far as the cursor pushes them.
    let corner = Memo::new(move |before: Option<&(usize, usize)>| {
        let (first, at) = (before.copied().unwrap_or_default(), cursor.get());
        let push = |first: usize, at: usize| {
            first.clamp((at + 1).saturating_sub(WINDOW), at).min(size.get().saturating_sub(WINDOW))
        };
        (push(first.0, at.0), push(first.1, at.1))
    });
    let (has_pairs, is_large) = (move || size.get() > 1, move || size.get() > WINDOW);
    view! {
        <Show when=has_pairs fallback=|| view! { <p class="muted">"This needs two versions that parse."</p> }>
            <Veil current=Signal::derive(move || state.is_current())>
                <div class="matrix">
                    <grid::Grid size cursor corner />
                    <div class="stack">
                        <Show when=is_large><map::Map size corner /></Show>
                        <p class="muted">{move || explanation(state)}</p>
                        <Legend />
                    </div>
                </div>
            </Veil>
        </Show>
    }
}

fn explanation(state: State) -> Option<String> {
    let report = state.report()?;
    let transition = state.transition().or_else(|| report.transitions.last().cloned())?;
    let ways = usize::from(report.mode.checks_backward()) + usize::from(report.mode.checks_forward());
    let checks = match ways * transition.against.len() {
        0 => "none of these".into(),
        1 => "only the outlined one".into(),
        count => format!("the {count} outlined ones"),
    };
    let pending = match report.pending {
        0 => String::new(),
        pending => format!(" {} to go…", text::count(pending, "pair")),
    };
    let (name, mode) = (state.name(transition.to), report.mode);
    Some(format!("For {name}, {mode} checks {checks}. Pick one to see why.{pending}"))
}

/// Whether the registry's answer is the opposite of what happens to real messages.
fn is_disputed(report: &Report, reader: usize, writer: usize) -> bool {
    let can_read = report.wire[reader][writer].and_then(Wire::can_read);
    can_read.zip(report.registry[reader][writer]).is_some_and(|(can_read, passes)| can_read != passes)
}

/// Explains the signs that this matrix has.
#[component]
fn Legend() -> impl IntoView {
    let state = use_state();
    move || {
        let report = state.report()?;
        let present = WIRES.into_iter().filter(|&wire| report.wire.iter().any(|row| row.contains(&Some(wire))));
        let all = 0..report.wire.len();
        let has_dispute = all.clone().any(|reader| all.clone().any(|writer| is_disputed(&report, reader, writer)));
        Some(view! {
            <ul class="plain legend">
                {present.map(|wire| view! { <li><WireChip wire /></li> }).collect_view()}
                {has_dispute.then(|| view! { <li class="fine">"* the registry says the opposite"</li> })}
            </ul>
        })
    }
}
