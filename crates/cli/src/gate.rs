//! `fail_on`: fails a subject for the status of its change, unless the reasons for that status are waived.

use skew_model::{Change, Reason, ReasonKind, Report, Status};

use crate::{
    checked::{Checked, Exit, headline},
    notice::{self, Level, Notice},
};

impl Checked {
    /// Fails it if its change has this status or a worse one, for a reason that is not waived.
    pub fn gate(&mut self, threshold: Status) {
        let because = format!("The check is set to fail on `{threshold}` or worse.");
        if let Some(blocking) = self.blocking_reasons(&self.report, threshold) {
            self.blocking = blocking;
            self.add(Notice::new(Level::Error, notice::FAIL_ON, format!("{} {because}", self.summary())));
        }
        // A change that adds several versions must not hide a harmful one behind the newest.
        let earlier = self.new_transitions().skip(1).filter(|_| self.first_judged() > 0);
        for version in earlier.map(|transition| transition.to).collect::<Vec<_>>() {
            let report = self.subject.report_up_to(version);
            if self.blocking_reasons(&report, threshold).is_some() {
                let (name, assessment) = (&self.report.versions[version], &report.assessment);
                let message = format!("This change also adds {name}. {} {because}", headline(assessment));
                self.add(Notice::new(Level::Error, notice::EARLIER_VERSION, message));
            }
        }
    }

    /// `None` if the report gets past the threshold.
    fn blocking_reasons(&self, report: &Report, threshold: Status) -> Option<Vec<Reason>> {
        let reasons = report.assessment.reasons.iter().filter(|reason| reason.status >= threshold);
        let (waived, blocking): (Vec<_>, Vec<_>) =
            reasons.cloned().partition(|reason| self.status_after_waivers(report, reason) < threshold);
        let is_excused = blocking.is_empty() && !waived.is_empty();
        (report.assessment.status >= threshold && !is_excused).then_some(blocking)
    }

    /// The status that a reason gives, once what is waived is set aside.
    fn status_after_waivers(&self, report: &Report, reason: &Reason) -> Status {
        let Some(waivers) = &self.waivers else { return reason.status };
        let newest = report.assessment.to.map_or("", |to| &report.versions[to]);
        let is_accepted = |service: &String| waivers.for_service(service, newest).is_some();
        let (waived, open): (Vec<&Change>, Vec<_>) = report.changes.iter().partition(|it| self.waiver_of(it).is_some());
        let is_about = |change: &&Change| reason.path.as_ref() == Some(&change.path);
        match reason.kind {
            // The rejection's own notices have failed the subject already, unless every cause is waived.
            ReasonKind::Rejected if self.exit == Exit::Passed => Status::Safe,
            _ if !reason.services.is_empty() && reason.services.iter().all(is_accepted) => Status::Safe,
            // These are about all the changes together.
            ReasonKind::NoSafeOrder | ReasonKind::NeedsOrder if !waived.is_empty() => {
                let backward = open.iter().any(|change| change.new_reads_old.breaks());
                let forward = open.iter().any(|change| change.old_reads_new.breaks());
                [Status::Safe, Status::Ordered, Status::Unsafe][usize::from(backward) + usize::from(forward)]
                    .min(reason.status)
            }
            _ if waived.iter().any(is_about) && !open.iter().any(is_about) => Status::Safe,
            _ => reason.status,
        }
    }
}
