//! Answers requests about one review at a time.

use serde::Serialize;
use skew_engine::{Engine, Markup};
use skew_formats::Backend;
use skew_messages::Messages;
use skew_model::{
    EngineId, Framing, InputFile, Report, Review,
    protocol::{Reply, Request, restore_kept},
};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use crate::{Intake, loaded::Loaded, pace};

const INTERRUPTED: &str = "The review changed while its messages were being read. Start again.";

/// Why a request has no answer here.
enum Unanswered {
    Needs(EngineId),
    Failed(String),
}

impl From<String> for Unanswered {
    fn from(message: String) -> Self {
        Unanswered::Failed(message)
    }
}

#[wasm_bindgen]
pub struct Session {
    /// The formats that this build has.
    backends: &'static [Backend],
    intake: Intake,
    /// The last `Load`'s review as the user has it, before intake tidied it.
    sent: Review,
    loaded: Option<Loaded>,
    /// How many cells the next `More` computes.
    cells: usize,
    /// The file of messages that is being read, and how many of its bytes have arrived.
    messages: Option<(Messages, usize)>,
}

#[wasm_bindgen]
impl Session {
    /// [`Session::answer`] for JavaScript, whose bytes come in many times faster than its strings.
    #[wasm_bindgen(js_name = answer)]
    pub fn answer_bytes(&mut self, request: &[u8]) -> String {
        make_room_for(request);
        self.answer(str::from_utf8(request).unwrap_or_default())
    }
}

impl Session {
    pub fn new(backends: &'static [Backend], intake: Intake) -> Self {
        Session {
            backends,
            intake,
            sent: Review::new(Vec::new()),
            loaded: None,
            cells: pace::FIRST_CELLS,
            messages: None,
        }
    }

    /// Takes a [`Request`] and gives a [`Reply`], both as JSON.
    pub fn answer(&mut self, request: &str) -> String {
        let reply: Reply<()> = match self.handle(request) {
            Ok(done) => return done,
            Err(Unanswered::Needs(engine)) => Reply::Needs(engine),
            Err(Unanswered::Failed(message)) => Reply::Failed(message),
        };
        json(&reply)
    }

    fn handle(&mut self, request: &str) -> Result<String, Unanswered> {
        let request = serde_json::from_str(request).map_err(|error| format!("The request cannot be read: {error}."))?;
        Ok(match request {
            Request::Load { review, kept } => done(self.load(*review, &kept)?),
            Request::Open(mut files) => {
                // A browser hands over dropped files in no useful order.
                skew_intake::sort_files(&mut files);
                done((self.intake_for(&files)?.split_subjects)(skew_intake::open(&files)))
            }
            Request::OpenSubject { files, subject } => {
                let options = skew_intake::Options::default().subject(Some(&subject));
                done((self.intake_for(&files)?.split_subjects)(skew_intake::open_with(&files, &options)))
            }
            Request::Subjects(review) => done(self.intake.subjects_of(*review).map_err(Unanswered::Needs)?),
            Request::Place(arrival) => done((self.intake_for(&arrival.files)?.place)(*arrival)),
            Request::More => done(self.more()?),
            Request::FullReport => done(self.loaded()?.report(Engine::report)),
            Request::Version(index) => done(self.engine(&[index])?.version(index)),
            Request::Changes { old, new } => done(self.engine(&[old, new])?.changes(old, new)),
            Request::Pair { reader, writer } => done(self.engine(&[reader, writer])?.pair(reader, writer)),
            Request::Fixes { reader, writer, rule, path } => {
                done(self.engine(&[reader, writer])?.fixes(reader, writer, &rule, &path))
            }
            Request::Try { writer, input, framing } => {
                done(self.engine(&[writer])?.try_message(writer, &input, framing))
            }
            Request::HoldsManyMessages { start, framing } => {
                done(skew_messages::are_many(self.engine(&[])?, &start.bytes, framing))
            }
            Request::FeedMessages { chunk, offset, writer, framing } => {
                done(self.feed_messages(&chunk.bytes, offset, writer, framing)?)
            }
            Request::FinishMessages => {
                let (messages, _) = self.messages.take().ok_or_else(|| INTERRUPTED.to_owned())?;
                done(messages.finish().map_err(|problem| problem.message)?)
            }
            Request::Records(block) => {
                let records = self.engine(&[block.version])?.records(&block);
                done(records.iter().map(json).collect::<Vec<_>>().join("\n"))
            }
            Request::Plan => done(self.loaded()?.plan()),
            Request::Rehearse(moves) => done(self.engine(&[])?.simulate(&moves)),
            Request::Migration => done(self.engine(&[])?.migration()),
            Request::Advice(answers) => done(self.engine(&[])?.advice(answers)),
            Request::Record { date, link, html } => {
                done(self.engine(&[])?.record(&date, &link, if html { Markup::Html } else { Markup::Markdown }))
            }
            Request::Link => done(self.loaded().map(|_| skew_intake::link::encode(&self.sent))?),
            Request::Indented => {
                let mut texts: Vec<_> = self.sent.versions.iter().map(|version| version.text.clone()).collect();
                texts.iter_mut().for_each(skew_intake::indent);
                done(texts)
            }
            Request::Glance(review) => done(self.prepare(*review, None)?.report(|it| it.overview(usize::MAX))),
            Request::Audit { review, modes } => done(self.prepare(Review::clone(&review), None)?.audit(&review, modes)),
        })
    }

    fn load(&mut self, review: Review, kept: &[(usize, usize)]) -> Result<Report, Unanswered> {
        let review = restore_kept(review, kept, &self.sent)
            .ok_or_else(|| "The request keeps a version that is not loaded.".to_owned())?;
        self.sent = review.clone();
        self.messages = None;
        self.cells = pace::FIRST_CELLS;
        let earlier = self.loaded.take();
        let loaded = self.prepare(review, earlier)?;
        Ok(self
            .loaded
            .insert(loaded)
            .report(|engine| engine.overview(pace::before_verdict(engine.review().versions.len()))))
    }

    fn prepare(&self, mut review: Review, earlier: Option<Loaded>) -> Result<Loaded, Unanswered> {
        let prepared = (self.intake.prepare)(&mut review);
        let format = review.format.unwrap_or_default();
        // Any engine can say that a review is unusable, which saves a download.
        if prepared.problems.iter().any(|problem| problem.is_error()) {
            return Ok(Loaded::unusable(&review, prepared.problems));
        }
        let backend = self.backends.iter().find(|it| it.engine == prepared.engine && it.format == format);
        Ok(Loaded::new(review, prepared.problems, earlier, backend.ok_or(Unanswered::Needs(prepared.engine))?))
    }

    fn intake_for(&self, files: &[InputFile]) -> Result<&Intake, Unanswered> {
        self.intake.better_for(files).map_or(Ok(&self.intake), |engine| Err(Unanswered::Needs(engine)))
    }

    fn feed_messages(
        &mut self,
        chunk: &[u8],
        offset: usize,
        writer: Option<usize>,
        framing: Framing,
    ) -> Result<usize, String> {
        let under_way = self.messages.take().filter(|(_, fed)| *fed == offset).map(|(messages, _)| messages);
        let engine = self.engine(writer.as_slice())?;
        let mut messages = match offset {
            0 => Messages::new(engine, chunk, writer, framing),
            _ => under_way.ok_or(INTERRUPTED)?,
        };
        messages.feed(engine, chunk);
        Ok(self.messages.insert((messages, offset + chunk.len())).0.lines_read())
    }

    fn more(&mut self) -> Result<Report, Unanswered> {
        let started = Instant::now();
        let report = self.loaded()?.report(|engine| engine.overview(self.cells));
        self.cells = pace::next_cells(self.cells, started.elapsed(), report.versions.len());
        Ok(report)
    }

    fn loaded(&self) -> Result<&Loaded, String> {
        self.loaded.as_ref().ok_or_else(|| "No review is loaded.".into())
    }

    /// The engine, provided that its review has these versions.
    fn engine(&self, versions: &[usize]) -> Result<&Engine, String> {
        let engine = self.loaded()?.engine()?;
        match versions.iter().find(|&&index| index >= engine.review().versions.len()) {
            Some(index) => Err(format!("The review has no version at index {index}.")),
            None => Ok(engine),
        }
    }
}

/// WebAssembly's memory grows 64 KB at a time, and each step is slow. What is freed stays, so this makes it one step.
fn make_room_for(request: &[u8]) {
    const BYTES_PER_BYTE: usize = 12;
    const MOST: usize = 64 << 20;
    std::hint::black_box(Vec::<u8>::with_capacity(request.len().saturating_mul(BYTES_PER_BYTE).min(MOST)));
}

fn done(answer: impl Serialize) -> String {
    json(&Reply::Done(answer))
}

fn json(reply: &impl Serialize) -> String {
    serde_json::to_string(reply).expect("a reply's maps have only text keys")
}
