use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
};

use serde::de::{DeserializeOwned, IgnoredAny};
use skew_model::{
    EngineId, FormatId, Report, Review,
    protocol::{Reply, Request},
};

use crate::{
    WorkerError,
    turns::{Priority, Turns, is_same},
};

/// How many workers one request may crash before it is given up.
const MOST_CRASHES: usize = 2;

/// Carries a [`Request`], as JSON, to an engine's worker. It starts a worker when there is none.
pub trait Transport {
    fn send(&self, engine: EngineId, request: &str) -> impl Future<Output = Delivery>;
}

/// What became of a request.
pub enum Delivery {
    /// A [`Reply`], as JSON.
    Reply(Vec<u8>),
    /// The worker died on this request. The text says how, and completes "The checker …".
    Crashed(String),
    /// The worker died on some other request. The new one holds no review.
    Lost,
    /// The engine could not be downloaded.
    Unavailable(String),
}

/// One playground's requests. Each names the review that it is about, and the worker is sent what it lacks of that.
pub struct WorkerQueue<T> {
    transport: T,
    on_restart: Box<dyn Fn(String)>,
    turns: Rc<Turns>,
    /// The engine that read the last review.
    engine: Cell<EngineId>,
    /// The review that this engine's worker holds.
    held: RefCell<Option<Arc<Review>>>,
    /// A review whose loading was given up. Questions about it fail at once.
    unloadable: RefCell<Option<(Arc<Review>, WorkerError)>>,
}

/// Why one try at a request ended with no answer.
enum Setback {
    Needs(EngineId),
    Lost,
    Crashed(String),
    Final(WorkerError),
}

impl<T: Transport> WorkerQueue<T> {
    /// `on_restart` is given a sentence for the user when a request is tried again after a crash.
    pub fn new(transport: T, on_restart: impl Fn(String) + 'static) -> Self {
        WorkerQueue {
            transport,
            on_restart: Box::new(on_restart),
            turns: Rc::default(),
            engine: Cell::new(EngineId::Avro),
            held: RefCell::default(),
            unloadable: RefCell::default(),
        }
    }

    /// Checks a review, ahead of everything else. Waiting requests about any other review are superseded.
    pub async fn report(&self, review: &Arc<Review>) -> Result<Report, WorkerError> {
        self.turns.supersede(review);
        let _turn = self.turns.wait(Priority::Verdict, Some(review)).await?;
        self.unloadable.take();
        decode(&self.persist(Some(review), None).await?)
    }

    /// Asks about `review`, or sends a request that needs no loaded review.
    pub async fn ask<A: DeserializeOwned>(
        &self,
        review: Option<&Arc<Review>>,
        request: &Request,
    ) -> Result<A, WorkerError> {
        let _turn = self.turns.wait(Priority::of(request), review).await?;
        decode(&self.persist(review, Some(request)).await?)
    }

    /// Tries until there is a `Done` reply: to `request`, or else to the loading of `review`.
    async fn persist(&self, review: Option<&Arc<Review>>, request: Option<&Request>) -> Result<Vec<u8>, WorkerError> {
        if let (Some(review), Some((unloadable, error))) = (review, &*self.unloadable.borrow())
            && is_same(review, unloadable)
        {
            return Err(error.clone());
        }
        let mut engine = likely_engine(review.and_then(|it| it.format), self.engine.get());
        let (mut crashes, mut wrong_engines) = (0, Vec::new());
        loop {
            let to_load = review.filter(|review| request.is_none() || !self.holds(engine, review));
            let outcome = match (to_load, request) {
                (Some(review), _) => self.load(engine, review).await,
                (None, Some(request)) => self.exchange(engine, request).await,
                (None, None) => unreachable!("a report is about a review"),
            };
            match outcome {
                Ok(_) if to_load.is_some() && request.is_some() => {}
                Ok(reply) => return Ok(reply),
                Err(Setback::Needs(needed)) => {
                    wrong_engines.push(engine);
                    if wrong_engines.contains(&needed) {
                        return Err(WorkerError::Failed("No engine can read this review.".into()));
                    }
                    engine = needed;
                }
                Err(Setback::Lost) => self.forget(engine),
                Err(Setback::Crashed(how)) => {
                    self.forget(engine);
                    self.record_crash(&mut crashes, &how, to_load)?;
                }
                Err(Setback::Final(error)) => return Err(error),
            }
        }
    }

    fn holds(&self, engine: EngineId, review: &Arc<Review>) -> bool {
        engine == self.engine.get() && self.held.borrow().as_ref().is_some_and(|held| is_same(held, review))
    }

    fn forget(&self, engine: EngineId) {
        if engine == self.engine.get() {
            self.held.take();
        }
    }

    async fn load(&self, engine: EngineId, review: &Arc<Review>) -> Result<Vec<u8>, Setback> {
        // Until the reply comes, what the worker holds is unknown. The caller may stop waiting before then.
        let held = self.held.take().filter(|_| engine == self.engine.get());
        self.engine.set(engine);
        let reply = self.exchange(engine, &Request::load(review, held.as_deref())).await?;
        self.held.replace(Some(review.clone()));
        Ok(reply)
    }

    async fn exchange(&self, engine: EngineId, request: &Request) -> Result<Vec<u8>, Setback> {
        let request = serde_json::to_string(request).expect("a request is plain data");
        match self.transport.send(engine, &request).await {
            Delivery::Reply(reply) => match parse::<IgnoredAny>(&reply).map_err(Setback::Final)? {
                Reply::Done(_) => Ok(reply),
                Reply::Needs(engine) => Err(Setback::Needs(engine)),
                Reply::Failed(why) => Err(Setback::Final(WorkerError::Failed(why))),
            },
            Delivery::Crashed(how) => Err(Setback::Crashed(how)),
            Delivery::Lost => Err(Setback::Lost),
            Delivery::Unavailable(why) => Err(Setback::Final(WorkerError::Unavailable(why))),
        }
    }

    /// Tells the user of the restart, or gives up. `loading` is the review that the worker was loading, if any.
    fn record_crash(&self, crashes: &mut usize, how: &str, loading: Option<&Arc<Review>>) -> Result<(), WorkerError> {
        *crashes += 1;
        if *crashes < MOST_CRASHES {
            (self.on_restart)(format!("The checker {how} and was restarted. Your text is kept."));
            return Ok(());
        }
        let error = WorkerError::Crashed(format!("The checker {how}, also after a restart. Your text is kept."));
        self.unloadable.replace(loading.map(|review| (review.clone(), error.clone())));
        Err(error)
    }
}

/// The engine to ask first. If it is the wrong one, it names the right one.
fn likely_engine(format: Option<FormatId>, last: EngineId) -> EngineId {
    match format {
        None => last,
        Some(FormatId::Avro) if last == EngineId::AvroIdl => last,
        Some(FormatId::Avro) => EngineId::Avro,
        Some(FormatId::Protobuf) => EngineId::Protobuf,
        Some(FormatId::JsonSchema | FormatId::JsonSample) => EngineId::JsonSchema,
    }
}

fn parse<A: DeserializeOwned>(reply: &[u8]) -> Result<Reply<A>, WorkerError> {
    serde_json::from_slice(reply)
        .map_err(|error| WorkerError::Failed(format!("The checker's answer can't be read: {error}.")))
}

fn decode<A: DeserializeOwned>(reply: &[u8]) -> Result<A, WorkerError> {
    match parse(reply)? {
        Reply::Done(answer) => Ok(answer),
        Reply::Needs(_) | Reply::Failed(_) => unreachable!("`exchange` passes on only `Done`"),
    }
}
