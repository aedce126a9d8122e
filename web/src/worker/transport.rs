//! The Rust side of `ts/worker/channel.ts`.

use js_sys::Promise;
use skew_model::EngineId;
use skew_worker_queue::{Delivery, Transport};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::host::Host;

#[wasm_bindgen]
extern "C" {
    /// The part of [`Host`] that only this module uses.
    type ChannelSource;
    #[wasm_bindgen(method)]
    fn channel(this: &ChannelSource) -> Channel;

    type Channel;
    /// Resolves to a [`JsDelivery`].
    #[wasm_bindgen(method)]
    fn send(this: &Channel, engine: &str, request: &str) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &Channel);

    type JsDelivery;
    #[wasm_bindgen(method, getter)]
    fn kind(this: &JsDelivery) -> DeliveryKind;
    #[wasm_bindgen(method, getter)]
    fn reply(this: &JsDelivery) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn reason(this: &JsDelivery) -> String;
}

#[wasm_bindgen]
#[derive(Clone, Copy)]
enum DeliveryKind {
    Reply = "reply",
    Crashed = "crashed",
    Lost = "lost",
    Unavailable = "unavailable",
}

pub(super) struct WorkerChannel(Channel);

impl WorkerChannel {
    pub fn open(host: Host) -> Self {
        WorkerChannel(host.unchecked_ref::<ChannelSource>().channel())
    }
}

impl Transport for WorkerChannel {
    async fn send(&self, engine: EngineId, request: &str) -> Delivery {
        let name = serde_json::to_string(&engine).expect("an engine's id is a word");
        let sent = JsFuture::from(self.0.send(name.trim_matches('"'), request)).await;
        let delivery: JsDelivery = sent.expect("a channel never rejects").unchecked_into();
        match delivery.kind() {
            DeliveryKind::Reply => Delivery::Reply(delivery.reply()),
            DeliveryKind::Crashed => Delivery::Crashed(delivery.reason()),
            DeliveryKind::Lost => Delivery::Lost,
            DeliveryKind::Unavailable => Delivery::Unavailable(delivery.reason()),
            _ => unreachable!("a delivery has one of four kinds"),
        }
    }
}

impl Drop for WorkerChannel {
    fn drop(&mut self) {
        self.0.close();
    }
}
