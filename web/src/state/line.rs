//! The line to the worker. One request is out at a time, so that however fast the user types, the newest text waits
//! for one answer at most. The review goes first, then the panels' questions, then the matrix's pending cells.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    mem,
    rc::Rc,
    sync::Arc,
};

use leptos::{prelude::*, task::tick};
use serde::de::DeserializeOwned;
use skew_model::{
    EngineId, FormatId, Problem, Report, Review, Tone, Version,
    protocol::{Reply, Request},
};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::{Session, State, overview::Overview};
use crate::host::Host;

/// How often the worker may die over one revision before the page stops retrying.
const DEATHS: usize = 2;

pub type Deliver = Box<dyn FnOnce(Result<&str, String>)>;

pub struct Job {
    pub request: String,
    /// Checked just before it is sent.
    pub wanted: Box<dyn Fn() -> bool>,
    pub deliver: Deliver,
}

#[derive(Default)]
pub struct Line {
    /// `None` until some review has needed one.
    engine: Cell<Option<EngineId>>,
    running: Cell<bool>,
    /// The revision that the worker holds.
    loaded: Cell<Option<usize>>,
    /// A revision that is not to be checked.
    abandoned: Cell<usize>,
    /// A revision, and how often the worker has died over it.
    deaths: Cell<(usize, usize)>,
    /// For each version, the index at which the worker already holds its texts.
    held: RefCell<Vec<Option<usize>>>,
    jobs: RefCell<VecDeque<Job>>,
    /// The report on screen, as it arrived.
    published: RefCell<String>,
}

impl Line {
    pub fn start(&self, format: Option<FormatId>) {
        self.forget();
        self.published.take();
        self.engine.set(match format {
            Some(FormatId::Protobuf) => Some(EngineId::Protobuf),
            Some(FormatId::JsonSchema | FormatId::JsonSample) => Some(EngineId::JsonSchema),
            Some(FormatId::Avro) => None,
            None => self.engine.get(),
        });
    }

    pub fn touch(&self, version: usize) {
        if let Some(held) = self.held.borrow_mut().get_mut(version) {
            *held = None;
        }
    }

    pub fn rearrange(&self, origins: &[Option<usize>]) {
        let held = self.held.take();
        self.held.replace(origins.iter().map(|&origin| *held.get(origin?)?).collect());
    }

    fn engine(&self) -> EngineId {
        self.engine.get().unwrap_or(EngineId::Avro)
    }

    fn forget(&self) {
        self.held.take();
        self.loaded.set(None);
    }

    fn deaths_over(&self, revision: usize) -> usize {
        let (at, count) = self.deaths.get();
        if at == revision { count } else { 0 }
    }

    fn load_request(&self, review: &mut Review) -> String {
        let mut held = self.held.replace((0..review.versions.len()).map(Some).collect());
        held.resize(review.versions.len(), None);
        let mut versions = mem::take(&mut review.versions);
        let mut light = review.clone();
        let mut kept = Vec::new();
        for (index, version) in versions.iter_mut().enumerate() {
            kept.extend(held[index].map(|at| (index, at)));
            light.versions.push(if held[index].is_some() { without_texts(version) } else { version.clone() });
        }
        review.versions = versions;
        encode(&Request::Load { review: Box::new(light), kept })
    }
}

fn without_texts(version: &mut Version) -> Version {
    let texts = (mem::take(&mut version.text), mem::take(&mut version.files));
    let light = version.clone();
    (version.text, version.files) = texts;
    light
}

pub fn encode(request: &Request) -> String {
    serde_json::to_string(request).expect("a request is plain data")
}

pub fn decode<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

/// Leaves a `Done` reply's JSON unparsed, so that this is compiled once and not for each type of answer.
async fn exchange(host: &Host, engine: EngineId, request: &str) -> Reply<String> {
    let name = serde_json::to_string(&engine).expect("an engine's id is a word");
    let reply = JsFuture::from(host.ask(name.trim_matches('"'), request)).await;
    let Some(reply) = reply.ok().and_then(|it| String::from_utf8(js_sys::Uint8Array::from(it).to_vec()).ok()) else {
        return Reply::Failed("The engine could not be reached.".into());
    };
    match reply.strip_prefix("{\"Done\":").and_then(|rest| rest.strip_suffix('}')) {
        Some(json) => Reply::Done(json.into()),
        None => match decode(&reply).unwrap_or_else(Reply::Failed) {
            Reply::Needs(needed) if needed == engine => Reply::Failed("No engine takes this review.".into()),
            reply => reply,
        },
    }
}

impl State {
    pub(super) fn enqueue(self, job: Job) {
        self.session().line.jobs.borrow_mut().push_back(job);
        self.wake();
    }

    /// Sends a request that needs no loaded review to whichever engine takes it.
    pub(super) fn send_alone(self, request: String, deliver: Deliver) {
        let session = self.session();
        spawn_local(async move {
            let mut engine = session.line.engine();
            let outcome = loop {
                match exchange(&session.host, engine, &request).await {
                    Reply::Done(json) => break Ok(json),
                    Reply::Needs(needed) => engine = needed,
                    Reply::Failed(why) => break Err(why),
                }
            };
            if !self.is_gone() {
                deliver(outcome.as_deref().map_err(String::clone));
            }
        });
    }

    pub(super) fn wake(self) {
        let session = self.session();
        if !session.line.running.replace(true) {
            spawn_local(self.work(session));
        }
    }

    async fn work(self, session: Rc<Session>) {
        let line = &session.line;
        while let Some(revision) = self.revision.try_get_untracked() {
            let loaded = line.loaded.get() == Some(revision);
            if !loaded && line.abandoned.get() != revision {
                let request = line.load_request(&mut self.review.write_untracked());
                self.fetch_report(&session, &request, revision).await;
                continue;
            }
            let job = line.jobs.borrow_mut().pop_front();
            let pending = self.report.read_untracked().as_ref().is_some_and(|it| it.pending > 0);
            match job {
                Some(job) if !(job.wanted)() => {}
                Some(job) if loaded => self.serve(&session, job, revision).await,
                Some(job) => (job.deliver)(Err("This review could not be checked.".into())),
                None if loaded && pending && line.deaths_over(revision) < DEATHS => {
                    self.fetch_report(&session, &encode(&Request::More), revision).await
                }
                None => break,
            }
        }
        line.running.set(false);
    }

    async fn fetch_report(self, session: &Session, request: &str, revision: usize) {
        let line = &session.line;
        let loading = line.loaded.get() != Some(revision);
        let reply = exchange(&session.host, line.engine(), request).await;
        let Some(now) = self.revision.try_get_untracked() else { return };
        let outcome = match reply {
            Reply::Done(json) if now == revision => self.publish(line, json, revision),
            Reply::Done(_) => Ok(()),
            Reply::Needs(engine) => {
                line.engine.set(Some(engine));
                return line.forget();
            }
            Reply::Failed(why) => Err(why),
        };
        if let Err(why) = outcome
            && self.mourn(line, revision, &why)
            && loading
            && now == revision
        {
            let problem = Problem::error(why);
            self.give_up(self.peek(|it| Report::unusable(it.format.unwrap_or_default(), it.mode, vec![problem])));
        }
        // Lets the panels ask their questions before the next pending cells are begun.
        tick().await;
    }

    fn publish(self, line: &Line, json: String, revision: usize) -> Result<(), String> {
        if *line.published.borrow() != json {
            self.report.set(Some(Arc::new(decode::<Overview>(&json)?.0)));
            line.published.replace(json);
        }
        line.loaded.set(Some(revision));
        if self.checked.get_untracked() != revision {
            self.checked.set(revision);
        }
        Ok(())
    }

    async fn serve(self, session: &Session, job: Job, revision: usize) {
        let line = &session.line;
        let reply = exchange(&session.host, line.engine(), &job.request).await;
        match reply {
            _ if self.is_gone() => {}
            Reply::Done(json) => (job.deliver)(Ok(&json)),
            Reply::Failed(why) if self.mourn(line, revision, &why) => (job.deliver)(Err(why)),
            Reply::Failed(_) => line.jobs.borrow_mut().push_back(job),
            Reply::Needs(_) => (job.deliver)(Err("The review has changed its format.".into())),
        }
    }

    /// Passes on why the worker failed, and returns whether to stop retrying.
    fn mourn(self, line: &Line, revision: usize, why: &str) -> bool {
        let deaths = line.deaths_over(revision) + 1;
        line.deaths.set((revision, deaths));
        line.forget();
        self.tell(Tone::Warning, why);
        deaths >= DEATHS
    }

    /// Sends the worker nothing until the next edit.
    pub(super) fn skip_check(self) {
        let line = &self.session().line;
        line.abandoned.set(self.revision.get_untracked());
        line.published.take();
    }

    /// Shows `report` in place of the worker's until the next edit.
    pub(super) fn give_up(self, report: Report) {
        self.skip_check();
        self.report.set(Some(Arc::new(report)));
        self.checked.set(self.revision.get_untracked());
    }
}
