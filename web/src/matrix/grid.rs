use leptos::prelude::*;
use skew_model::Wire;
use skew_page_logic::names::short_names;

use super::{WINDOW, is_disputed};
use crate::{
    state::use_state,
    ui::{Look, aria},
};

const NAME_CHARACTERS: usize = 7;

/// Readers down, writers across.
#[component]
pub fn Grid(
    /// How many versions there are.
    size: Memo<usize>,
    /// The pair that the keyboard is on.
    cursor: Memo<(usize, usize)>,
    /// The first reader and the first writer to show.
    corner: Memo<(usize, usize)>,
) -> impl IntoView {
    let state = use_state();
    let names = Memo::new(move |_| state.names());
    let labels = Memo::new(move |_| short_names(&names.read(), NAME_CHARACTERS));
    let window = move |first: usize| first..size.get().min(first + WINDOW);
    let (readers, writers) = (move || window(corner.get().0), move || window(corner.get().1));
    let heading = move |scope: &'static str, index: usize, role: &'static str| {
        view! {
            <th scope=scope title=move || state.name(index)>
                <b>{move || labels.read().get(index).cloned()}</b> " " {role}
            </th>
        }
    };
    let keys = move |event: web_sys::KeyboardEvent| {
        if let Some(pair) = step(cursor.get(), size.get() - 1, &event.key()) {
            event.prevent_default();
            state.pick_pair(Some(pair));
            state.reveal(".grid [tabindex=\"0\"]", true);
        }
    };
    view! {
        <table class="grid" aria-label="Readers by writers. The arrow keys move between them." on:keydown=keys>
            <thead>
                <tr><td></td><For each=writers key=|it| *it let:writer>{heading("col", writer, "data")}</For></tr>
            </thead>
            <tbody>
                <For each=readers key=|it| *it let:reader>
                    <tr>
                        {heading("row", reader, "reads")}
                        <For each=writers key=|it| *it let:writer><Cell reader writer cursor /></For>
                    </tr>
                </For>
            </tbody>
        </table>
    }
}

fn step((reader, writer): (usize, usize), last: usize, key: &str) -> Option<(usize, usize)> {
    Some(match key {
        "ArrowUp" => (reader.saturating_sub(1), writer),
        "ArrowDown" => (last.min(reader + 1), writer),
        "ArrowLeft" => (reader, writer.saturating_sub(1)),
        "ArrowRight" => (reader, last.min(writer + 1)),
        "PageUp" => (reader.saturating_sub(WINDOW), writer),
        "PageDown" => (last.min(reader + WINDOW), writer),
        "Home" => (reader, 0),
        "End" => (reader, last),
        _ => return None,
    })
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Answers {
    wire: Option<Wire>,
    registry: Option<bool>,
    is_disputed: bool,
    is_checked: bool,
    is_pending: bool,
}

#[component]
fn Cell(reader: usize, writer: usize, cursor: Memo<(usize, usize)>) -> impl IntoView {
    let state = use_state();
    let answers = Memo::new(move |_| {
        let Some(report) = state.report().filter(|it| reader.max(writer) < it.wire.len()) else {
            return Answers::default();
        };
        let transition = report.transitions.iter().find(|it| it.to == state.selected()).or(report.transitions.last());
        Answers {
            wire: report.wire[reader][writer],
            registry: report.registry[reader][writer],
            is_disputed: is_disputed(&report, reader, writer),
            is_checked: transition.is_some_and(|it| it.checks(report.mode, reader, writer)),
            is_pending: report.pending > 0,
        }
    });
    let look = move || match answers.get() {
        Answers { wire: Some(wire), .. } => Look::of_wire(wire),
        Answers { is_pending: true, .. } => Look { glyph: "…", ..Look::NO_ANSWER },
        _ => Look::NO_ANSWER,
    };
    let name = move || {
        let Answers { wire, registry, is_checked, is_pending, .. } = answers.get();
        format!(
            "{} reading {} data: {}{}{}",
            state.name(reader),
            state.name(writer),
            wire.map_or(if is_pending { "pending" } else { "no answer" }, Wire::word),
            registry.map_or("", |it| if it { ", registry accepts" } else { ", registry rejects" }),
            if is_checked { ", checked by the mode" } else { "" },
        )
    };
    view! {
        <td class:checked=move || answers.get().is_checked>
            <button
                type="button"
                class=move || look().class
                title=name
                aria-label=name
                aria-pressed=move || aria(state.picked_pair() == Some((reader, writer)))
                tabindex=move || if cursor.get() == (reader, writer) { 0 } else { -1 }
                on:click=move |_| state.pick_pair(Some((reader, writer)))
            >
                {move || look().glyph}
                <Show when=move || answers.get().is_disputed><span class="star">"*"</span></Show>
            </button>
        </td>
    }
}
