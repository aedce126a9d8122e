//! What stands around the editor when a version needs it: its files, its problems, its roots and its inferred schema.

use leptos::prelude::*;
use skew_model::{
    FormatId, InputFile, Problem, Tone, VersionReport,
    protocol::Request,
    text::{self, code},
};

use crate::{
    findings::place,
    host::file_receiver,
    state::State,
    ui::{all, button, chip, disclosure, div, item, list, live, para, scroller, select, sentence, when},
};

const PROBLEMS_SHOWN: usize = 8;
/// A line up to this long reads well enough as it is.
const ROOMY_LINE: usize = 100;

pub fn add_file(state: State, index: usize, name: String, text: String) {
    if !name.is_empty() {
        state.edit_version(index, |version| _ = version.files.entry(name.clone()).or_insert(text));
        state.version.set(index);
        state.file.set(Some(name));
    }
}

pub fn files(state: State) -> Option<AnyView> {
    let (index, shown) = (state.version.get(), state.file.get());
    let names: Vec<_> = state.with(|it| Some(it.versions.get(index)?.files.keys().cloned().map(Some).collect()))?;
    if names.is_empty() {
        return None;
    }
    let tab = |file: Option<String>| {
        let (label, pressed) = (file.clone().unwrap_or_else(|| "Main schema".into()), file == shown);
        all![button(label, move || state.file.set(file.clone())).class("button small").pressed(pressed)]
    };
    let tabs: Vec<_> = [None].into_iter().chain(names).map(tab).collect();
    let remove = shown.filter(|_| !state.options.readonly).map(|file| {
        let remove = move || {
            state.edit_version(index, |version| drop(version.files.remove(&file)));
            state.confirm(format!("Removed {}.", code(&file)));
        };
        button("Remove this file", remove).class("link")
    });
    Some(div("buttons files", all![tabs, remove]))
}

/// The problems of the version in the editor and of the review as a whole, then the other versions' errors.
pub fn problems(state: State) -> Option<AnyView> {
    let (report, index) =
        (state.report().filter(|it| !it.problems.is_empty() && !state.is_blank())?, state.version.get());
    let here = |problem: &&Problem| problem.version.is_none_or(|it| it == index);
    let elsewhere = report.problems.iter().filter(|it| !here(it) && it.is_error());
    let problems: Vec<_> = report.problems.iter().filter(here).chain(elsewhere).collect();
    let mut rows: Vec<_> = problems.iter().take(PROBLEMS_SHOWN).map(|it| problem(state, it)).collect();
    if problems.len() > PROBLEMS_SHOWN {
        rows.push(item("muted", format!("And {} more.", problems.len() - PROBLEMS_SHOWN)));
    }
    (!rows.is_empty()).then(|| list("plain spaced problems", rows))
}

fn problem(state: State, problem: &Problem) -> AnyView {
    let label = if problem.is_error() { chip("bad", "error") } else { chip("warning", "warning") };
    let at = problem.version.map(|version| match problem.location() {
        Some(at) => place(state, version, &at),
        None => all![button(state.name(version), move || state.select(version)).class("chip muted")],
    });
    let missing = problem.version.zip(problem.missing_file.clone()).filter(|_| !state.options.readonly);
    let prompt = missing.map(|(version, name)| {
        let (label, chosen) = (sentence(&format!("Choose {}…", code(&name))), name.clone());
        let choose = button(label, move || choose_file(state, chosen.clone())).class("button small");
        let paste = button("Paste its text", move || add_file(state, version, name.clone(), String::new()));
        div("buttons", all![choose, paste.class("button small")])
    });
    item("lead-in", all![label, div("stack", all![div("", all![sentence(&problem.message), " ", at]), prompt])])
}

fn choose_file(state: State, name: String) {
    let receive = file_receiver(move |files| match files.as_deref() {
        Ok([file, ..]) => supply(state, &[(name.clone(), file)]),
        Ok([]) => {}
        Err(why) => state.tell(Tone::Bad, why),
    });
    state.browser().choose_files(false, receive);
}

/// Each version that asks for a file, with the name that it asks for.
fn missing(state: State) -> Vec<(usize, String)> {
    let report = untrack(|| state.report());
    report.iter().flat_map(|it| &it.problems).filter_map(|it| it.version.zip(it.missing_file.clone())).collect()
}

/// Takes dropped files as references, provided that every one of them has been asked for.
pub fn take_missing(state: State, files: &[InputFile]) -> bool {
    let missing = missing(state);
    let name_for = |file: &InputFile| {
        let asked = missing.iter().find(|it| it.1.rsplit('/').next() == file.path.rsplit('/').next());
        asked.map(|it| it.1.clone())
    };
    let named: Option<Vec<_>> = files.iter().map(|file| Some((name_for(file)?, file))).collect();
    named.map(|named| supply(state, &named)).is_some()
}

/// Gives each file to every version that asks for it by that name.
fn supply(state: State, files: &[(String, &InputFile)]) {
    let mut texts = Vec::new();
    for (name, file) in files {
        match str::from_utf8(&file.bytes) {
            Ok(text) => texts.push((name, text)),
            Err(_) => return state.tell(Tone::Bad, format!("{} is not UTF-8 text.", code(&file.path))),
        }
    }
    state.edit(|review| {
        for (index, name) in missing(state) {
            if let Some((version, (_, text))) =
                review.versions.get_mut(index).zip(texts.iter().find(|it| *it.0 == name))
            {
                version.files.insert(name, text.to_string());
            }
        }
    });
    let names = text::list(texts.iter().map(|it| code(it.0)));
    state.confirm(format!("Added {names} wherever a version asked for it."));
}

/// Registries keep a schema on one line, where neither a change nor a finding can be made out.
pub fn one_line(state: State) -> AnyView {
    let is_crammed = move || {
        state.revision.track();
        let crammed = |text: &str| text.len() > ROOMY_LINE && text.starts_with(['{', '[']) && !text.contains('\n');
        state.peek(|review| review.versions.get(state.version.get()).is_some_and(|it| crammed(it.text.trim_end())))
    };
    let indent = move || {
        let revision = state.revision.get_untracked();
        state.ask(Request::Indented, move |answer: Result<Vec<String>, String>| {
            let Some(texts) = answer.ok().filter(|_| state.revision.get_untracked() == revision) else { return };
            replace_texts(state, None, texts);
            match state.revision.get_untracked() == revision {
                true => {
                    state.tell(Tone::Warning, "Only valid JSON of up to 256 KB, with no comments, can be laid out.")
                }
                false => state.confirm("Laid out each version that was on one line."),
            }
        });
    };
    when(is_crammed, move || button("Lay out the JSON on several lines", indent).class("link"))
}

fn replace_texts(state: State, format: Option<FormatId>, texts: Vec<String>) {
    state.edit(|review| {
        review.format = format.or(review.format);
        review.versions.iter_mut().zip(texts).for_each(|(version, text)| version.text = text);
    });
}

pub fn roots(state: State) -> Option<AnyView> {
    let chosen = state.with(|review| review.message.clone());
    let mut roots = state.shown().get().map(|it| it.roots.clone()).unwrap_or_default();
    if roots.len() < 2 && chosen.is_none() {
        return None;
    }
    roots.extend(chosen.clone().filter(|it| !roots.contains(it)));
    let position = roots.iter().position(|it| Some(it) == chosen.as_ref()).map_or(0, |it| it + 1);
    let options = ["Automatic".into()].into_iter().chain(roots.iter().cloned()).collect();
    let label = if state.format() == FormatId::Protobuf { "Message to follow" } else { "Record to follow" };
    Some(select(label, options, position, move |index| {
        state.edit(|review| review.message = index.checked_sub(1).map(|it| roots[it].clone()))
    }))
}

pub fn inferred(state: State) -> AnyView {
    let conversions = move || state.shown().get().map(|it| it.conversions.clone()).unwrap_or_default();
    let offer = move |format: FormatId| {
        all![button(format!("Take over as {}", format.label()), move || take_over(state, format, Vec::new()))]
    };
    let content = move || {
        let conversions = conversions();
        let text = conversions.first()?.text.clone();
        let offers: Vec<_> =
            conversions.iter().filter(|_| !state.options.readonly).map(|it| offer(it.format)).collect();
        Some(all![scroller("snippet tall", "Inferred schema", text.into_any()), div("buttons", offers)])
    };
    let hint =
        "These are sample events, so their schema is inferred. Add more samples to show which properties are optional.";
    when(
        move || !conversions().is_empty(),
        move || all![para("muted", hint), disclosure("The inferred schema", live(content))],
    )
}

/// Asks for each version's schema in turn, then replaces all the samples in one step.
fn take_over(state: State, format: FormatId, mut texts: Vec<String>) {
    let (index, revision) = (texts.len(), state.revision.get_untracked());
    if index == state.peek(|review| review.versions.len()) {
        replace_texts(state, Some(format), texts);
        return state.confirm(format!("Each version is now its inferred schema, as {}.", format.label()));
    }
    state.ask(Request::Version(index), move |answer: Result<VersionReport, String>| {
        match answer.ok().and_then(|it| it.conversions.into_iter().find(|it| it.format == format)) {
            _ if state.revision.get_untracked() != revision => {}
            Some(conversion) => {
                texts.push(conversion.text);
                take_over(state, format, texts);
            }
            None => {
                let name = state.peek(|review| review.name_of(index));
                state.tell(Tone::Bad, format!("{name} has no {} form, so nothing was changed.", format.label()));
            }
        }
    });
}
