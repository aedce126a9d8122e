//! A review that intake has prepared, in the engine that reads it.

use skew_engine::Engine;
use skew_model::{AuditModes, FormatId, Mode, Plan, Problem, Report, Review, SubjectAudit};

use crate::session::MakeEngine;

pub(crate) struct Loaded {
    format: FormatId,
    mode: Mode,
    /// What intake found. With an error among them, `engine` holds some earlier review.
    problems: Vec<Problem>,
    engine: Engine,
}

impl Loaded {
    /// Takes over the engine of `earlier`, with all that it has worked out, if the format is the same.
    pub fn new(review: Review, problems: Vec<Problem>, earlier: Option<Loaded>, make: MakeEngine) -> Self {
        let format = review.format.unwrap_or_default();
        let engine = earlier.filter(|it| it.format == format).map_or_else(|| make(format), |it| it.engine);
        let mut loaded = Loaded { format, mode: review.mode, problems, engine };
        if loaded.engine().is_ok() {
            loaded.engine.load(review);
        }
        loaded
    }

    /// The engine, or why the review cannot be used.
    pub fn engine(&self) -> Result<&Engine, String> {
        match self.problems.iter().find(|problem| problem.is_error()) {
            Some(problem) => Err(problem.message.clone()),
            None => Ok(&self.engine),
        }
    }

    pub fn audit(&self, review: &Review, modes: AuditModes) -> SubjectAudit {
        self.engine().map_or_else(|_| SubjectAudit::unusable(review, modes, &self.problems), |it| it.audit(modes))
    }

    pub fn report(&self, ask: impl FnOnce(&Engine) -> Report) -> Report {
        let Ok(engine) = self.engine() else { return Report::unusable(self.format, self.mode, self.problems.clone()) };
        let mut report = ask(engine);
        report.problems = [self.problems.as_slice(), &report.problems].concat();
        report
    }

    pub fn plan(&self) -> Plan {
        let mut plan = self.engine().map_or_else(|summary| Plan { summary, ..Plan::default() }, Engine::plan);
        plan.problems = [self.problems.as_slice(), &plan.problems].concat();
        plan
    }
}
