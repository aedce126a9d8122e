//! Skew's page: it edits a review, and renders what the worker answers.
//!
//! Invariants: it decides nothing, and links no engine or format crate. It may be mounted many times in one document,
//! inside shadow roots, so it keeps no globals and looks nothing up in the document. A review's text is only ever
//! rendered as text.
//!
//! Each distinct view type adds to the download, so views are erased to `AnyView` early and built from [`ui`].

mod changes;
mod example;
mod findings;
mod header;
mod host;
mod layout;
mod learn;
mod matrix;
mod meaning;
mod opening;
mod options;
mod panels;
mod review;
mod settings;
mod share;
mod state;
mod ui;
mod verdict;
mod versions;
pub mod worker;

use std::any::Any;

use wasm_bindgen::prelude::*;

use crate::{host::Host, options::Options, state::State};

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
        let state = State::provide(host, options);
        opening::arrive(state, input);
        layout::playground(state)
    });
    Ok(Mounted { _view: Box::new(view) })
}
