//! What stands under the editors when a review calls for it.

use leptos::prelude::*;
use skew_model::{FormatId, Tone, VersionReport, protocol::Request};

use crate::{
    details::use_details,
    state::{State, use_state},
    ui::{Disclosure, Select, Snippet},
};

/// A line up to this long reads well enough as it is.
const ROOMY_LINE: usize = 100;

#[component]
pub fn Extras() -> impl IntoView {
    view! { <IndentOffer /> <RootChoice /> <InferredSchema /> }
}

/// Registries keep a schema on one line, where neither a change nor a finding can be made out.
#[component]
fn IndentOffer() -> impl IntoView {
    let state = use_state();
    let is_crammed = move || {
        let crammed = |text: &str| text.len() > ROOMY_LINE && text.starts_with(['{', '[']) && !text.contains('\n');
        let (review, mut on_screen) = (state.review(), state.compared().into_iter().chain([state.selected()]));
        !state.is_readonly()
            && on_screen.any(|it| review.versions.get(it).is_some_and(|it| crammed(it.text.trim_end())))
    };
    view! {
        <Show when=is_crammed>
            <button type="button" class="link" on:click=move |_| state.spawn(indent(state))>
                "Lay out the JSON on several lines"
            </button>
        </Show>
    }
}

async fn indent(state: State) {
    let revision = state.revision();
    let texts = state.ask::<Vec<String>>(Request::Indented).await;
    let Some(texts) = texts.ok().filter(|_| state.revision() == revision) else { return };
    replace_texts(state, None, texts);
    match state.revision() == revision {
        true => state.tell(Tone::Warning, "Skew can lay out only valid JSON of up to 256 KB, with no comments."),
        false => state.confirm("Laid out each version that was on one line."),
    }
}

fn replace_texts(state: State, format: Option<FormatId>, texts: Vec<String>) {
    state.edit(|review| {
        review.format = format.or(review.format);
        review.versions.iter_mut().zip(texts).for_each(|(version, text)| version.text = text);
    });
}

#[component]
fn RootChoice() -> impl IntoView {
    let (state, details) = (use_state(), use_details());
    let value = state.memo(|review| review.message.clone());
    let roots = Memo::new(move |_| details.version.get().map(|it| it.roots.clone()).unwrap_or_default());
    let options = Signal::derive(move || {
        let mut roots = roots.get();
        roots.extend(value.get().filter(|it| !roots.contains(it)));
        let roots = roots.into_iter().map(|it| (Some(it.clone()), it));
        [(None, "Automatic".to_owned())].into_iter().chain(roots).collect::<Vec<_>>()
    });
    let label = Signal::derive(move || {
        String::from(if state.format() == FormatId::Protobuf { "Message to follow" } else { "Record to follow" })
    });
    let has_choice = move || roots.read().len() > 1 || value.read().is_some();
    let choose = move |root: Option<String>| state.edit(|review| review.message = root);
    view! { <Show when=has_choice><Select<Option<String>> label options value on_change=choose /></Show> }
}

#[component]
fn InferredSchema() -> impl IntoView {
    let (state, details) = (use_state(), use_details());
    let conversions = Memo::new(move |_| details.version.get().map(|it| it.conversions.clone()).unwrap_or_default());
    let text = Signal::derive(move || conversions.read().first().map(|it| it.text.clone()).unwrap_or_default());
    let formats =
        move || conversions.read().iter().filter(|_| !state.is_readonly()).map(|it| it.format).collect::<Vec<_>>();
    view! {
        <Show when=move || !conversions.read().is_empty()>
            <Disclosure summary="The inferred schema">
                <p class="muted">"Add more sample events to a version to show which properties are optional."</p>
                <Snippet label="Inferred schema" text tall=true />
                <div class="buttons">
                    <For each=formats key=|it| *it let:format>
                        <button type="button" class="button small" on:click=move |_| state.spawn(convert(state, format))>
                            {format!("Continue as {}", format.label())}
                        </button>
                    </For>
                </div>
            </Disclosure>
        </Show>
    }
}

/// Replaces each version's samples with its inferred schema, in one step.
async fn convert(state: State, format: FormatId) {
    let (revision, mut texts) = (state.revision(), Vec::new());
    for (index, name) in state.names().into_iter().enumerate() {
        let version = state.ask::<VersionReport>(Request::Version(index)).await;
        match version.ok().and_then(|it| it.conversions.into_iter().find(|it| it.format == format)) {
            _ if state.revision() != revision => return,
            Some(conversion) => texts.push(conversion.text),
            None => {
                let why = format!("Skew can't write {name} as {}, so nothing was changed.", format.label());
                return state.tell(Tone::Bad, why);
            }
        }
    }
    replace_texts(state, Some(format), texts);
    state.confirm(format!("Each version is now its inferred schema, as {}.", format.label()));
}
