//! Reads any number of messages in bounded memory, from chunks of any size.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{BatchReport, Block, Framing, Message, Review, Version, limits};

use super::{
    TOO_LARGE,
    candidate::{Candidate, misfit},
    consumer::Consumers,
    header::Header,
    notation::{self, Content, Notation},
    tally::{Reader, Tally},
};
use crate::{Engine, services::Fleet};

/// How many of the newest versions read the messages when no consumer is listed.
const VERSIONS_READING: usize = 5;
const HEADERS_REMEMBERED: usize = 1000;
const CUT_BINARY: &str = "A binary message can contain line breaks, so it can't be read by line. Use `kcat -J`.";

/// A run over many messages, one on each line. It keeps the review as it was when the run began.
pub struct Batch {
    engine: Engine,
    framing: Framing,
    /// The versions that may have written a message, the likeliest first.
    writers: Vec<usize>,
    /// The version that last fitted a message with this header. It is tried first.
    writer_by_header: FxHashMap<Header, usize>,
    /// The start of a line that the next chunk continues. Past the limit for a message, the rest is dropped.
    unfinished: Vec<u8>,
    tally: Tally,
}

impl Engine {
    /// Starts a run. Without a `writer`, each message is taken as written by the newest version that it fits. Those that
    /// listed producers run come first, then registered ones, and a migration's first step comes last.
    pub fn batch(&self, writer: Option<usize>, framing: Framing) -> Batch {
        let mut writers: Vec<usize> = writer.map_or_else(|| (0..self.len()).rev().collect(), |writer| vec![writer]);
        let versions = &self.review.versions;
        let running = FxHashSet::from_iter(self.run_by_producers());
        let expanded = self.newest().and_then(|new| self.expand_step_before(new));
        writers.sort_by_key(|&index| {
            let standing = versions.get(index).map(|version| (!version.registered, version.deleted));
            (!running.contains(&index), standing, Some(index) == expanded)
        });
        Batch {
            engine: self.variant(self.review.clone()),
            framing,
            writers,
            writer_by_header: FxHashMap::default(),
            unfinished: Vec::new(),
            tally: Tally::new(self.batch_readers()),
        }
    }

    /// Starts a run over the blocks of a container file, which brings its writer's `schema`.
    pub fn container_batch(&self, schema: &str) -> Batch {
        let mut batch = self.batch(Some(self.len()), Framing::Bare);
        let writer = Version { name: Some("container".into()), deleted: true, ..Version::new(schema) };
        let versions = self.review.versions.iter().cloned().chain([writer]).collect();
        batch.engine = self.variant(Review { versions, ..self.review.clone() });
        // A version that is the same schema stands in for it, with the renames that were declared since.
        let is_same = |&index: &usize| batch.engine.same(self.len(), index, self.review.registry);
        if let Some(known) = (0..self.len()).rfind(is_same) {
            batch.writers = vec![known];
        }
        batch
    }

    /// The listed consumers and the newest version, or else the newest few versions.
    fn batch_readers(&self) -> Vec<Reader> {
        let fleet = Fleet::new(self).ok();
        let consumers = fleet.iter().flat_map(Fleet::listed_consumers);
        let mut readers: Vec<Reader> = consumers.map(|it| Reader::consumer(it.service, &it.name, it.runs)).collect();
        let versions = if readers.is_empty() { VERSIONS_READING } else { 1 };
        readers.extend(self.live().rev().filter(|&it| self.side(it).is_some()).take(versions).map(Reader::version));
        readers
    }
}

/// What a line holds.
enum Line<'a> {
    /// Nothing, or a remark of kcat's own.
    Blank,
    Tombstone,
    Message(Vec<Candidate<'a>>),
}

impl Batch {
    /// Takes the next bytes of the input. A chunk may end anywhere.
    pub fn feed(&mut self, chunk: &[u8]) {
        let mut lines = Vec::new();
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            let room = (limits::VERSION_BYTES + 1).saturating_sub(self.unfinished.len());
            let text = piece.strip_suffix(b"\n");
            self.unfinished.extend(text.unwrap_or(piece).iter().take(room));
            lines.extend(text.map(|_| mem::take(&mut self.unfinished)));
        }
        let mut run = self.run();
        lines.iter().for_each(|line| run.line(line));
    }

    /// Takes the next block of a container file.
    pub fn feed_block(&mut self, block: &Block) {
        let mut run = self.run();
        let (engine, mut rest) = (run.engine, &block.bytes[..]);
        let writer = engine.side(run.writers[0]);
        for done in 0..block.count {
            let length = writer.and_then(|writer| engine.format.message_length(writer.schema, rest));
            // Records of no bytes could be claimed in any number.
            let Some(bytes) = length.filter(|_| done < limits::VERSION_BYTES).and_then(|it| rest.split_off(..it))
            else {
                let lost = misfit("The record is damaged, so the rest of its block can't be read.");
                return run.tally.add_misfits(lost, block.count - done);
            };
            run.message(&[Candidate::bare(Notation::Container, bytes)]);
        }
    }

    /// How many lines or records have been read so far.
    pub fn lines_read(&self) -> usize {
        self.tally.lines
    }

    pub fn finish(mut self) -> BatchReport {
        if !self.unfinished.is_empty() {
            self.feed(b"\n");
        }
        self.tally.report(&self.engine)
    }

    /// Ends a run whose input can't be read any further. The rest counts as one bad line, for this reason.
    pub fn finish_early(mut self, reason: &str) -> BatchReport {
        self.tally.add_misfits(misfit(reason), 1);
        self.finish()
    }

    fn run(&mut self) -> Run<'_> {
        let Batch { engine, framing, writers, writer_by_header, tally, .. } = self;
        Run {
            engine,
            consumers: Consumers::of(engine).unwrap_or_default(),
            framing: *framing,
            writers,
            writer_by_header,
            tally,
        }
    }
}

/// A batch with its consumers resolved, for the length of one chunk.
struct Run<'a> {
    engine: &'a Engine,
    consumers: Option<Consumers<'a>>,
    framing: Framing,
    writers: &'a [usize],
    writer_by_header: &'a mut FxHashMap<Header, usize>,
    tally: &'a mut Tally,
}

impl Run<'_> {
    fn line(&mut self, line: &[u8]) {
        if line.len() > limits::VERSION_BYTES {
            return self.tally.add_misfits(misfit(TOO_LARGE), 1);
        }
        match self.parse(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)) {
            Line::Blank => self.tally.lines += 1,
            Line::Tombstone => self.tally.add_tombstone(),
            Line::Message(candidates) => self.message(&candidates),
        }
    }

    fn parse<'l>(&self, line: &'l [u8]) -> Line<'l> {
        let (format, is_key) = (self.engine.format.id(), self.engine.review.is_key());
        let of_bytes = |notation, bytes: &[u8]| Candidate::of_bytes(notation, bytes, self.framing, format);
        let is_text = |text: &&str| !text.contains(|it: char| it.is_control() && !it.is_whitespace());
        let text = str::from_utf8(line).ok().filter(is_text).map(str::trim);
        let mut candidates = match notation::record_content(line, is_key) {
            Some(Content::Null) => return Line::Tombstone,
            Some(Content::Json(json)) => vec![Candidate::json(Notation::Record, json)],
            Some(Content::Bytes(bytes)) => match String::from_utf8(bytes) {
                Ok(json) if json.starts_with('{') => vec![Candidate::json(Notation::Record, json)],
                Ok(other) => of_bytes(Notation::Record, other.as_bytes()),
                Err(other) => of_bytes(Notation::Record, other.as_bytes()),
            },
            None => Vec::new(),
        };
        match text {
            Some(text) if text.is_empty() || text.starts_with("% ") => return Line::Blank,
            Some(_) if !candidates.is_empty() => {}
            Some(text) => match notation::beside_key(text, is_key) {
                Some(json) => candidates.push(Candidate::json(Notation::Keyed, json)),
                None => candidates = Candidate::of_text(text, self.framing, format),
            },
            None if candidates.is_empty() => candidates = of_bytes(Notation::Raw, line),
            None => {}
        }
        Line::Message(candidates)
    }

    fn message(&mut self, candidates: &[Candidate]) {
        let mut first_misfit = None;
        for candidate in candidates {
            let likely = candidate.header.and_then(|header| self.writer_by_header.get(&header).copied());
            for writer in likely.into_iter().chain(self.writers.iter().copied().filter(|&it| Some(it) != likely)) {
                match candidate.fit(self.engine, writer) {
                    Ok(message) => return self.deliver(candidate, writer, &message),
                    Err(misfit) => first_misfit = first_misfit.or(Some(misfit)),
                }
            }
        }
        let is_raw = candidates.iter().any(|candidate| candidate.notation == Notation::Raw);
        // A stray word is valid base64, and what is wrong with those bytes would only mislead.
        let is_unusual = candidates.iter().all(|candidate| !self.tally.notations.contains(&candidate.notation));
        let usual = self.tally.notations.first().filter(|_| is_unusual);
        let stray = usual.map(|usual| misfit(&format!("It isn't {}, as the lines before it are.", usual.name())));
        self.tally.add_misfits(stray.or(first_misfit).filter(|_| !is_raw).unwrap_or_else(|| misfit(CUT_BINARY)), 1);
    }

    fn deliver(&mut self, candidate: &Candidate, writer: usize, message: &Message) {
        let engine = self.engine;
        if let Some(header) = candidate.header.filter(|_| self.writer_by_header.len() < HEADERS_REMEMBERED) {
            self.writer_by_header.insert(header, writer);
        }
        if self.tally.add_message(candidate, writer) {
            let fits_too = |&other: &usize| other != writer && candidate.fit(engine, other).is_ok();
            self.tally.other_writer = self.tally.other_writer.or_else(|| self.writers.iter().copied().find(fits_too));
        }
        let line = self.tally.lines;
        for reader in &mut self.tally.readers {
            let witness = match self.consumers.as_mut().zip(reader.member) {
                Some((consumers, member)) => consumers.receive(member, writer, message),
                None => engine.read_message(reader.counts.reader, writer, message),
            };
            if let Some(witness) = witness {
                reader.add(engine, witness, writer, line);
            }
        }
    }
}
