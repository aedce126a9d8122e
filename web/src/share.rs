//! The link, the file and the embed code.

use leptos::prelude::*;
use skew_model::protocol::Request;

use crate::{
    host::flag_receiver,
    options::{EMBED_PANELS, PANELS},
    state::State,
    ui::{all, button, checkbox, disclosure, div, live, para, prose, scroller, select, span},
};

/// Discord cuts a message here, and Slack at twice this.
const CHAT_CHARACTERS: usize = 2000;

pub fn download(state: State) {
    let subject = state.peek(|review| review.subject.clone()).unwrap_or_else(|| "review".into());
    state.browser().download(&format!("{subject}.skew.json"), &state.review_json());
}

pub fn copy(state: State, what: &'static str, text: &str, status: RwSignal<String>) {
    let done = flag_receiver(move |copied| {
        status.try_set(match copied {
            true => format!("{what} copied."),
            false => "The browser would not copy it. Select it below, and copy it yourself.".into(),
        });
    });
    state.browser().copy(text, done);
}

pub fn sharing(state: State, _: RwSignal<bool>) -> AnyView {
    let payload = RwSignal::new(String::new());
    let status = RwSignal::new(String::from("Making the link…"));
    state.ask(Request::Link, move |answer: Result<String, String>| match answer {
        Ok(made) => {
            copy(state, "Link", &state.options.link(&made), status);
            payload.try_set(made);
        }
        Err(why) => drop(status.try_set(format!("No link could be made. {why}"))),
    });
    let link = move || Some(payload.get()).filter(|it| !it.is_empty()).map(|it| state.options.link(&it));
    let too_long = move || {
        let length = link().map(|it| it.len()).filter(|&it| it > CHAT_CHARACTERS)?;
        let text = format!("This link has {length} characters, and chat tools may cut it off. Send the file instead.");
        Some(prose("aside", &text))
    };
    let copy_link = move || link().into_iter().for_each(|link| copy(state, "Link", &link, status));
    let status_line = live(move || status.get());
    all![
        view! { <p class="strong" role="status">{status_line}</p> }.into_any(),
        para("muted", "The link holds the whole review, so nothing is uploaded. Whoever has it can read the schemas."),
        live(move || link().map(|link| scroller("snippet", "Link", link.into_any()))),
        live(too_long),
        div("buttons", all![button("Copy link", copy_link), button("Download as a file", move || download(state))]),
        disclosure("Embed it in a page", embedding(state, payload, status)),
    ]
}

fn embedding(state: State, payload: RwSignal<String>, status: RwSignal<String>) -> AnyView {
    const THEMES: [&str; 3] = ["auto", "light", "dark"];
    let (iframe, readonly, theme) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(0));
    let panels = PANELS.map(|name| (name, RwSignal::new(EMBED_PANELS.contains(&name))));
    let code = move || {
        let chosen: Vec<_> = panels.iter().filter(|it| it.1.get()).map(|it| it.0).collect();
        let mut settings = Vec::new();
        settings.extend((chosen != EMBED_PANELS).then(|| ("panels", chosen.join(","))));
        settings.extend((theme.get() > 0).then(|| ("theme", THEMES[theme.get()].into())));
        settings.extend(readonly.get().then(|| ("readonly", String::new())));
        let write = if iframe.get() { iframe_code } else { element_code };
        write(&state.options.page_url, &payload.read(), &settings)
    };
    let switch =
        |label: &'static str, on: RwSignal<bool>| live(move || checkbox(label, on.get(), move |it| on.set(it)));
    all![
        div("buttons", all![span("muted", "Panels"), Vec::from(panels.map(|(name, on)| switch(name, on)))]),
        live(move || select("Theme", THEMES.map(Into::into).into(), theme.get(), move |index| theme.set(index))),
        switch("Read-only", readonly),
        switch("Use an `iframe` instead of the element", iframe),
        scroller("snippet", "Embed code", live(code)),
        div("buttons", button("Copy embed code", move || copy(state, "Embed code", &code(), status))),
    ]
}

/// Defines the element, and sizes iframes.
fn script(page: &str) -> String {
    let folder = &page[..page.rfind('/').map_or(0, |slash| slash + 1)];
    format!("<script type=\"module\" src=\"{folder}embed.js\"></script>")
}

fn element_code(page: &str, payload: &str, settings: &[(&str, String)]) -> String {
    let mut code = format!("{}\n<skew-playground", script(page));
    for (name, value) in settings {
        code += &if value.is_empty() { format!(" {name}") } else { format!(" {name}=\"{value}\"") };
    }
    format!("{code} review=\"{payload}\"></skew-playground>")
}

fn iframe_code(page: &str, payload: &str, settings: &[(&str, String)]) -> String {
    let mut source = format!("{page}?embed");
    for (name, value) in settings {
        source += &if value.is_empty() { format!("&amp;{name}") } else { format!("&amp;{name}={value}") };
    }
    let looks = r#"title="Skew" loading="lazy" width="100%" height="560" style="border: 0""#;
    format!("<iframe {looks} src=\"{source}#review={payload}\"></iframe>\n{}", script(page))
}
