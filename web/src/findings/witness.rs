//! A message as written, its bytes, and what the reader gets, side by side.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;
use skew_model::{Mark, MarkKind, Wire, Witness};

use super::message::{self, Line, is_within};
use crate::{
    state::State,
    ui::{Part, all, button, div, item, list, live, para, prose, sentence, span, wire_look},
};

const BYTES_SHOWN: usize = 48;
const MARKS_SHOWN: usize = 6;

/// What the two sides of one witness share.
#[derive(Clone)]
struct Proof {
    witness: Arc<Witness>,
    /// The value of `written` that the mouse or the arrow keys are on.
    pointed: RwSignal<Option<String>>,
    /// Whether a long message is unfolded.
    whole: RwSignal<bool>,
}

pub fn witness_view(state: State, witness: &Witness, reader: usize, writer: usize) -> AnyView {
    let proof = Proof { witness: Arc::new(witness.clone()), pointed: RwSignal::new(None), whole: RwSignal::new(false) };
    let kind = witness.type_name.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
    let (for_lines, for_bytes, for_read) = (proof.clone(), proof.clone(), proof);
    let written = all![
        para("fine", format!("{} writes{kind}", state.name(writer))),
        live(move || for_lines.written()),
        live(move || for_bytes.bytes()),
    ];
    let got = match &witness.error {
        Some(error) => para("bad", all!["An error: ", sentence(error)]),
        None => live(move || for_read.read()),
    };
    let class = if witness.outcome().breaks() { "side broken" } else { "side" };
    let read = div(class, all![para("fine", format!("{} gets", state.name(reader))), got]);
    let notes: Vec<_> = witness.notes.iter().map(|note| prose("fine", note)).collect();
    let sides = if witness.error.is_some() { "sides failed" } else { "sides" };
    div("witness", all![div(sides, all![div("side", written), span("arrow", ""), read]), marks(witness), notes])
}

/// The differences in words, the harmful ones first. The error already stands in the reader's place.
fn marks(witness: &Witness) -> Option<AnyView> {
    let told = witness.marks.iter().filter(|it| it.kind != MarkKind::Error && !it.text.is_empty());
    let (harmless, harmful): (Vec<&Mark>, _) = told.partition(|it| it.kind.wire() == Wire::Safe);
    let row = |mark: &&Mark| {
        let (tone, glyph) = wire_look(mark.kind.wire());
        item("", all![span(tone, glyph), " ", sentence(&mark.text)])
    };
    let mut rows: Vec<_> = harmful.iter().chain(&harmless).take(MARKS_SHOWN).map(row).collect();
    let left = harmful.len() + harmless.len() - rows.len();
    rows.extend((left > 0).then(|| item("muted", format!("And {left} more."))));
    (!rows.is_empty()).then(|| list("plain marks", rows))
}

impl Proof {
    fn lay_out(&self, value: &Value, side: fn(&Mark) -> Option<&str>) -> (Vec<Line>, Option<AnyView>) {
        let marks = &self.witness.marks;
        let worst = marks.iter().map(|it| it.kind.wire()).max();
        let in_sight = marks.iter().filter(|it| Some(it.kind.wire()) == worst).filter_map(side);
        let whole = self.whole;
        let (lines, long) = message::lines(value, &in_sight.take(MARKS_SHOWN).collect::<Vec<_>>(), whole.get());
        let label = if whole.get() { "Show less" } else { "Show the whole message" };
        (lines, long.then(|| button(label, move || whole.set(!whole.get())).class("link fine").into_part()))
    }

    fn line(&self, line: Line, side: fn(&Mark) -> Option<&str>, points: bool) -> AnyView {
        // A mark on the whole message would only colour its opening brace.
        let is_brace = line.pointer.is_none() || line.text == "{";
        let mark = self.witness.marks.iter().find(|it| !is_brace && side(it) == line.pointer.as_deref());
        let pointed = self.pointed;
        let lit = points && line.pointer.is_some() && *pointed.read() == line.pointer;
        let tone = mark.map(|it| if it.kind.wire() == Wire::Safe { "noted" } else { wire_look(it.kind.wire()).0 });
        let class = format!("{} {}", tone.unwrap_or_default(), if lit { "lit" } else { "" });
        let point = move |_| {
            if points {
                pointed.set(line.pointer.clone());
            }
        };
        let title = mark.map(|it| it.text.replace('`', ""));
        view! { <div class=class title=title on:pointerenter=point>{line.text}</div> }.into_any()
    }

    fn written(&self) -> AnyView {
        let side: fn(&Mark) -> Option<&str> = |mark| mark.written.as_deref();
        let (lines, unfold) = self.lay_out(&self.witness.written, side);
        let (pointed, points) = (self.pointed, !self.witness.bytes.is_empty());
        let pointers: Vec<_> = lines.iter().filter_map(|it| it.pointer.clone()).collect();
        let arrows = move |event: web_sys::KeyboardEvent| {
            let at = pointers.iter().position(|it| Some(it) == pointed.read_untracked().as_ref()).unwrap_or_default();
            let next = match event.key().as_str() {
                "ArrowDown" if points => at + 1,
                "ArrowUp" if points => at.wrapping_sub(1),
                _ => return,
            };
            if let Some(next) = pointers.get(next) {
                event.prevent_default();
                pointed.set(Some(next.clone()));
            }
        };
        let lines = lines.into_iter().map(|line| self.line(line, side, points)).collect::<Vec<_>>().into_any();
        let label =
            if points { "Written message. The arrow keys light each field's bytes." } else { "Written message" };
        let message = view! {
            <div class="message" role="group" tabindex="0" aria-label=label on:keydown=arrows>{lines}</div>
        };
        all![message.into_any(), unfold]
    }

    fn read(&self) -> Option<AnyView> {
        let side: fn(&Mark) -> Option<&str> = |mark| mark.read.as_deref();
        let (lines, _) = self.lay_out(self.witness.read.as_ref()?, side);
        let lines: Vec<_> = lines.into_iter().map(|line| self.line(line, side, false)).collect();
        Some(crate::ui::scroller("message", "Message as read", lines.into_any()))
    }

    fn bytes(&self) -> Option<AnyView> {
        let hex = self.witness.hex.as_ref()?;
        let total = hex.len() / 2;
        let (start, end) = self.pointed.read().as_ref().and_then(|it| self.range(it)).unwrap_or_default();
        let shown = if self.whole.get() { total } else { BYTES_SHOWN };
        let first = if end <= shown { 0 } else { start.saturating_sub(8) };
        let last = total.min(first + shown);
        let spell = |from: usize, to: usize| {
            let pairs = (from.max(first)..to.min(last)).filter_map(|at| hex.get(at * 2..at * 2 + 2));
            pairs.collect::<Vec<_>>().join(" ")
        };
        let before = if first > 0 { "… " } else { "" };
        let after = if last < total { format!(" … ({total} bytes)") } else { String::new() };
        let lit = (start < end).then(|| all![" ", span("lit", spell(start, end)), " "]);
        let empty = (total == 0).then_some("no bytes");
        Some(para("bytes", all![before, spell(0, start), lit, spell(end, total), after, empty]))
    }

    /// A value's own bytes, or those of all that it holds, or else those of the nearest value that holds it.
    fn range(&self, pointer: &str) -> Option<(usize, usize)> {
        let ranges = &self.witness.bytes;
        let inner = ranges.iter().filter(|it| is_within(&it.pointer, pointer)).map(|it| (it.start, it.end));
        let outer = || ranges.iter().filter(|it| is_within(pointer, &it.pointer)).max_by_key(|it| it.pointer.len());
        inner.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).or_else(|| outer().map(|it| (it.start, it.end)))
    }
}
