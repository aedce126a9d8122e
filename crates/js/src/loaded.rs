//! A review that intake has prepared, in the engine that reads it.

use skew_engine::Engine;
use skew_formats::Backend;
use skew_model::{AuditModes, FormatId, Mode, Plan, Problem, Report, Review, SubjectAudit};

pub(crate) struct Loaded {
    format: FormatId,
    mode: Mode,
    /// What intake found.
    problems: Vec<Problem>,
    /// `None` if there is an error among the problems.
    engine: Option<Engine>,
}

impl Loaded {
    /// Takes over the engine of `earlier`, with all that it has worked out, if the format is the same.
    pub fn new(review: Review, problems: Vec<Problem>, earlier: Option<Loaded>, backend: &Backend) -> Self {
        let earlier = earlier.filter(|it| it.format == backend.format).and_then(|it| it.engine);
        let (mut engine, mode) = (earlier.unwrap_or_else(backend.new), review.mode);
        engine.load(review);
        Loaded { format: backend.format, mode, problems, engine: Some(engine) }
    }

    pub fn unusable(review: &Review, problems: Vec<Problem>) -> Self {
        Loaded { format: review.format.unwrap_or_default(), mode: review.mode, problems, engine: None }
    }

    /// The engine, or why the review cannot be used.
    pub fn engine(&self) -> Result<&Engine, String> {
        let error = || self.problems.iter().find(|problem| problem.is_error()).map(|it| it.message.clone());
        self.engine.as_ref().ok_or_else(|| error().unwrap_or_default())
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
