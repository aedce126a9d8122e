//! Each consumer that breaks, with its own cause and example message.

use leptos::{either::Either, prelude::*};
use skew_model::{
    Break, Plan,
    text::{code, percent},
};

use crate::{
    findings::FindingCard,
    review::use_plan,
    state::use_state,
    ui::{Pager, Prose, ShowMore, Veil},
};

/// The breaks to list, each with when it strikes. One that is listed twice would say nothing new.
fn listed(plan: &Plan) -> Vec<(Break, &'static str)> {
    let already = plan.already_broken.iter().map(|it| (it, "is broken already"));
    let new = plan.breaks.iter().filter(|it| !plan.already_broken.contains(it)).map(|it| (it, "breaks"));
    let unproven = plan.unproven.iter().map(|it| (it, "may break"));
    already.chain(new).chain(unproven).map(|(it, when)| (it.clone(), when)).collect()
}

#[component]
pub fn Breaks() -> impl IntoView {
    let (plan, pager) = (use_plan(), Pager::new(5));
    let all = Memo::new(move |_| plan.get().map(|it| listed(&it)).unwrap_or_default());
    let total = Signal::derive(move || all.read().len());
    let one = move |index: usize| {
        let this = Memo::new(move |_| all.read().get(index).cloned());
        move || this.get().map(|(broken, when)| view! { <OneBreak broken when /> })
    };
    view! {
        <Show when=move || total.get() != 0>
            <Veil current=Signal::derive(move || plan.is_current())>
                <For each=move || 0..total.get().min(pager.shown()) key=|index| *index children=one />
                <ShowMore pager total />
            </Veil>
        </Show>
    }
}

#[component]
fn OneBreak(broken: Break, when: &'static str) -> impl IntoView {
    let (state, Break { service, writer, share, finding, message, .. }) = (use_state(), broken);
    let share = share.map(|share| format!(", with {}% of traffic,", percent(share))).unwrap_or_default();
    let heading = Signal::derive(move || format!("{}{share} {when} on {} data", code(&service), state.name(writer)));
    let cause = match finding {
        Some(finding) => Either::Left(view! { <FindingCard finding /> }),
        None => Either::Right(view! { <Prose text=message /> }),
    };
    view! { <div class="break"><Prose class="strong" text=heading />{cause}</div> }
}
