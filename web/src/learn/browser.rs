//! The Rust side of `ts/page/course.ts`.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::{opening, state::State};

#[wasm_bindgen]
extern "C" {
    pub type CourseBrowser;
    #[wasm_bindgen(method, js_name = watchAddress)]
    fn watch_address(this: &CourseBrowser, show: JsValue, visit: JsValue);
    #[wasm_bindgen(method, js_name = startAtTop)]
    pub fn start_at_top(this: &CourseBrowser);
    /// For a step that is done, the value of the learner's choice, which may be empty. `step` counts from 0.
    #[wasm_bindgen(method, js_name = stepResult)]
    pub fn step_result(this: &CourseBrowser, lesson: &str, step: usize) -> Option<String>;
    #[wasm_bindgen(method, js_name = saveStepResult)]
    pub fn save_step_result(this: &CourseBrowser, lesson: &str, step: usize, choice: &str);
}

pub fn of(state: State) -> CourseBrowser {
    state.browser().unchecked_into()
}

/// Keeps `fragment` current, and gives each link within the page an entry in the browser's history.
pub fn watch_address(state: State, fragment: RwSignal<String>) {
    let owner = Owner::current().expect("a component has an owner");
    let show = Closure::<dyn Fn(String)>::new(move |now| fragment.set(now));
    let visit = Closure::<dyn Fn(String)>::new(move |hash: String| owner.with(|| opening::visit(&hash)));
    of(state).watch_address(show.into_js_value(), visit.into_js_value());
}
