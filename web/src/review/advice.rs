//! Which mode a subject should have, and how to set it.

use leptos::prelude::*;
use skew_model::{Advice, Answers, Loophole, Version, protocol::Request};

use super::{has_services, items};
use crate::{
    legacy::{
        Part, all, button, checkbox, code, disclosure, div, fading, item, list, live, para, scroller, sentence, span,
        subheading,
    },
    state::State,
};

pub fn advising(state: State, open: RwSignal<bool>) -> AnyView {
    let answers = RwSignal::new(Answers::default());
    let advice = state.query::<Advice>(move || Some(Request::Advice(answers.get())));
    let questions = live(move || {
        let question = |text, field: fn(&mut Answers) -> &mut bool| {
            checkbox(text, *field(&mut answers.get()), move |yes| *field(&mut answers.write()) = yes)
        };
        match has_services(state) {
            true => para("muted", "From the services that you listed:"),
            false => all![
                question(Answers::OLD_CONSUMERS, |it| &mut it.old_consumers),
                question(Answers::OLD_PRODUCERS, |it| &mut it.old_producers),
                question(Answers::REPLAY, |it| &mut it.replay),
            ],
        }
    });
    all![
        questions,
        fading(move || advice.is_current(), live(move || Some(recommendation(state, &*advice.get()?, open))))
    ]
}

fn recommendation(state: State, advice: &Advice, open: RwSignal<bool>) -> AnyView {
    let (mode, reason) = (advice.mode, advice.reasons.join(" "));
    let in_use = state.with(|review| review.mode == mode);
    let choose = move || {
        state.edit(|review| {
            review.mode = mode;
            review.reason.get_or_insert_with(|| reason.clone());
        });
    };
    let label = if in_use { format!("{mode} is chosen") } else { format!("Use {mode}") };
    let loopholes = advice.loopholes.iter().map(|it| loophole(state, it, open)).collect::<Vec<_>>();
    let names = advice.names.iter().map(|it| {
        let command = scroller("snippet", &format!("Command for {}", it.registry), it.request.as_str().into_part());
        disclosure(all![format!("{}: ", it.registry), code("", it.name.clone())], command)
    });
    all![
        para("recommended", all!["The weakest mode that protects everyone is ", span("strong", mode.name()), "."]),
        list("", items(&advice.reasons)),
        div("buttons", button(label, choose).class("button primary").disabled(in_use)),
        subheading("", "What a weaker mode lets through"),
        list("", loopholes),
        subheading("", "Its name, and the command that sets it"),
        names.collect::<Vec<_>>(),
    ]
}

fn loophole(state: State, loophole: &Loophole, open: RwSignal<bool>) -> AnyView {
    let (mode, texts) = (loophole.mode, loophole.texts.clone());
    let show = move || {
        let mut review = state.peek(Clone::clone);
        let files = review.versions.iter().rfind(|it| !it.deleted).map(|it| it.files.clone()).unwrap_or_default();
        review.versions.extend(texts.iter().map(|text| Version { files: files.clone(), ..Version::new(text) }));
        review.mode = mode;
        open.set(false);
        state.replace(review, crate::state::Origin::Own);
    };
    let show =
        (!loophole.texts.is_empty()).then(|| button("Open it", show).class("link").hint("Opens a copy of this review"));
    item("", all![sentence(&loophole.message), " ", show])
}
