//! The one place that names the format crates. It is internal to Skew, and may change in any release.

use skew_engine::Engine;
use skew_model::{EngineId, FormatId};

/// A format, in the build of the engine that reads it. Naming one of these links only that format.
#[derive(Clone, Copy)]
pub struct Backend {
    pub engine: EngineId,
    pub format: FormatId,
    pub new: fn() -> Engine,
}

#[cfg(feature = "avro")]
pub const AVRO: Backend =
    Backend { engine: EngineId::Avro, format: FormatId::Avro, new: || Engine::new(skew_avro::Avro::default()) };

#[cfg(feature = "avro-idl")]
pub const AVRO_IDL: Backend =
    Backend { engine: EngineId::AvroIdl, format: FormatId::Avro, new: with_documents::<skew_avro_idl::AvroIdl> };

#[cfg(feature = "protobuf")]
pub const PROTOBUF: Backend =
    Backend { engine: EngineId::Protobuf, format: FormatId::Protobuf, new: with_documents::<skew_protobuf::Protobuf> };

#[cfg(feature = "json-schema")]
pub const JSON_SCHEMA: Backend = Backend {
    engine: EngineId::JsonSchema,
    format: FormatId::JsonSchema,
    new: with_documents::<skew_json_schema::JsonSchema>,
};

#[cfg(feature = "json-schema")]
pub const JSON_SAMPLE: Backend = Backend {
    engine: EngineId::JsonSchema,
    format: FormatId::JsonSample,
    new: || Engine::new(skew_json_schema::JsonSample::default()),
};

#[cfg(feature = "all")]
pub const ALL: [Backend; 5] = [AVRO, AVRO_IDL, PROTOBUF, JSON_SCHEMA, JSON_SAMPLE];

/// A new engine of this build. `format` chooses between formats that share one.
#[cfg(feature = "all")]
pub fn engine(id: EngineId, format: Option<FormatId>) -> Engine {
    let of_build = || ALL.iter().filter(|backend| backend.engine == id);
    let backend = of_build().find(|backend| Some(backend.format) == format).or_else(|| of_build().next());
    (backend.expect("every build has a format").new)()
}

/// Plain Avro does without, so that the page's first download holds no YAML parser.
#[cfg(any(feature = "avro-idl", feature = "protobuf", feature = "json-schema"))]
fn with_documents<F: skew_model::Format + Default + 'static>() -> Engine {
    Engine::new(skew_documents::WithDocuments::<F>::default())
}
