//! A consumer's reading in words, and as a finding with its example message.

use skew_model::{Finding, Mark, MarkKind, Reading, Wire, text, text::code};

use super::{
    Exposure, Fleet, Member,
    decoder::{Dependence, View},
    reading::Cause,
    writer_schema::{self, NEEDED_FIELD_CHANGED},
};
use crate::{pair_report::Proof, rules};

impl Fleet<'_> {
    fn view_of(&self, exposure: Exposure) -> Option<View<'_>> {
        Some(self.view(exposure.consumer.profile.as_ref()?.decoder))
    }

    /// The field that the exposure is about, as its reader spells it.
    fn path_of(&self, exposure: Exposure) -> Option<&str> {
        let (Cause::Need(index) | Cause::NoPath(index) | Cause::Meaning { need: index, .. }) = exposure.cause else {
            return None;
        };
        let need = &self.view_of(exposure)?.decoder.needs[index];
        Some(self.name_read(exposure.consumer, need, exposure.reader).unwrap_or(&need.path))
    }

    /// A few words for a table cell.
    pub fn label(&self, exposure: Exposure) -> String {
        match (exposure.wire, exposure.cause, self.path_of(exposure).map(code)) {
            (Wire::Safe, ..) => "reads it".into(),
            (Wire::Lossy, ..) => "reads it, with some loss".into(),
            (Wire::Unknown, ..) => "not proved".into(),
            (_, Cause::Strict, _) => "rejects it".into(),
            (Wire::Fails, ..) => "fails".into(),
            (_, _, None) => "misreads it".into(),
            (_, Cause::Meaning { .. }, Some(field)) => format!("misunderstands {field}"),
            (_, _, Some(field)) => format!("loses {field}"),
        }
    }

    /// The cause, in a sentence.
    pub fn why(&self, exposure: Exposure) -> String {
        self.explain(exposure, Proof::Unwanted).0
    }

    /// The path at which it goes wrong.
    pub fn culprit(&self, exposure: Exposure) -> Option<String> {
        self.explain(exposure, Proof::Unwanted).1.map(|finding| finding.path)
    }

    /// The cause in a sentence, and as a finding where there is one.
    pub fn explain(&self, exposure: Exposure, proof: Proof) -> (String, Option<Finding>) {
        let Some(view) = self.view_of(exposure) else { return (String::new(), None) };
        let (reader, writer) = (view.reader(exposure.reader), view.writer(exposure.writer));
        let path = self.path_of(exposure).unwrap_or_default();
        let uses_writer_schema = exposure.consumer.profile.as_ref().is_some_and(|it| it.uses_writer_schema);
        let finding = match exposure.cause {
            Cause::Whole => view.engine.findings_with(reader, writer, proof).first().cloned(),
            Cause::Strict => view.worst_finding(reader, writer, Reading::Strict, proof),
            Cause::Need(_) if uses_writer_schema => self.changed_field_finding(exposure, view, path, proof),
            Cause::Need(_) => view.path_finding(reader, writer, path, proof),
            Cause::Meaning { need, changed_in } => {
                let written = view.decoder.needs[need].names_on(view.engine, writer).last();
                view.meaning_finding((reader, path), (writer, written.map(String::as_str)), changed_in, proof)
            }
            Cause::NoPath(_) => {
                let (name, field) = (&view.engine.labels[reader], code(path));
                return (
                    format!("There is no {field} in {name}. If it has a new name there, mark it as renamed."),
                    None,
                );
            }
        };
        let sentence =
            finding.as_ref().map_or_else(|| view.engine.fate_of(reader, writer) + ".", |it| it.message.clone());
        let in_review = |finding: Finding| Finding {
            reader: exposure.reader,
            writer: exposure.writer,
            reader_at: finding.reader_at.filter(|_| !view.has_own_schema()),
            ..finding
        };
        (sentence, finding.map(in_review))
    }

    fn changed_field_finding(&self, exposure: Exposure, view: View, path: &str, proof: Proof) -> Option<Finding> {
        let (engine, Exposure { reader, writer, .. }) = (view.engine, exposure);
        let is_written = engine.has_path(writer, path);
        let mut witness = self.with_consumer_pair(exposure.consumer, writer, |pair| {
            engine.example(pair, is_written.then_some(path), proof)
        })?;
        if let Some(witness) = &mut witness {
            let (kind, what) = if is_written {
                (MarkKind::Changed, "has another type or unit")
            } else {
                (MarkKind::Lost, "is absent")
            };
            let pointer = is_written.then(|| crate::lineage::pointer_to(path));
            witness.marks =
                vec![Mark { kind, written: pointer.clone(), read: pointer, text: format!("{} {what}", code(path)) }];
        }
        let message = writer_schema::explanation(view, path, reader, writer);
        engine.with_pair(reader, writer, |pair| Finding {
            reader_at: engine.place_of(reader, path),
            writer_at: engine.place_of(writer, path),
            witness,
            ..Finding::new(&NEEDED_FIELD_CHANGED, pair, exposure.wire, path, message)
        })
    }

    /// What a service's code must do differently when it moves between two versions, such as "writing both `a` and `b`".
    pub fn code_change(&self, member: &Member, from: usize, to: usize) -> Option<String> {
        let Some(profile) = &member.profile else { return self.dual_write(from, to) };
        let view = self.view(profile.decoder);
        let needs = (profile.needs.iter().chain(&profile.repeated_needs))
            .map(|&it| &view.decoder.needs[it])
            .filter(|it| matches!(it.dependence, Dependence::Listed | Dependence::Presumed));
        let switches = needs.filter_map(|need| {
            let read =
                |version| &need.names_on(view.engine, view.reader(version))[self.names_read(member, need, version)];
            match (read(from), read(to)) {
                (before, after) if before == after => None,
                (_, [old, .., new]) => Some(format!("{} (or {} where that is not set)", code(new), code(old))),
                ([old, ..], [new]) if old != new => Some(format!("{} instead of {}", code(new), code(old))),
                _ => None,
            }
        });
        Some(text::list(switches)).filter(|it| !it.is_empty()).map(|it| format!("reading {it}"))
    }

    fn dual_write(&self, from: usize, to: usize) -> Option<String> {
        let has = |version, path| self.engine.has_path(version, path);
        let moved = self.engine.renames_between(from, to).filter_map(|(old, new)| Some((old, new?)));
        let both = moved.filter(|&(old, new)| has(to, old) && has(to, new) && !has(from, new));
        let fields = text::list(both.map(|(old, new)| format!("both {} and {}", code(old), code(new))));
        (!fields.is_empty()).then(|| format!("writing {fields}"))
    }
}

impl View<'_> {
    fn worst_finding(self, reader: usize, writer: usize, reading: Reading, proof: Proof) -> Option<Finding> {
        let own = |proof| self.engine.own_findings(reader, writer, reading, proof);
        own(proof).or_else(|| own(Proof::Wanted))?.into_iter().rev().max_by_key(|finding| finding.wire)
    }

    /// The pair's own finding, if it says as much, because that has the registry's code and can be fixed.
    fn path_finding(self, reader: usize, writer: usize, path: &str, proof: Proof) -> Option<Finding> {
        let own = self.worst_finding(reader, writer, Reading::Path(path), proof);
        let (path, wire) = own.as_ref().map_or((path, Wire::Misreads), |it| (&it.path, it.wire));
        let of_pair = self.engine.findings_with(reader, writer, proof);
        of_pair.iter().find(|it| it.path == path && it.wire == wire).cloned().or(own)
    }

    fn meaning_finding(
        self,
        (reader, read): (usize, &str),
        (writer, written): (usize, Option<&str>),
        changed_in: usize,
        proof: Proof,
    ) -> Option<Finding> {
        let (engine, names) = (self.engine, &self.engine.labels);
        let message = format!(
            "The meaning of {} changed in {}. A consumer on {} decodes the value that {} writes, and misunderstands it.",
            code(read),
            names[changed_in],
            names[reader],
            names[writer]
        );
        engine.with_pair(reader, writer, |pair| Finding {
            reader_at: engine.place_of(reader, read),
            writer_at: written.and_then(|path| engine.place_of(writer, path)),
            witness: engine.example(pair, written, proof),
            ..Finding::new(&rules::MEANING_CHANGED, pair, Wire::Misreads, read, message)
        })
    }
}
