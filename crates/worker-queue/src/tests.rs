use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    rc::Rc,
    sync::Arc,
    task::Poll,
};

use futures::{
    FutureExt,
    executor::block_on,
    future::{join3, join4, poll_fn},
};
use skew_model::{
    EngineId, FormatId, Report, Review, Version,
    protocol::{Reply, Request, restore_kept},
};

use crate::{Delivery, Transport, WorkerError, WorkerQueue};

/// Workers that hold a review as the real ones do, and answer every question with its texts.
#[derive(Default)]
struct Workers {
    held: RefCell<HashMap<EngineId, Review>>,
    /// What happens to the next requests in place of an answer. `None` lets one through.
    mishaps: RefCell<VecDeque<Option<Delivery>>>,
    sent: RefCell<Vec<String>>,
    notices: RefCell<Vec<String>>,
}

impl Transport for Rc<Workers> {
    async fn send(&self, engine: EngineId, request: &str) -> Delivery {
        let request: Request = serde_json::from_str(request).unwrap();
        self.sent.borrow_mut().push(match &request {
            Request::Load { review, .. } => format!("{engine:?} {}", texts(review)),
            Request::Glance(_) => "Glance".into(),
            other => format!("{other:?}"),
        });
        let mishap = self.mishaps.borrow_mut().pop_front().flatten();
        let delivery = match mishap {
            Some(mishap) => {
                self.held.borrow_mut().remove(&engine);
                mishap
            }
            None => Delivery::Reply(self.answer(engine, request).unwrap()),
        };
        let mut waited = false;
        poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut waited, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        delivery
    }
}

impl Workers {
    fn answer(&self, engine: EngineId, request: Request) -> serde_json::Result<Vec<u8>> {
        let mut held = self.held.borrow_mut();
        let held = held.entry(engine).or_insert_with(|| Review::new(Vec::new()));
        let Request::Load { review, kept } = request else { return serde_json::to_vec(&Reply::Done(texts(held))) };
        *held = restore_kept(*review, &kept, held).expect("the worker has every kept version");
        let needed = if texts(held).contains("proto") { EngineId::Protobuf } else { EngineId::Avro };
        let report = Report::unusable(FormatId::Avro, held.mode, Vec::new());
        serde_json::to_vec(&if needed == engine { Reply::Done(report) } else { Reply::Needs(needed) })
    }
}

struct Rig {
    workers: Rc<Workers>,
    queue: WorkerQueue<Rc<Workers>>,
}

impl Rig {
    fn new() -> Rig {
        let workers = Rc::new(Workers::default());
        let listener = workers.clone();
        let queue = WorkerQueue::new(workers.clone(), move |notice| listener.notices.borrow_mut().push(notice));
        Rig { workers, queue }
    }

    fn holding(review: &Arc<Review>) -> Rig {
        let rig = Rig::new();
        block_on(rig.queue.report(review)).unwrap();
        rig.sent();
        rig
    }

    async fn ask(&self, review: &Arc<Review>, request: Request) -> Result<String, WorkerError> {
        self.queue.ask(Some(review), &request).await
    }

    fn plan_mishaps(&self, mishaps: impl IntoIterator<Item = Option<Delivery>>) {
        self.workers.mishaps.borrow_mut().extend(mishaps);
    }

    fn sent(&self) -> Vec<String> {
        self.workers.sent.take()
    }
}

fn review(texts: &str) -> Arc<Review> {
    Arc::new(Review::new(texts.split(',').map(Version::new).collect()))
}

fn texts(review: &Review) -> String {
    review.versions.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(",")
}

fn crash() -> Option<Delivery> {
    Some(Delivery::Crashed("stopped".into()))
}

#[test]
fn only_texts_that_the_worker_lacks_are_sent() {
    let rig = Rig::holding(&review("a,b,c"));
    for (edited, sent) in [("a,b,x", "Avro ,,x"), ("x,a", "Avro ,"), ("x,a,a,y", "Avro ,,,y")] {
        assert_eq!(block_on(rig.ask(&review(edited), Request::Plan)).unwrap(), edited);
        assert_eq!(rig.sent(), [sent, "Plan"]);
    }
}

#[test]
fn a_version_whose_import_changed_is_sent() {
    let rig = Rig::holding(&review("a,b"));
    let mut edited = Review::clone(&review("a,b"));
    edited.versions[0].files.insert("money.avsc".into(), "{}".into());
    block_on(rig.queue.report(&Arc::new(edited.clone()))).unwrap();
    assert_eq!(rig.workers.held.borrow()[&EngineId::Avro], edited);
}

#[test]
fn an_equal_review_is_not_loaded_again_for_a_question() {
    let rig = Rig::holding(&review("a"));
    block_on(rig.ask(&review("a"), Request::Plan)).unwrap();
    assert_eq!(rig.sent(), ["Plan"]);
}

#[test]
fn panels_go_before_other_reviews_and_those_before_pending_cells() {
    let held = review("a");
    let rig = Rig::holding(&held);
    let glance = Request::Glance(Box::new(Review::clone(&held)));
    let (busy, more) = (rig.ask(&held, Request::Link), rig.ask(&held, Request::More));
    let answers = block_on(join4(busy, more, rig.queue.ask::<String>(None, &glance), rig.ask(&held, Request::Plan)));
    assert_eq!(answers.1.unwrap(), "a");
    assert_eq!(rig.sent(), ["Link", "Plan", "Glance", "More"]);
}

#[test]
fn a_new_review_supersedes_waiting_questions_about_the_old_one() {
    let (old, new) = (review("a"), review("b"));
    let rig = Rig::holding(&old);
    let (sent, waiting, report) =
        block_on(join3(rig.ask(&old, Request::Link), rig.ask(&old, Request::Plan), rig.queue.report(&new)));
    assert_eq!((sent, waiting, report.is_ok()), (Ok("a".into()), Err(WorkerError::Superseded), true));
    assert_eq!(rig.sent(), ["Link", "Avro b"]);
}

#[test]
fn a_dropped_question_is_never_sent_and_blocks_nothing() {
    let held = review("a");
    let rig = Rig::holding(&held);
    let mut busy = Box::pin(rig.ask(&held, Request::Link));
    assert!(busy.as_mut().now_or_never().is_none() && rig.ask(&held, Request::Plan).now_or_never().is_none());
    block_on(busy).unwrap();
    block_on(rig.ask(&held, Request::More)).unwrap();
    assert_eq!(rig.sent(), ["Link", "More"]);
}

#[test]
fn nothing_is_kept_from_a_load_that_was_dropped_on_its_way() {
    let rig = Rig::holding(&review("a,b"));
    assert!(rig.queue.report(&review("x,y")).now_or_never().is_none());
    assert_eq!(block_on(rig.ask(&review("a,b"), Request::Plan)).unwrap(), "a,b");
}

#[test]
fn the_engine_that_a_review_needs_gets_all_of_it_and_is_asked_first_from_then_on() {
    let rig = Rig::holding(&review("a,b"));
    for edited in ["a,proto", "a,proto2"] {
        block_on(rig.queue.report(&review(edited))).unwrap();
    }
    assert_eq!(rig.sent(), ["Avro ,proto", "Protobuf a,proto", "Protobuf ,proto2"]);
}

#[test]
fn after_a_crash_the_review_and_the_question_are_sent_again_and_the_user_is_told() {
    let held = review("a,b");
    let rig = Rig::holding(&held);
    rig.plan_mishaps([crash()]);
    assert_eq!(block_on(rig.ask(&held, Request::Plan)).unwrap(), "a,b");
    assert_eq!(rig.sent(), ["Plan", "Avro a,b", "Plan"]);
    assert_eq!(rig.workers.notices.borrow().len(), 1);
}

#[test]
fn the_crash_of_another_playground_is_recovered_from_in_silence() {
    let rig = Rig::holding(&review("a,b"));
    rig.plan_mishaps([Some(Delivery::Lost), Some(Delivery::Lost)]);
    assert_eq!(block_on(rig.ask(&review("a,c"), Request::Plan)).unwrap(), "a,c");
    assert_eq!(rig.sent(), ["Avro ,c", "Avro a,c", "Avro a,c", "Plan"]);
    assert!(rig.workers.notices.borrow().is_empty());
}

#[test]
fn a_question_that_crashes_twice_fails_alone() {
    let held = review("a");
    let rig = Rig::holding(&held);
    rig.plan_mishaps([crash(), None, crash()]);
    assert!(matches!(block_on(rig.ask(&held, Request::Plan)), Err(WorkerError::Crashed(_))));
    assert_eq!(block_on(rig.ask(&held, Request::Link)).unwrap(), "a");
}

#[test]
fn a_review_that_crashes_twice_is_not_sent_again_until_its_report_is_asked_for() {
    let (rig, review) = (Rig::new(), review("a"));
    rig.plan_mishaps([crash(), crash()]);
    let error = block_on(rig.queue.report(&review)).unwrap_err();
    assert_eq!(block_on(rig.ask(&review, Request::Plan)), Err(error));
    assert_eq!(rig.sent(), ["Avro a", "Avro a"]);
    assert!(block_on(rig.queue.report(&review)).is_ok());
}

#[test]
fn a_failed_download_is_reported_and_tried_again_by_the_next_request() {
    let (rig, review) = (Rig::new(), review("a"));
    rig.plan_mishaps([Some(Delivery::Unavailable("offline".into()))]);
    assert_eq!(block_on(rig.ask(&review, Request::Plan)), Err(WorkerError::Unavailable("offline".into())));
    assert_eq!(block_on(rig.ask(&review, Request::Plan)).unwrap(), "a");
}
