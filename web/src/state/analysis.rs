//! Keeps the report current with the review.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local_scoped_with_cancellation};
use skew_model::{Assessment, Problem, Report, Review, Tone};

use super::{Notice, Origin, State};
use crate::{example, worker::WorkerError};

#[derive(Clone)]
pub(super) struct Analysis {
    /// The review that `report` describes.
    pub review: Arc<Review>,
    pub report: Arc<Report>,
    /// The report stands in for one that could not be made.
    pub failed: bool,
}

impl State {
    /// The latest report, which may be for older text: see [`State::is_current`].
    pub fn report(self) -> Option<Arc<Report>> {
        self.report.get()
    }

    pub fn is_current(self) -> bool {
        self.analysis.read().as_ref().is_some_and(|it| Arc::ptr_eq(&it.review, &self.review()))
    }

    /// Whether the report only says why there could be none.
    pub fn has_failed(self) -> bool {
        self.analysis.read().as_ref().is_some_and(|it| it.failed)
    }

    /// Shows an empty review, with the reason why the one that was asked for could not be opened.
    pub fn show_failure(self, headline: &str, problems: Vec<Problem>) {
        self.load(example::blank(), Origin::Own);
        self.publish_failure(untrack(|| self.review()), headline, problems);
    }

    pub(super) fn keep_analysed(self) {
        let retry = Trigger::new();
        Effect::new(move || {
            retry.track();
            let review = self.review();
            let is_done = |it: &Analysis| Arc::ptr_eq(&it.review, &review) && it.report.pending == 0;
            if !self.is_arriving() && !self.analysis.read_untracked().as_ref().is_some_and(is_done) {
                untrack(|| spawn_local_scoped_with_cancellation(self.analyse(review, retry)));
            }
        });
    }

    async fn analyse(self, review: Arc<Review>, retry: Trigger) {
        let mut report = match self.worker.report(review.clone()).await {
            Ok(report) => report,
            Err(WorkerError::Superseded) => return,
            Err(error) => return self.report_failure(review, &error, retry),
        };
        self.notice.maybe_update(|notice| notice.take_if(|it| it.is_about_engine).is_some());
        while Arc::ptr_eq(&review, &untrack(|| self.review())) {
            let is_whole = report.pending == 0;
            self.analysis.set(Some(Analysis { review: review.clone(), report: Arc::new(report), failed: false }));
            if is_whole {
                return;
            }
            // The answer is already on screen. Without the rest, only some older pairs stay blank.
            let Ok(more) = self.worker.more(review.clone()).await else { return };
            report = more;
        }
    }

    fn report_failure(self, review: Arc<Review>, error: &WorkerError, retry: Trigger) {
        self.publish_failure(review, "Skew couldn't check this review.", vec![Problem::error(error.to_string())]);
        self.notice.set(Some(Notice { is_about_engine: true, ..Notice::new(Tone::Bad, error.to_string()) }));
        self.offer("Try again", move || {
            self.analysis.set(None);
            retry.notify();
        });
    }

    fn publish_failure(self, review: Arc<Review>, headline: &str, problems: Vec<Problem>) {
        let mut report = Report::unusable(review.format.unwrap_or_default(), review.mode, problems);
        report.assessment = Assessment::invalid(headline);
        self.analysis.set(Some(Analysis { review, report: Arc::new(report), failed: true }));
    }
}
