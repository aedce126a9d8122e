//! Every block of an Avro container file, in bounded memory, from chunks of any size.

use skew_model::{Block, Problem};

use crate::container::{self, BLOCK_BYTES, Header, Input, MAGIC};

/// A block's two lengths and its marker.
const FRAME_BYTES: usize = 36;

/// Give it the file with [`feed`](Self::feed), and after each chunk take what [`next_block`](Self::next_block) has.
#[derive(Default)]
pub struct ContainerReader {
    unread: Vec<u8>,
    /// How much of `unread` has been used.
    used: usize,
    head: Option<Head>,
}

struct Head {
    schema: String,
    codec: Vec<u8>,
    sync: Vec<u8>,
}

fn unreadable(cause: &str) -> Problem {
    Problem::error(format!("Skew can't read this container file: {cause}."))
}

impl ContainerReader {
    /// Whether a file that starts with these bytes is a container file.
    pub fn recognises(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    pub fn feed(&mut self, chunk: &[u8]) {
        self.unread.drain(..std::mem::take(&mut self.used));
        self.unread.extend_from_slice(chunk);
        let mut input = Input(&self.unread);
        if self.head.is_none()
            && let Some(Header { schema, codec, sync }) = Header::read(&mut input)
        {
            self.used = self.unread.len() - input.0.len();
            self.head =
                Some(Head { schema: String::from_utf8_lossy(schema).into(), codec: codec.into(), sync: sync.into() });
        }
    }

    /// The schema that wrote the records, once the header has arrived.
    pub fn schema(&self) -> Option<&str> {
        self.head.as_ref().map(|head| head.schema.as_str())
    }

    /// `None` until more of the file has arrived.
    pub fn next_block(&mut self) -> Result<Option<Block>, Problem> {
        let mut input = Input(&self.unread[self.used..]);
        let is_too_long = input.0.len() > BLOCK_BYTES + FRAME_BYTES;
        let whole =
            self.head.as_ref().and_then(|head| Some((head, input.block()?, input.0.split_off(..head.sync.len())?)));
        let Some((head, (count, stored), sync)) = whole else {
            return if is_too_long { Err(unreadable(&container::too_large())) } else { Ok(None) };
        };
        let block =
            if sync == head.sync { container::inflate(count, stored, &head.codec) } else { Err(container::damaged()) };
        self.used = self.unread.len() - input.0.len();
        block.map(Some).map_err(|cause| unreadable(&cause))
    }

    /// An error if the file ends in the middle of its header or of a block.
    pub fn finish(self) -> Result<(), Problem> {
        match self.head {
            None => Err(unreadable("its header is damaged or cut off")),
            Some(_) if self.used < self.unread.len() => Err(unreadable(&container::damaged())),
            Some(_) => Ok(()),
        }
    }
}
