//! The headers that serializers put before a payload.

use std::{borrow::Cow, fmt};

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use skew_model::{FormatId, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Header {
    ConfluentId(u32),
    ConfluentGuid([u8; 16]),
    /// Avro's single-object encoding, with the schema's fingerprint.
    SingleObject(u64),
    Glue {
        version_id: [u8; 16],
        is_compressed: bool,
    },
}

impl Header {
    /// The header that `bytes` start with, and what follows it.
    pub fn split(bytes: &[u8]) -> Option<(Header, &[u8])> {
        match bytes {
            [0, rest @ ..] => {
                rest.split_first_chunk().map(|(id, rest)| (Header::ConfluentId(u32::from_be_bytes(*id)), rest))
            }
            [1, rest @ ..] => rest.split_first_chunk().map(|(guid, rest)| (Header::ConfluentGuid(*guid), rest)),
            [0xC3, 0x01, rest @ ..] => {
                rest.split_first_chunk().map(|(print, rest)| (Header::SingleObject(u64::from_le_bytes(*print)), rest))
            }
            [3, compression @ (0 | 5), rest @ ..] => rest
                .split_first_chunk()
                .map(|(id, rest)| (Header::Glue { version_id: *id, is_compressed: *compression == 5 }, rest)),
            _ => None,
        }
    }

    pub fn is_confluent(self) -> bool {
        matches!(self, Header::ConfluentId(_) | Header::ConfluentGuid(_))
    }

    /// The payload within what follows the header. `None` if that is damaged.
    pub fn unpack(self, rest: &[u8], format: FormatId) -> Option<Cow<'_, [u8]>> {
        let Header::Glue { is_compressed, .. } = self else { return Some(rest.into()) };
        let mut payload = match is_compressed {
            true => decompress_to_vec_zlib_with_limit(rest, limits::VERSION_BYTES).ok()?,
            false => rest.to_vec(),
        };
        // Glue starts a Protobuf payload with its message's index, as a varint.
        if format == FormatId::Protobuf {
            payload.drain(..=payload.iter().position(|&byte| byte < 0x80)?);
        }
        Some(payload.into())
    }

    pub fn name(self) -> &'static str {
        match self {
            Header::ConfluentId(_) => "a Confluent header",
            Header::ConfluentGuid(_) => "a Confluent GUID header",
            Header::SingleObject(_) => "Avro's single-object header",
            Header::Glue { .. } => "an AWS Glue header",
        }
    }
}

impl fmt::Display for Header {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let uuid = |id: &[u8; 16]| [&id[..4], &id[4..6], &id[6..8], &id[8..10], &id[10..]].map(hex::encode).join("-");
        write!(out, "{} for ", self.name())?;
        match self {
            Header::ConfluentId(id) => write!(out, "schema id {id}"),
            Header::ConfluentGuid(guid) => write!(out, "schema {}", uuid(guid)),
            Header::SingleObject(fingerprint) => write!(out, "fingerprint {fingerprint:016x}"),
            Header::Glue { version_id, .. } => write!(out, "schema version {}", uuid(version_id)),
        }
    }
}
