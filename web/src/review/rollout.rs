//! The plan's steps, to step through or to put in another order.

use leptos::prelude::*;
use skew_model::{Action, Move, Step, protocol::Request, text};

use super::{items, numbered, shared, timeline::timeline};
use crate::{
    legacy::{
        Pager, all, button, card, chip, disclosure, div, effect, fading, item, list, live, prose, sentence, span, when,
    },
    state::{Query, State},
};

#[derive(Clone, Copy)]
struct Rollout {
    state: State,
    /// The user's own order, while they are trying one.
    own: RwSignal<Option<Vec<Move>>>,
    rehearsal: Query<Vec<Step>>,
    /// How many steps are done, while the user steps through them.
    done: RwSignal<Option<usize>>,
}

/// Whether the plan's card is there. It then tells the newest version's deploy order too.
pub fn has_rollout(state: State) -> bool {
    state.shows(crate::options::Panel::Plan) && shared().plan.get().is_some_and(|plan| !plan.outcomes.is_empty())
}

pub fn rollout(state: State) -> AnyView {
    let plan = shared().plan;
    when(
        move || has_rollout(state),
        move || {
            let (own, done) = (RwSignal::new(None::<Vec<Move>>), RwSignal::new(None));
            let rollout =
                Rollout { state, own, done, rehearsal: state.query(move || own.get().map(Request::Rehearse)) };
            effect(move || {
                // Another plan has other steps.
                plan.get();
                own.set(None);
                done.set(None);
            });
            let summary = live(move || {
                let plan = plan.get()?;
                let blockers = (!plan.blockers.is_empty()).then(|| list("blockers", items(&plan.blockers)));
                Some(all![prose(if plan.feasible { "" } else { "bad strong" }, &plan.summary), blockers])
            });
            let steps = when(move || plan.get().is_some_and(|it| !it.steps.is_empty()), move || rollout.walk());
            let order = live(move || {
                let report = state.report()?;
                let last = report.transitions.last()?;
                let title = format!(
                    "By the schemas alone, {} to {}: {}",
                    state.name(last.from),
                    state.name(last.to),
                    last.order.label()
                );
                let notes: Vec<_> = last.notes.iter().map(|note| prose("aside", note)).collect();
                Some(all![disclosure(title, all![prose("", &last.advice), prose("muted", &last.rollback)]), notes])
            });
            card("rollout", "Rollout plan", fading(move || plan.is_current(), all![summary, steps, order]))
        },
    )
}

impl Rollout {
    fn steps(self) -> Vec<Step> {
        let rehearsed = self.rehearsal.get().filter(|_| self.own.read().is_some());
        rehearsed.map(|steps| steps.to_vec()).or_else(|| Some(shared().plan.get()?.steps.clone())).unwrap_or_default()
    }

    fn walk(self) -> AnyView {
        let pager = Pager::new(12);
        let lines = live(move || {
            let steps = self.steps();
            let shown = pager.shown().max(self.done.get().unwrap_or_default());
            let lines = steps.iter().enumerate().take(shown).map(|(index, step)| self.line(index, step, steps.len()));
            all![numbered("steps", lines.collect()), pager.more(steps.len())]
        });
        let picture = live(move || Some(timeline(self.state, &*shared().plan.get()?, &self.steps(), self.done.get())));
        let status = live(move || self.status());
        all![lines, picture, live(move || self.controls()), view! { <div role="status">{status}</div> }.into_any()]
    }

    fn line(self, index: usize, step: &Step, total: usize) -> AnyView {
        let undo = step.rollback.as_ref().filter(|_| step.what.action != Action::SetMode);
        let is_now = self.done.get() == Some(index + 1);
        let undo = undo.map(|it| {
            // The reason is a step away, so that the list stays short.
            let brief = it.until_step.filter(|_| !is_now).map(|step| format!("can roll back until step {step}"));
            span(if it.possible { "undo" } else { "undo warning" }, brief.unwrap_or_else(|| it.text.clone()))
        });
        let broken = (!step.broken.is_empty()).then(|| chip("bad", format!("✕ {} broken", text::list(&step.broken))));
        let arrows = self.own.read().is_some().then(|| {
            let arrow = |glyph, word, to: usize| {
                let label = format!("Move step {} {word}", index + 1);
                button(glyph, move || self.swap(index, to)).class("icon").named(label).disabled(to >= total)
            };
            span("arrows", all![arrow("↑", "up", index.wrapping_sub(1)), arrow("↓", "down", index + 1)])
        });
        let class = if is_now { "now" } else { "" };
        item(class, all![arrows, sentence(&step.text), " ", undo, " ", broken])
    }

    fn swap(self, from: usize, to: usize) {
        if let Some(moves) = self.own.write().as_mut().filter(|moves| from.max(to) < moves.len()) {
            moves.swap(from, to);
        }
        let arrow = if to < from { "first" } else { "last" };
        self.state.reveal(&format!(".steps li:nth-child({}) .arrows button:{arrow}-child", to + 1), true);
    }

    fn controls(self) -> AnyView {
        let (done, total, reordering) = (self.done.get(), self.steps().len(), self.own.read().is_some());
        let forward = if done.is_some() { "Next step" } else { "Step through" };
        let reorder = move || {
            self.own.set((!reordering).then(|| untrack(|| self.steps()).into_iter().map(|it| it.what).collect()))
        };
        div(
            "buttons",
            all![
                button(forward, move || self.done.set(Some(done.unwrap_or(0) + 1)))
                    .class("button small")
                    .disabled(done >= Some(total)),
                done.map(|done| button("Back", move || self.done.set(Some(done - 1).filter(|&it| it > 0)))
                    .class("button small")),
                button(if reordering { "Restore the plan" } else { "Try another order" }, reorder)
                    .class("button small"),
            ],
        )
    }

    fn status(self) -> Option<AnyView> {
        let steps = self.steps();
        let (lead, step) = match self.done.get() {
            Some(done) => (format!("After step {done}"), steps.get(done - 1)?),
            None if self.own.read().is_none() => return None,
            None => match steps.iter().position(|step| !step.broken.is_empty()) {
                Some(first) => (format!("In this order, at step {}", first + 1), &steps[first]),
                None => ("In this order".into(), steps.last()?),
            },
        };
        Some(match step.broken.as_slice() {
            [] => prose("good", &format!("{lead}, nobody is broken.")),
            [one] => prose("bad", &format!("{lead}, {one} is broken.")),
            several => prose("bad", &format!("{lead}, {} are broken.", text::list(several))),
        })
    }
}
