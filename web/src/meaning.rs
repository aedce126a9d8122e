//! What no checker can see: renames and changes of meaning, which the user declares.

use leptos::prelude::*;
use skew_model::{Problem, Report, VersionReport, protocol::Request, text::code};

use crate::{
    state::State,
    ui::{
        Dialog, Part, all, button, disclosure, div, item, list, live, para, prose, select, sentence, span, subheading,
    },
};

/// The report's assumptions, with the way to declare what it cannot check.
pub fn notes(state: State) -> AnyView {
    let open = RwSignal::new(false);
    let card = live(move || {
        let report = state.report().filter(|it| !it.problems.iter().any(Problem::is_error) && !it.notes.is_empty())?;
        let assumed = report.notes.iter().filter(|it| *it != Report::MEANING_NOTE);
        let can_mark = !state.options.readonly && state.shown().get().is_some_and(|it| it.previous.is_some());
        let mark = button("Mark a change of meaning or a rename", move || open.set(true)).class("link");
        let assumed: Vec<_> = assumed.map(|note| prose("", note)).collect();
        let assumed = (!assumed.is_empty()).then(|| disclosure("What these answers assume", assumed));
        Some(div(
            "card notes muted",
            all![para("", all![Report::MEANING_NOTE, " ", can_mark.then_some(mark)]), assumed],
        ))
    });
    all![card, view! { <Dialog title="Meaning and renames" open>{declarations(state)}</Dialog> }.into_any()]
}

fn set_meaning(state: State, version: usize, path: &str, changed: bool) {
    state.edit_version(version, |version| {
        version.meaning_changed.retain(|it| it != path);
        version.meaning_changed.extend(changed.then(|| path.to_owned()));
    });
}

/// `None` denies a guessed rename.
fn set_rename(state: State, version: usize, old: &str, new: Option<&str>) {
    state.edit_version(version, |version| drop(version.renamed.insert(old.into(), new.map(Into::into))));
    let fate = new.map_or_else(|| "removed, not renamed".into(), |new| format!("renamed to {}", code(new)));
    state.confirm(format!("{} is marked as {fate}.", code(old)));
}

pub fn meaning_question(state: State, version: usize, question: &str, path: &str) -> AnyView {
    if state.options.readonly || path.is_empty() {
        return prose("muted", question);
    }
    let path = path.to_owned();
    let yes = move || {
        set_meaning(state, version, &path, true);
        state.confirm(format!("{} is marked as having changed its meaning.", code(&path)));
    };
    let answer = button("Yes, its meaning changed", yes).class("button small");
    div("question", all![span("", sentence(question)), answer])
}

pub fn rename_question(state: State, version: usize, old: &str, new: &str) -> AnyView {
    let answer = |label: &str, new: Option<String>| {
        let old = old.to_owned();
        button(label, move || set_rename(state, version, &old, new.as_deref())).class("button small")
    };
    let question = span("", sentence(&format!("Was {} renamed to {}?", code(old), code(new))));
    let answers = || all![question, answer("Yes, renamed", Some(new.into())), answer("No, unrelated", None)];
    (!state.options.readonly).then(|| div("question", answers())).into_part()
}

fn declarations(state: State) -> AnyView {
    let version = state.version.get_untracked();
    let previous = state.answer::<VersionReport>(move || Some(Request::Version(state.shown().get()?.previous?)));
    let new_paths = move || state.shown().get().map(|it| it.paths.clone()).unwrap_or_default();
    let old_paths = move || previous.get().map(|it| it.paths.clone()).unwrap_or_default();
    let picker = move |label: &str, paths: Vec<String>, chosen: &str, pick: Box<dyn Fn(&str)>| {
        let options: Vec<_> = ["Choose a field".into()].into_iter().chain(paths).collect();
        let position = options.iter().position(|it| it == chosen).unwrap_or_default();
        select(label, options.clone(), position, move |index| {
            if index > 0 {
                pick(&options[index]);
            }
        })
    };
    let old = RwSignal::new(String::new());
    let mark = move |path: &str| set_meaning(state, version, path, true);
    let rename = move |new: &str| set_rename(state, version, &std::mem::take(&mut *old.write()), Some(new));
    all![
        para(
            "muted",
            "A schema cannot show that a field now holds euros instead of cents. Say so here, and consumers that need the field count as broken."
        ),
        subheading("", format!("In {}", state.name(version))),
        live(move || declared(state, version)),
        live(move || {
            state.revision.track();
            picker("Changed its meaning", new_paths(), "", Box::new(mark))
        }),
        live(move || picker("Was renamed", old_paths(), &old.read(), Box::new(move |path| old.set(path.into())))),
        live(move || (!old.read().is_empty()).then(|| picker("To", new_paths(), "", Box::new(rename)))),
    ]
}

fn declared(state: State, index: usize) -> Option<AnyView> {
    let (meanings, renames) =
        state.with(|it| it.versions.get(index).map(|it| (it.meaning_changed.clone(), it.renamed.clone())))?;
    let line = |text: String, withdraw: Box<dyn Fn()>| {
        item("", all![sentence(&text), " ", button("Withdraw", withdraw).class("link")])
    };
    let meanings = meanings.into_iter().map(|path| {
        let text = format!("{} changed its meaning.", code(&path));
        line(text, Box::new(move || set_meaning(state, index, &path, false)))
    });
    let renames = renames.into_iter().map(|(old, new)| {
        let fate = new.map_or_else(|| "not renamed".into(), |new| format!("renamed to {}", code(new)));
        let text = format!("{} was {fate}.", code(&old));
        line(text, Box::new(move || state.edit_version(index, |version| drop(version.renamed.remove(&old)))))
    });
    Some(list("plain", meanings.chain(renames).collect::<Vec<_>>()))
}
