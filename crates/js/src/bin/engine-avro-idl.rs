use skew_engine::Engine;
use skew_js::Session;
use skew_model::EngineId;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn session() -> Session {
    Session::new(EngineId::AvroIdl, |_| Engine::new(skew_avro_idl::AvroIdl::default()))
}

fn main() {
    console_error_panic_hook::set_once();
}
