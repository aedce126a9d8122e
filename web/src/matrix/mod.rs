//! Who can read what. A long history shows a window of cells, and a map of the whole that moves it.

mod map;

use std::ops::Range;

use leptos::prelude::*;
use skew_model::{Report, Wire, text};

use crate::{
    state::State,
    ui::{self, Part, all, button, div, effect, fading, item, list, live, para, row, span, when, wire_look},
};

/// The most readers, and the most writers, that the table shows at once.
const WINDOW: usize = 8;
const WIRES: [Wire; 5] = [Wire::Safe, Wire::Lossy, Wire::Unknown, Wire::Misreads, Wire::Fails];

/// The first reader and the first writer in the table.
type Corner = [RwSignal<usize>; 2];

pub fn card(state: State) -> AnyView {
    let size = move || state.report().map_or(0, |it| it.wire.len());
    let corner: Corner = [RwSignal::new(0), RwSignal::new(0)];
    let mut placed_for = 0;
    effect(move || {
        let (size, (reader, writer)) = (size(), cursor(state));
        // The window starts at the newest versions, and then moves only as far as the cursor pushes it.
        let fresh = std::mem::replace(&mut placed_for, size) != size;
        for (first, at) in corner.into_iter().zip([reader, writer]) {
            let from = if fresh { size } else { first.get_untracked() };
            let moved = from.clamp((at + 1).saturating_sub(WINDOW), at).min(size.saturating_sub(WINDOW));
            if moved != first.get_untracked() {
                first.set(moved);
            }
        }
    });
    let content = move || {
        let aside = all![
            when(move || size() > WINDOW, move || map::map(state, corner)),
            live(move || state.report().map(|it| all![explanation(state, &it), legend(&it)])),
        ];
        let layout = div("matrix-layout", all![grid(state, corner), div("stack", aside)]);
        ui::card("matrix", "Who can read what", fading(move || state.is_current(), layout))
    };
    when(move || size() > 1, content)
}

/// The cell that the keyboard is on.
fn cursor(state: State) -> (usize, usize) {
    let last = state.report().map_or(0, |it| it.wire.len().saturating_sub(1));
    state.pair().map_or((last, last), |(reader, writer)| (reader.min(last), writer.min(last)))
}

fn grid(state: State, corner: Corner) -> AnyView {
    let rows = live(move || {
        let report = state.report()?;
        let [readers, writers]: [Range<usize>; 2] = corner.map(|it| it.get()..report.wire.len().min(it.get() + WINDOW));
        let header = |scope: &'static str, index: usize, verb: &'static str| {
            let name = report.versions.get(index).cloned().unwrap_or_default();
            let content = all![span("name", name.clone()), " ", span("", verb)];
            view! { <th scope=scope title=name>{content}</th> }.into_any()
        };
        let top: Vec<_> = writers.clone().map(|writer| header("col", writer, "data")).collect();
        let body = readers.map(|reader| {
            let cells: Vec<_> = writers.clone().map(|writer| cell(state, &report, reader, writer)).collect();
            row("", all![header("row", reader, "reads"), cells])
        });
        Some(all![row("", all![ui::cell("", ""), top]), body.collect::<Vec<_>>()])
    });
    let keys = move |event: web_sys::KeyboardEvent| {
        if let Some(cell) = untrack(|| step(state, &event.key())) {
            event.prevent_default();
            state.cell.set(Some(cell));
            state.reveal(".grid [aria-pressed=true]", true);
        }
    };
    let label = "Readers by writers. The arrow keys move between cells.";
    view! { <table class="grid" aria-label=label on:keydown=keys><tbody>{rows}</tbody></table> }.into_any()
}

fn step(state: State, key: &str) -> Option<(usize, usize)> {
    let ((reader, writer), last) = (cursor(state), state.report()?.wire.len().checked_sub(1)?);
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

/// Whether the registry's answer for a cell is the opposite of the wire's.
fn disputed(report: &Report, reader: usize, writer: usize) -> bool {
    let wire = report.wire[reader][writer].and_then(Wire::can_read);
    wire.zip(report.registry[reader][writer]).is_some_and(|(wire, registry)| wire != registry)
}

fn is_checked(state: State, report: &Report, reader: usize, writer: usize) -> bool {
    let version = state.version.get();
    let transition = report.transitions.iter().find(|it| it.to == version).or(report.transitions.last());
    transition.is_some_and(|it| it.checks(report.mode, reader, writer))
}

fn cell(state: State, report: &Report, reader: usize, writer: usize) -> AnyView {
    let wire = report.wire[reader][writer];
    let (blank, absent) = if report.pending > 0 { ("…", "pending") } else { ("–", "no answer") };
    let (tone, glyph) = wire.map_or(("muted", blank), wire_look);
    let checked = is_checked(state, report, reader, writer);
    let name = format!(
        "{} reading {} data: {}{}{}",
        state.name(reader),
        state.name(writer),
        wire.map_or(absent, Wire::word),
        report.registry[reader][writer].map_or("", |it| if it { ", registry passes" } else { ", registry refuses" }),
        if checked { ", checked by the mode" } else { "" },
    );
    let content = all![glyph, disputed(report, reader, writer).then(|| span("star", "*"))];
    let here = cursor(state) == (reader, writer);
    let pick = button(content, move || state.show_pair(reader, writer)).class(tone).named(name);
    ui::cell(if checked { "checked" } else { "" }, pick.pressed(here).skipped(!here))
}

fn explanation(state: State, report: &Report) -> AnyView {
    let transition = state.transition().or_else(|| report.transitions.last().cloned());
    let checks = transition.map(|it| {
        let ways = usize::from(report.mode.checks_backward()) + usize::from(report.mode.checks_forward());
        let cells = match ways * it.against.len() {
            0 if ways > 0 => "no cell, as it repeats an earlier version".into(),
            0 => "no cell".into(),
            1 => "only the outlined cell".into(),
            count => format!("the {count} outlined cells"),
        };
        para(
            "muted",
            format!("For {}, {} checks {cells}. Pick any cell for its reasons.", state.name(it.to), report.mode),
        )
    });
    let pending =
        (report.pending > 0).then(|| para("muted", format!("{} to go…", text::count(report.pending, "cell"))));
    all![checks, pending]
}

/// Explains the signs that this matrix has.
fn legend(report: &Report) -> AnyView {
    let present = WIRES.into_iter().filter(|&wire| report.wire.iter().any(|row| row.contains(&Some(wire))));
    let mut entries: Vec<_> = present.map(|wire| item("", ui::wire_chip(wire))).collect();
    let all = 0..report.wire.len();
    if all.clone().any(|reader| all.clone().any(|writer| disputed(report, reader, writer))) {
        entries.push(item("fine", "* the registry says the opposite"));
    }
    list("plain legend", entries).into_part()
}
