//! The head of an Avro container file: its schema and its first block.

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use skew_model::{
    Block,
    text::{clip, code},
};

pub const MAGIC: &[u8] = b"Obj\x01";
const SYNC_BYTES: usize = 16;
pub const BLOCK_BYTES: usize = 16 * 1024 * 1024;

pub struct Container<'a> {
    pub schema: &'a [u8],
    /// `None` for a file with no records. The error says why they cannot be shown.
    pub block: Option<Result<Block, String>>,
}

/// `None` if the header is damaged.
pub fn read(bytes: &[u8]) -> Option<Container<'_>> {
    let mut input = Input(bytes);
    let header = Header::read(&mut input)?;
    let first_block = |mut input: Input| {
        let (count, stored) = input.block().ok_or_else(damaged)?;
        inflate(count, stored, header.codec)
    };
    Some(Container { schema: header.schema, block: (!input.0.is_empty()).then(|| first_block(input)) })
}

pub struct Header<'a> {
    pub schema: &'a [u8],
    pub codec: &'a [u8],
    /// It follows every block.
    pub sync: &'a [u8],
}

impl<'a> Header<'a> {
    /// `None` if it is damaged or cut off.
    pub fn read(input: &mut Input<'a>) -> Option<Self> {
        input.0 = input.0.strip_prefix(MAGIC)?;
        let (mut schema, mut codec) = (None, &b"null"[..]);
        loop {
            let count = input.long()?;
            if count == 0 {
                break;
            }
            if count < 0 {
                input.long()?;
            }
            for _ in 0..count.unsigned_abs() {
                match (input.bytes()?, input.bytes()?) {
                    (b"avro.schema", value) => schema = Some(value),
                    (b"avro.codec", value) => codec = value,
                    _ => {}
                }
            }
        }
        Some(Header { schema: schema?, codec, sync: input.0.split_off(..SYNC_BYTES)? })
    }
}

pub fn damaged() -> String {
    "a block is damaged or cut off".into()
}

pub fn too_large() -> String {
    "a block is larger than the limit of 16 MB".into()
}

pub fn inflate(count: usize, stored: &[u8], codec: &[u8]) -> Result<Block, String> {
    let bytes = match codec {
        _ if stored.len() > BLOCK_BYTES => return Err(too_large()),
        b"null" => stored.to_vec(),
        b"deflate" => decompress_to_vec_with_limit(stored, BLOCK_BYTES)
            .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { too_large() } else { damaged() })?,
        b"snappy" => {
            let (compressed, _checksum) = stored.split_last_chunk::<4>().ok_or_else(damaged)?;
            if snap::raw::decompress_len(compressed).map_err(|_| damaged())? > BLOCK_BYTES {
                return Err(too_large());
            }
            snap::raw::Decoder::new().decompress_vec(compressed).map_err(|_| damaged())?
        }
        other => {
            let codec = code(clip(&String::from_utf8_lossy(other), 30));
            return Err(format!("the records are compressed with {codec}, and Skew reads only deflate and snappy"));
        }
    };
    Ok(Block { version: 0, count, bytes })
}

pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    /// A block's number of records, and its bytes as they are stored.
    pub fn block(&mut self) -> Option<(usize, &'a [u8])> {
        Some((usize::try_from(self.long()?).ok()?, self.bytes()?))
    }

    fn long(&mut self) -> Option<i64> {
        let mut zigzag = 0u64;
        for shift in (0..64).step_by(7) {
            let byte = *self.0.split_off_first()?;
            zigzag |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
            }
        }
        None
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.long()?).ok()?;
        self.0.split_off(..length)
    }
}
