use skew_js::{Intake, Session};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn session() -> Session {
    Session::new(&[skew_formats::AVRO], Intake::PLAIN)
}

fn main() {
    console_error_panic_hook::set_once();
}
