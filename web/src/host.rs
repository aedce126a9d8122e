//! The TypeScript side: `ts/host.ts`, `ts/page/` and `ts/editor/`.

use js_sys::Promise;
use skew_model::InputFile;
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;
    /// Resolves to an [`EditorModule`].
    #[wasm_bindgen(method)]
    pub fn editor(this: &Host) -> Promise;
    /// Resolves to the text of one of the site's files.
    #[wasm_bindgen(method)]
    pub fn asset(this: &Host, path: &str) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub fn browser(this: &Host) -> Browser;

    pub type Browser;
    /// Calls `done` with whether the browser allowed it.
    #[wasm_bindgen(method)]
    pub fn copy(this: &Browser, text: &str, done: JsValue);
    #[wasm_bindgen(method)]
    pub fn download(this: &Browser, name: &str, text: &str);
    #[wasm_bindgen(method, js_name = linkInAddress)]
    pub fn link_in_address(this: &Browser) -> Option<String>;
    /// Once the view has settled, scrolls the first match under `scope` into sight.
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Browser, scope: &Element, selector: &str, focus: bool);
    #[wasm_bindgen(method, js_name = chooseFiles)]
    pub fn choose_files(this: &Browser, folder: bool, receive: JsValue);
    #[wasm_bindgen(method, js_name = watchInput)]
    pub fn watch_input(this: &Browser, root: &Element, whole_page: bool, receive: JsValue, undo: JsValue);
    /// The file that was dropped or chosen.
    #[wasm_bindgen(method, js_name = fileOf)]
    pub fn file_of(this: &Browser, event: &web_sys::Event) -> Option<MessageFile>;
    #[wasm_bindgen(method, js_name = textFile)]
    pub fn text_file(this: &Browser, text: &str) -> MessageFile;
    #[wasm_bindgen(method, js_name = savedTheme)]
    pub fn saved_theme(this: &Browser) -> String;
    #[wasm_bindgen(method, js_name = saveTheme)]
    pub fn save_theme(this: &Browser, theme: &str);

    pub type PickedFile;
    #[wasm_bindgen(method, getter)]
    fn path(this: &PickedFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &PickedFile) -> Vec<u8>;

    /// The browser's `File`, which is read only as far as it is asked for.
    #[derive(Clone)]
    pub type MessageFile;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &MessageFile) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &MessageFile) -> f64;
    #[wasm_bindgen(method)]
    pub fn slice(this: &MessageFile, from: f64, to: f64) -> MessageFile;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    pub fn array_buffer(this: &MessageFile) -> Promise;

    pub type EditorModule;
    #[wasm_bindgen(method, js_name = createEditor)]
    pub fn create_editor(
        this: &EditorModule,
        parent: &Element,
        on_edit: &Closure<dyn Fn(usize, String, String, String)>,
        on_undo: &Closure<dyn Fn(bool)>,
    ) -> Editor;

    #[derive(Clone)]
    pub type Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, layout: &str, older: Option<&str>, text: &str);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, version: usize, marks: &str);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor, version: usize);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &Editor, version: usize, line: u32, column: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    /// The browser's own.
    pub type ResizeObserver;
    #[wasm_bindgen(constructor)]
    pub fn new(callback: &Closure<dyn Fn()>) -> ResizeObserver;
    #[wasm_bindgen(method)]
    pub fn observe(this: &ResizeObserver, element: &Element);
    #[wasm_bindgen(method)]
    pub fn disconnect(this: &ResizeObserver);
}

/// A callback for files that were dropped, pasted or chosen, or for the reason why they could not be read.
pub fn file_receiver(receive: impl Fn(Result<Vec<InputFile>, String>) + 'static) -> JsValue {
    let callback = move |files: Vec<PickedFile>, refusal: Option<String>| {
        let files = files.iter().map(|file| InputFile { path: file.path(), bytes: file.bytes() });
        receive(refusal.map_or_else(|| Ok(files.collect()), Err));
    };
    Closure::<dyn Fn(Vec<PickedFile>, Option<String>)>::new(callback).into_js_value()
}

pub fn flag_receiver(receive: impl Fn(bool) + 'static) -> JsValue {
    Closure::<dyn Fn(bool)>::new(receive).into_js_value()
}
