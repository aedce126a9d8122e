//! Gives a file of real messages to a review's readers, whether it has a message on each line or is an Avro container
//! file. It is internal to Skew, and may change in any release.
//!
//! Invariant: no I/O. The command and the page's worker feed it the same way, and its memory does not grow with the file.

use skew_engine::{Batch, Engine};
use skew_intake::ContainerReader;
use skew_model::{BatchReport, Framing, Problem};

/// Whether a file is for [`Messages`], and not one message. Its first 2 MB and one more byte are enough to tell.
pub fn are_many(engine: &Engine, start: &[u8], framing: Framing) -> bool {
    ContainerReader::recognises(start) || engine.holds_many_messages(start, framing)
}

pub struct Messages {
    container: Option<ContainerReader>,
    /// Absent until a container file's header has arrived.
    batch: Option<Batch>,
    /// Why the rest of a container file can't be read.
    damage: Option<Problem>,
}

impl Messages {
    /// `start` is at least the file's first four bytes. They must be fed too.
    pub fn new(engine: &Engine, start: &[u8], writer: Option<usize>, framing: Framing) -> Self {
        let container = ContainerReader::recognises(start).then(ContainerReader::default);
        Messages { batch: container.is_none().then(|| engine.batch(writer, framing)), container, damage: None }
    }

    /// Takes the file's next bytes. A chunk may end anywhere.
    pub fn feed(&mut self, engine: &Engine, chunk: &[u8]) {
        let Some(container) = &mut self.container else {
            return self.batch.iter_mut().for_each(|batch| batch.feed(chunk));
        };
        if self.damage.is_none() {
            container.feed(chunk);
            self.batch = self.batch.take().or_else(|| container.schema().map(|schema| engine.container_batch(schema)));
        }
        while self.damage.is_none() {
            match container.next_block() {
                Ok(Some(block)) => self.batch.iter_mut().for_each(|batch| batch.feed_block(&block)),
                Ok(None) => break,
                Err(damage) => self.damage = Some(damage),
            }
        }
    }

    pub fn lines_read(&self) -> usize {
        self.batch.as_ref().map_or(0, Batch::lines_read)
    }

    /// A container file that is damaged part of the way through keeps the results up to there.
    pub fn finish(self) -> Result<BatchReport, Problem> {
        match (self.damage.or_else(|| self.container?.finish().err()), self.batch) {
            (None, batch) => Ok(batch.map(Batch::finish).unwrap_or_default()),
            (Some(damage), Some(batch)) if batch.lines_read() > 0 => Ok(batch.finish_early(&damage.message)),
            (Some(damage), _) => Err(damage),
        }
    }
}
