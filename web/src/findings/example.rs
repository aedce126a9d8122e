//! A message as it is written, beside what the reader gets from it.

use leptos::{either::Either, prelude::*};
use serde_json::Value;
use skew_model::{Mark, MarkKind, Wire, Witness};
use skew_page_logic::lines::{Line, lines};

use super::bytes::Bytes;
use crate::{
    state::use_state,
    ui::{Look, Prose, Sentence, Sign},
};

const MARKS_SHOWN: usize = 6;

/// Gives a mark's JSON pointer into one of the two messages.
type Pointer = fn(&Mark) -> Option<&str>;

#[component]
pub fn ExampleMessage(
    witness: Witness,
    reader: usize,
    writer: usize,
    /// Whether the bytes and the notes on libraries show.
    #[prop(optional, into)]
    detailed: Signal<bool>,
) -> impl IntoView {
    let state = use_state();
    let (pointed, whole) = (RwSignal::new(None), RwSignal::new(false));
    let kind = witness.type_name.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
    let (is_broken, has_error) = (witness.outcome().breaks(), witness.error.is_some());
    let Witness { written, read, error, marks, .. } = witness.clone();
    let got = match error {
        Some(error) => Either::Left(view! { <p class="bad">"Error: " <Sentence text=error /></p> }),
        None => Either::Right(read.map(|value| {
            view! { <Message label="Message as read" value marks=marks.clone() side=|it| it.read.as_deref() whole /> }
        })),
    };
    let witness = StoredValue::new(witness);
    let notes = move || {
        witness.read_value().notes.iter().map(|it| view! { <Prose class="fine" text=it.clone() /> }).collect_view()
    };
    view! {
        <div class="example">
            <div class="sides" class:failed=has_error>
                <div class="side">
                    <p class="fine">{move || format!("A producer on {} writes{kind}", state.label(writer))}</p>
                    <Message label="Written message" value=written marks=marks.clone() side=|it| it.written.as_deref() whole pointed />
                </div>
                <span class="arrow"></span>
                <div class="side" class:broken=is_broken>
                    <p class="fine">{move || format!("A consumer on {} gets", state.label(reader))}</p>
                    {got}
                </div>
            </div>
            <Differences marks=witness.read_value().marks.clone() />
            <Show when=move || detailed.get()><Bytes witness pointed whole /> {notes}</Show>
        </div>
    }
}

#[component]
fn Message(
    /// Its name for screen readers.
    label: &'static str,
    value: Value,
    marks: Vec<Mark>,
    side: Pointer,
    /// Whether a long message is unfolded.
    whole: RwSignal<bool>,
    /// Takes the value that the mouse or the arrow keys are on.
    #[prop(optional)]
    pointed: Option<RwSignal<Option<String>>>,
) -> impl IntoView {
    let marks = StoredValue::new(marks);
    let layout = Memo::new(move |_| {
        let marks = marks.read_value();
        let worst = marks.iter().map(|it| it.kind.wire()).max();
        let in_sight = marks.iter().filter(|it| Some(it.kind.wire()) == worst).filter_map(side);
        lines(&value, &in_sight.take(MARKS_SHOWN).collect::<Vec<_>>(), whole.get())
    });
    let line = move |Line { pointer, depth, text }: Line| {
        // A mark on the whole message would only colour its opening brace.
        let is_brace = pointer.is_none() || text == "{";
        let mark = marks.read_value().iter().find(|it| !is_brace && side(it) == pointer.as_deref()).cloned();
        let class = mark
            .as_ref()
            .map_or("", |it| if it.kind.wire() == Wire::Safe { "noted" } else { Look::of_wire(it.kind.wire()).class });
        let (title, own) = (mark.map(|it| it.text.replace('`', "")), pointer.clone());
        let is_lit = move || own.is_some() && pointed.is_some_and(|it| *it.read() == own);
        let point = move |_| pointed.into_iter().for_each(|it| it.set(pointer.clone()));
        view! { <div class=class class:lit=is_lit style=format!("--depth: {depth}") title=title on:pointerenter=point>{text}</div> }
    };
    let keys = move |event: web_sys::KeyboardEvent| {
        let Some(pointed) = pointed else { return };
        if let Some(next) = neighbour(&layout.read().0, pointed.get().as_deref(), &event.key()) {
            event.prevent_default();
            pointed.set(Some(next));
        }
    };
    view! {
        <div class="message" role="group" tabindex="0" aria-label=label on:keydown=keys>
            {move || layout.get().0.into_iter().map(line).collect_view()}
        </div>
        <Show when=move || layout.read().1 && pointed.is_some()>
            <button type="button" class="link fine" on:click=move |_| whole.set(!whole.get())>
                {move || if whole.get() { "Show less" } else { "Show the whole message" }}
            </button>
        </Show>
    }
}

/// The pointer of the line that an arrow key moves to.
fn neighbour(lines: &[Line], from: Option<&str>, key: &str) -> Option<String> {
    let pointers: Vec<_> = lines.iter().filter_map(|it| it.pointer.as_deref()).collect();
    let at = pointers.iter().position(|&it| Some(it) == from).unwrap_or_default();
    let next = match key {
        "ArrowDown" => at + 1,
        "ArrowUp" => at.checked_sub(1)?,
        _ => return None,
    };
    pointers.get(next).map(|it| it.to_string())
}

/// The differences in words. Harmless ones are listed only if there are no others, and an error has its own place.
#[component]
fn Differences(marks: Vec<Mark>) -> impl IntoView {
    let is_harmless = marks.iter().all(|it| it.kind.wire() == Wire::Safe);
    let is_told =
        |it: &Mark| it.kind != MarkKind::Error && !it.text.is_empty() && (is_harmless || it.kind.wire() != Wire::Safe);
    let told: Vec<_> = marks.into_iter().filter(is_told).collect();
    let left = told.len().checked_sub(MARKS_SHOWN).filter(|&it| it > 0);
    let row = |mark: Mark| view! { <li><Sign look=Look::of_wire(mark.kind.wire()) /><Sentence text=mark.text /></li> };
    (!told.is_empty()).then(|| {
        view! {
            <ul class="plain marks">
                {told.into_iter().take(MARKS_SHOWN).map(row).collect_view()}
                {left.map(|left| view! { <li class="muted">{format!("And {left} more.")}</li> })}
            </ul>
        }
    })
}
