//! Skew's page: it edits a review, and renders what the worker answers.
//!
//! Invariants: it decides nothing, and links no engine or format crate. It may be mounted many times in one document,
//! inside shadow roots, so it keeps no globals and looks nothing up in the document. A review's text is only ever
//! rendered as text.

mod answer;
mod changes;
mod details;
mod editors;
mod example;
mod findings;
mod header;
mod history;
mod host;
mod layout;
mod learn;
mod matrix;
mod messages;
mod modes;
mod notices;
mod opening;
mod options;
mod review;
mod settings;
mod share;
mod state;
mod tabs;
mod ui;
mod versions;
mod worker;

use std::any::Any;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::{host::Host, layout::Playground, options::Options, state::State};

/// A playground on screen. Freeing it takes the playground down.
#[wasm_bindgen]
pub struct Mounted {
    _view: Box<dyn Any>,
}

/// Renders a playground into `root`. `options` is [`Options`] as JSON.
#[wasm_bindgen]
pub fn mount(root: web_sys::HtmlElement, host: Host, options: &str) -> Result<Mounted, JsError> {
    console_error_panic_hook::set_once();
    let mut options: Options = serde_json::from_str(options)?;
    let view = leptos::mount::mount_to(root, move || {
        let input = options.take_input();
        view! { <Playground state=State::new(host, options) input /> }
    });
    Ok(Mounted { _view: Box::new(view) })
}
