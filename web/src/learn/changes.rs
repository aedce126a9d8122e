//! Common changes against the modes. The engine works out every cell when its format's table is shown.

use leptos::{either::EitherOf3, prelude::*};
use skew_lessons::{Case, Group, checked_pair};
use skew_model::{Mode, Report, Review, protocol::Request};

use super::{
    Address, Introduction,
    content::{ByFormat, Downloaded},
};
use crate::{
    state::use_state,
    ui::{Look, Prose, Sentence, Sign, Table, WireChip},
};

const WELCOME: &str = "What the registry says in each mode, and what happens to real messages. Skew works out every \
    answer here in your browser. Click one to open it as a review.";
const KEY: &str = "✓ means accepted and ✕ rejected, by Confluent's rules. NONE accepts every change. A reader that \
    “misreads” gets a wrong value and no error. A “lossy” reader drops or rounds something, as the format intends.";
const DIRECTIONS: [&str; 2] = ["New code reading old data", "Old code reading new data"];

#[component]
pub fn CommonChanges() -> impl IntoView {
    let show = |groups| {
        view! {
            <div class="sheet">
                <Introduction title="Common changes" text=WELCOME />
                <ByFormat page="changes" groups show=|group| view! { <ChangeTable group /> }.into_any() />
                <Prose class="fine" text=KEY />
            </div>
        }
        .into_any()
    };
    view! { <Downloaded file="changes.json" show /> }
}

fn modes() -> impl Iterator<Item = Mode> {
    Mode::SEVEN.into_iter().filter(|&mode| mode != Mode::None)
}

#[component]
fn ChangeTable(group: Group) -> impl IntoView {
    // With a space for its underscore, a name can wrap.
    let names = modes().map(|mode| mode.name().replace('_', " "));
    let columns: Vec<String> = ["Change".into()].into_iter().chain(names).chain(DIRECTIONS.map(Into::into)).collect();
    let retry = Trigger::new();
    let rows = group
        .cases
        .iter()
        .map(|case| view! { <Row case=case.clone() review=group.review_of(case) retry /> })
        .collect_view();
    view! {
        <Prose class="introduction" text=group.text />
        <div class="card change-table"><Table label=format!("Common changes in {}", group.title) columns>{rows}</Table></div>
    }
}

#[component]
fn Row(
    case: Case,
    review: Review,
    /// Asks again for every row, since a failed download fails them all.
    retry: Trigger,
) -> impl IntoView {
    let (state, review) = (use_state(), StoredValue::new(review));
    let report = LocalResource::new(move || {
        retry.track();
        state.ask::<Report>(Request::Glance(Box::new(review.get_value())))
    });
    let cells = move || match report.get() {
        None => EitherOf3::A(view! { <td colspan="8" class="muted">"Checking…"</td> }),
        Some(Ok(report)) => EitherOf3::B(view! { <Answers review report /> }),
        Some(Err(why)) => EitherOf3::C(view! {
            <td colspan="8" class="muted">
                {why} " " <button type="button" class="link" on:click=move |_| retry.notify()>"Try again"</button>
            </td>
        }),
    };
    view! {
        <tr>
            <th scope="row">
                <div class="strong"><Sentence text=case.title /></div>
                <div class="muted"><Sentence text=case.text /></div>
            </th>
            {cells}
        </tr>
    }
}

#[component]
fn Answers(review: StoredValue<Review>, report: Report) -> impl IntoView {
    let registry = modes().map(|mode| {
        let accepted = report.modes.get(&mode).copied().flatten();
        let meaning = format!("{mode} {}", accepted.map_or("has no answer", |it| if it { "accepts" } else { "rejects" }));
        view! { <Cell review mode pair=checked_pair(&report, mode)><Sign look=Look::of_verdict(accepted) meaning /></Cell> }
    });
    let newest = report.versions.len().saturating_sub(1);
    let messages = [(Mode::Backward, newest, 0, DIRECTIONS[0]), (Mode::Forward, 0, newest, DIRECTIONS[1])];
    let messages = messages.map(|(mode, reader, writer, direction)| {
        let wire = report.wire.get(reader).and_then(|row| row[writer]);
        view! { <Cell review mode pair=Some((reader, writer)) direction>{wire.map(|wire| view! { <WireChip wire /> })}</Cell> }
    });
    (registry.collect_view(), messages)
}

/// An answer that opens as a review.
#[component]
fn Cell(
    review: StoredValue<Review>,
    mode: Mode,
    /// The reader and the writer that the answer is about.
    pair: Option<(usize, usize)>,
    /// Its column's heading, which a phone shows in the cell.
    #[prop(optional)]
    direction: Option<&'static str>,
    children: Children,
) -> impl IntoView {
    let (state, address) = (use_state(), expect_context::<Address>());
    let open = move |_| {
        address.open_example(state, Review { mode, ..review.get_value() });
        state.pick_pair(pair);
    };
    view! { <td><button type="button" class="table-answer" data-direction=direction on:click=open>{children()}</button></td> }
}
