//! The two answers in two sentences, and a third on why they differ.

use skew_model::{Admission, Headline, Mode, Order, Problem, Report, Tone, Transition, Verdict, Wire, text};

use crate::{Engine, order, pair_report::Proof, services::Fleet};

/// What happens on the wire, and the reader and writer that show it best.
pub(crate) struct WireAnswer {
    pub sentence: String,
    pub tone: Tone,
    pub focus: Option<(usize, usize)>,
}

impl Engine {
    /// Fills in `headline` and `focus` from the rest of the report.
    pub(crate) fn write_headline(&self, report: &mut Report, fleet: Option<Result<Fleet, Vec<Problem>>>) {
        if let Some(error) = report.problems.iter().find(|problem| problem.is_error()) {
            let broken: Vec<usize> = (0..self.len()).filter(|&index| self.side(index).is_none()).collect();
            let verb = if broken.len() == 1 { "does" } else { "do" };
            report.headline.registry = format!("{} {verb} not parse.", self.name_runs(&broken));
            let file = error.file.as_ref().map(|file| format!(" of {}", text::code(file))).unwrap_or_default();
            let place = error.line.map(|line| format!("Line {line}{file}: ")).unwrap_or_default();
            report.headline.detail = format!("{place}{}", error.message);
            return;
        }
        let for_services = fleet.and_then(|fleet| match fleet {
            Ok(fleet) => fleet.wire_answer(),
            Err(errors) => {
                let answer =
                    WireAnswer { sentence: "The services are not checked.".into(), tone: Tone::Warning, focus: None };
                Some((answer, errors.into_iter().find(Problem::is_error).map(|error| error.message)))
            }
        });
        let (wire, service_cause) = for_services.unwrap_or_else(|| (self.answer_for_versions(report), None));
        let refusal = report.transitions.iter().rfind(|it| it.accepted == Some(false));
        let refused_newest = refusal.filter(|it| Some(it.to) == self.newest()).and_then(|it| it.refused_by);
        report.focus = refused_newest.or(wire.focus).or(refusal.and_then(|it| it.refused_by));
        report.focus = report.focus.or(report.transitions.last().map(|it| (it.to, it.from)));
        report.headline = Headline {
            verdict: report
                .accepted
                .map_or(Verdict::Invalid, |yes| if yes { Verdict::Accepted } else { Verdict::Refused }),
            registry: self.registry_sentence(report),
            detail: match report.accepted {
                Some(true) => service_cause.unwrap_or_else(|| self.why_accepted(report, wire.focus)),
                Some(false) => self.why_refused(refusal),
                None => self.why_unanswered(report),
            },
            wire: wire.sentence,
            tone: wire.tone,
        };
    }

    fn registry_sentence(&self, report: &Report) -> String {
        let newest = self.newest().unwrap_or_default();
        let judge = if self.has_registry() { "The registry" } else { report.mode.name() };
        let with =
            |answer| report.transitions.iter().filter(|it| it.accepted == answer).map(|it| it.to).collect::<Vec<_>>();
        let named = |versions: Vec<usize>| {
            self.name_runs(if versions.is_empty() { std::slice::from_ref(&newest) } else { &versions })
        };
        let newest_accepted = report.transitions.last().is_some_and(|it| it.accepted == Some(true));
        match report.accepted {
            Some(true) => format!("{judge} accepts {}.", self.names[newest]),
            Some(false) if newest_accepted => {
                format!("{judge} refuses {}, though it accepts {}.", named(with(Some(false))), self.names[newest])
            }
            Some(false) => format!("{judge} refuses {}.", named(with(Some(false)))),
            None => format!("{judge} has no answer for {}.", named(with(None))),
        }
    }

    /// With no services, every version may have readers and data.
    fn answer_for_versions(&self, report: &Report) -> WireAnswer {
        let answer = |sentence: String, tone, focus| WireAnswer { sentence, tone, focus };
        let Some(&Transition { from: old, to: new, order, accepted, .. }) = report.transitions.last() else {
            return match report.concerns.first() {
                Some(concern) => answer(concern.message.clone(), Tone::Warning, Some((concern.reader, concern.writer))),
                None => answer(String::new(), Tone::Good, None),
            };
        };
        let wire = |pair: &(usize, usize)| self.wire(pair.0, pair.1);
        let both = [(old, new), (new, old)];
        let worst = both.into_iter().max_by_key(wire);
        let tone = if order::assumed_by(report.mode) == Some(order) { Tone::Warning } else { Tone::Bad };
        if let Some((reader, writer)) = both.into_iter().rfind(|pair| wire(pair) == Some(Wire::Misreads)) {
            return answer(format!("{}.", self.fate_of(reader, writer)), Tone::Bad, Some((reader, writer)));
        }
        // Advice on deploying would read as leave to ship what was refused.
        let refused = accepted == Some(false);
        match order {
            Order::ConsumersFirst if refused => answer(format!("{}.", self.fate_of(old, new)), Tone::Bad, worst),
            Order::ProducersFirst if refused => answer(format!("{}.", self.fate_of(new, old)), Tone::Bad, worst),
            Order::ConsumersFirst => {
                answer(format!("{} readers break: deploy consumers first.", self.names[old]), tone, worst)
            }
            Order::ProducersFirst => {
                answer(format!("{}: deploy producers first.", self.fate_of(new, old)), tone, worst)
            }
            Order::None => answer("No deploy order is safe.".into(), Tone::Bad, worst),
            Order::Unknown => match worst.filter(|pair| wire(pair).is_some_and(Wire::breaks)) {
                Some((reader, writer)) => answer(format!("{}.", self.fate_of(reader, writer)), Tone::Bad, worst),
                None => answer("Skew cannot prove that nobody breaks.".into(), Tone::Warning, worst),
            },
            Order::Any => match (report.concerns.first(), self.review.versions[new].meaning_changed.as_slice()) {
                (Some(concern), _) if concern.wire > Wire::Lossy => {
                    answer(concern.message.clone(), Tone::Warning, Some((concern.reader, concern.writer)))
                }
                (_, paths @ [_, ..]) => answer(
                    format!("{} changed meaning.", text::list(paths.iter().map(text::code))),
                    Tone::Warning,
                    None,
                ),
                (Some(concern), _) => answer(
                    format!("No reader breaks, but {}", concern.message),
                    Tone::Warning,
                    Some((concern.reader, concern.writer)),
                ),
                (None, _) if refused => answer("Yet no reader would break.".into(), Tone::Good, None),
                (None, _) => answer("No reader breaks.".into(), Tone::Good, None),
            },
        }
    }

    fn why_accepted(&self, report: &Report, harmed: Option<(usize, usize)>) -> String {
        let (Some(last), mode) = (report.transitions.last(), report.mode) else {
            return "A first version is always accepted. Add another to compare.".into();
        };
        let Some((reader, writer)) = harmed else { return last.advice.clone() };
        let cause =
            || self.findings_with(reader, writer, Proof::Unwanted).first().map(|finding| finding.message.clone());
        let passes = self.passes(reader, writer, self.review.registry);
        match (passes, cause()) {
            (_, None) => format!(
                "No compatibility mode sees this: {}, as far as any schema can say.",
                self.fate_of(reader, writer)
            ),
            (_, Some(cause)) if self.wire(reader, writer) <= Some(Wire::Unknown) => cause,
            (Some(true), Some(cause)) => format!("The registry's check does not see this. {cause}"),
            _ if last.against.is_empty() && mode != Mode::None => last.notes.join(" "),
            _ => {
                let stricter = |other: &Mode| {
                    other.checks_backward() == (reader > writer) || other.checks_forward() == (reader < writer)
                };
                let catcher = Mode::SEVEN.into_iter().filter(stricter).find(|other| last.modes[other] == Some(false));
                let would =
                    catcher.map(|other| format!(" {other} would have refused this change.")).unwrap_or_default();
                let asks_this_way = if reader > writer { mode.checks_backward() } else { mode.checks_forward() };
                match asks_this_way {
                    true => format!(
                        "{mode} compares {} only with {}.{would}",
                        self.names[last.to],
                        self.name_runs(&last.against)
                    ),
                    false => format!("{}{would}", order::assumption(mode)),
                }
            }
        }
    }

    fn why_refused(&self, refusal: Option<&Transition>) -> String {
        let version = refusal.map(|it| it.to).or(self.newest()).unwrap_or_default();
        if let Some(Admission::Refused(reasons)) = self.admission(version, self.review.registry) {
            let reason = reasons.iter().chain(&self.parsed[version].problems).next();
            let reason = reason.map(|problem| problem.message.as_str()).unwrap_or_default();
            return format!("It refuses the text itself, in every mode. {reason}");
        }
        let Some((reader, writer)) = refusal.and_then(|it| it.refused_by) else {
            return Mode::Disabled.meaning().into();
        };
        let findings = self.findings_with(reader, writer, Proof::Unwanted);
        let cause = findings.iter().find(|finding| finding.refuses).map(|it| it.message.as_str()).unwrap_or_default();
        match self.wire(reader, writer).and_then(Wire::can_read) {
            Some(true) => {
                format!("The registry is stricter than the wire here: {}. {cause}", self.fate_of(reader, writer))
            }
            _ => cause.into(),
        }
    }

    fn why_unanswered(&self, report: &Report) -> String {
        let open = report.transitions.iter().rfind(|it| it.accepted.is_none());
        let warning = report.problems.last().map(|problem| problem.message.clone());
        open.map(|it| it.notes.first().unwrap_or(&it.advice).clone()).or(warning).unwrap_or_default()
    }
}
