//! The one place that names the format crates.

use skew_engine::Engine;
use skew_model::{EngineId, FormatId};

pub fn engine(id: EngineId, format: Option<FormatId>) -> Engine {
    match id {
        EngineId::Avro => Engine::new(skew_avro::Avro::default()),
        EngineId::AvroIdl => Engine::new(skew_avro_idl::AvroIdl::default()),
        EngineId::Protobuf => Engine::new(skew_protobuf::Protobuf::default()),
        EngineId::JsonSchema if format == Some(FormatId::JsonSample) => {
            Engine::new(skew_json_schema::JsonSample::default())
        }
        EngineId::JsonSchema => Engine::new(skew_json_schema::JsonSchema::default()),
    }
}

pub fn all() -> impl Iterator<Item = Engine> {
    let ids = [EngineId::Avro, EngineId::AvroIdl, EngineId::Protobuf, EngineId::JsonSchema];
    ids.into_iter().map(|id| engine(id, None)).chain([engine(EngineId::JsonSchema, Some(FormatId::JsonSample))])
}
