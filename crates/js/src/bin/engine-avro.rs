use skew_engine::Engine;
use skew_js::Session;
use skew_model::EngineId;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn session() -> Session {
    Session::new(EngineId::Avro, |_| Engine::new(skew_avro::Avro::default()))
}

fn main() {
    console_error_panic_hook::set_once();
}
