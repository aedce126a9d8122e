//! The one place that names the format crates.

use skew_engine::Engine;
use skew_model::{EngineId, FormatId};

pub fn engine(id: EngineId, format: Option<FormatId>) -> Option<Engine> {
    match id {
        EngineId::Avro => Some(Engine::new(skew_avro::Avro::default())),
        EngineId::AvroIdl => Some(Engine::new(skew_avro_idl::AvroIdl::default())),
        EngineId::Protobuf => Some(Engine::new(skew_protobuf::Protobuf::default())),
        EngineId::JsonSchema if format == Some(FormatId::JsonSample) => {
            Some(Engine::new(skew_json_schema::JsonSample::default()))
        }
        EngineId::JsonSchema => Some(Engine::new(skew_json_schema::JsonSchema::default())),
    }
}

pub fn all() -> impl Iterator<Item = Engine> {
    let ids = [EngineId::Avro, EngineId::AvroIdl, EngineId::Protobuf, EngineId::JsonSchema];
    let samples = engine(EngineId::JsonSchema, Some(FormatId::JsonSample));
    ids.into_iter().filter_map(|id| engine(id, None)).chain(samples)
}
