//! What goes into intake, and what comes out.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{Problem, Review};

/// A file, or pasted text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputFile {
    /// With `/` between folders. Empty for pasted text and standard input.
    pub path: String,
    /// Base64 in JSON.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

fn to_base64<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(input)?).map_err(D::Error::custom)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    /// One for each subject. Empty if nothing could be used.
    pub reviews: Vec<Review>,
    /// What was understood, in one line.
    pub understood: String,
    /// True for a review file or a link, which replaces the user's work; false for schemas, which can join it.
    pub is_review: bool,
    /// True for a registry's list of schemas or a dump of its topic, which can be audited.
    pub is_export: bool,
    /// The subjects whose mode the input states. The others have only the default.
    pub mode_known: Vec<String>,
    /// The first records of a container file.
    pub block: Option<Block>,
    pub problems: Vec<Problem>,
}

/// Encoded records that lie end to end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// The version, of the first review, that wrote them.
    pub version: usize,
    pub count: usize,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
}

/// A separately loaded build of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EngineId {
    Avro,
    /// Avro, with IDL and protocols as well.
    AvroIdl,
    Protobuf,
    /// JSON Schema and sample events.
    JsonSchema,
}
