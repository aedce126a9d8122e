use skew_engine::Engine;
use skew_js::Session;
use skew_model::{EngineId, FormatId};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn session() -> Session {
    Session::new(EngineId::JsonSchema, |format| match format {
        FormatId::JsonSample => Engine::new(skew_json_schema::JsonSample::default()),
        _ => Engine::new(skew_json_schema::JsonSchema::default()),
    })
}

fn main() {
    console_error_panic_hook::set_once();
}
