//! The code that puts this review in another page.

use leptos::prelude::*;
use skew_model::protocol::Request;

use super::copy;
use crate::{
    options::Panel,
    state::use_state,
    ui::{Checkbox, Select, Snippet},
};

const THEMES: [&str; 3] = ["auto", "light", "dark"];

#[component]
pub fn EmbedCode() -> impl IntoView {
    let state = use_state();
    let payload = state.query::<String>(|| Some(Request::Link));
    let (iframe, readonly, theme) = (RwSignal::new(false), RwSignal::new(false), RwSignal::new(THEMES[0]));
    let panels = Panel::ALL.map(|panel| (panel, RwSignal::new(Panel::EMBED.contains(&panel))));
    let code = Signal::derive(move || {
        let chosen: Vec<_> = panels.iter().filter(|it| it.1.get()).map(|it| it.0).collect();
        let names: Vec<_> = chosen.iter().map(|it| it.name()).collect();
        let mut settings = Vec::new();
        settings.extend((chosen != Panel::EMBED).then(|| ("panels", names.join(","))));
        settings.extend((theme.get() != THEMES[0]).then(|| ("theme", theme.get().into())));
        settings.extend(readonly.get().then(|| ("readonly", String::new())));
        let write = if iframe.get() { iframe_code } else { element_code };
        payload.get().map(|it| write(&state.options().page_url, &it, &settings)).unwrap_or_default()
    });
    let switch = |label: &'static str, on: RwSignal<bool>| view! { <Checkbox label checked=on on_change=move |it: bool| on.set(it) /> };
    let (themes, status) =
        (Signal::stored(THEMES.map(|it| (it, it.to_owned())).to_vec()), RwSignal::new(String::new()));
    let copy_code = move |_| copy(state, "Embed code", &code.get(), status);
    view! {
        <div class="buttons"><span class="muted">"Panels"</span>{panels.map(|(panel, on)| switch(panel.name(), on))}</div>
        <Select<&str> label="Theme" options=themes value=theme on_change=move |it: &'static str| theme.set(it) />
        {switch("Read-only", readonly)}
        {switch("Use an `iframe` instead of the element", iframe)}
        <Snippet label="Embed code" text=code />
        <div class="buttons">
            <button type="button" class="button" disabled=move || code.read().is_empty() on:click=copy_code>
                "Copy embed code"
            </button>
            <span role="status">{status}</span>
        </div>
    }
}

/// Defines the element, and sizes iframes. A module would load only from a host that sends a CORS header.
fn script(page: &str) -> String {
    let folder = &page[..page.rfind('/').map_or(0, |slash| slash + 1)];
    format!("<script defer src=\"{folder}embed.js\"></script>")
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
