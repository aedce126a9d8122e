use leptos::{html, prelude::*};
use wasm_bindgen::prelude::*;

use crate::host::ResizeObserver;

struct Watch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// An element's width in pixels, once it has one.
pub fn use_width(element: NodeRef<html::Div>) -> Signal<Option<i32>> {
    let width = RwSignal::new(None);
    Effect::new(move |_| {
        let element = element.get()?;
        let measured = element.clone();
        let measure = move || _ = width.try_set(Some(measured.client_width()).filter(|&it| it > 0));
        measure();
        // What a new width changes must wait for the next frame, or the browser reports a resize loop.
        let callback = Closure::<dyn Fn()>::new(move || request_animation_frame(measure.clone()));
        let observer = ResizeObserver::new(&callback);
        observer.observe(&element);
        StoredValue::new_local(Watch { observer, _callback: callback });
        Some(())
    });
    Memo::new(move |_| width.get()).into()
}
