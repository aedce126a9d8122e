//! Judges a history that is registered already: one row of a registry's audit.

use skew_model::{AuditFlag, AuditFlagKind, AuditModes, Mode, Report, SubjectAudit, Tone, Wire, text};

use crate::Engine;

/// A reader and a writer.
type Cell = (usize, usize);

impl Engine {
    /// Audits the loaded review as one subject of a registry.
    pub fn audit(&self, modes: AuditModes) -> SubjectAudit {
        let report = self.overview(usize::MAX);
        let mut audit = SubjectAudit::new(self.review(), modes);
        audit.format = Some(report.format);
        audit.strongest = strongest(&report);

        let is_retained_older = |&(reader, writer): &Cell| writer < reader && self.may_be_on_topic(writer);
        let misread: Vec<Cell> = cells(&report, Wire::Misreads).collect();
        let unreadable: Vec<Cell> = cells(&report, Wire::Fails).filter(is_retained_older).collect();
        let unproven: Vec<Cell> = cells(&report, Wire::Unknown).collect();
        audit.misreading = readers(&report, &misread);
        audit.cannot_read_retained = readers(&report, &unreadable);

        let newest = self.review().versions.iter().rposition(|version| !version.deleted);
        let strands_data = unreadable.iter().any(|&(reader, _)| Some(reader) == newest);
        let unreadable_tone = if strands_data { Tone::Bad } else { Tone::Warning };
        let flags = [
            not_checked(&report),
            self.flag(&misread, AuditFlagKind::SilentCorruption, Tone::Bad, "silently misreads"),
            self.flag(&unreadable, AuditFlagKind::UnreadableData, unreadable_tone, "can't read retained"),
            self.flag(&unproven, AuditFlagKind::Unproven, Tone::Warning, "may not be able to read"),
            modes.approved.or(modes.in_force).and_then(|mode| history_rejected(&report, mode)),
        ];
        audit.flags.splice(0..0, flags.into_iter().flatten());
        audit.flags.sort_by_key(|flag| flag.tone != Tone::Bad);
        audit
    }

    /// Explains only the newest of `cells`, since sentences cost far more than verdicts.
    fn flag(&self, cells: &[Cell], kind: AuditFlagKind, tone: Tone, verb: &str) -> Option<AuditFlag> {
        let &(reader, writer) =
            cells.iter().max_by_key(|&&(reader, writer)| (reader.max(writer), reader.min(writer)))?;
        let mut message = format!("A consumer on {} {verb} {} data.", self.labels[reader], self.labels[writer]);
        if cells.len() > 1 {
            message +=
                &format!(" The same goes for {} of versions.", text::count(cells.len() - 1, "other combination"));
        }
        if let Some(finding) =
            self.pair(reader, writer).findings.into_iter().min_by_key(|it| std::cmp::Reverse(it.wire))
        {
            message = format!("{message} {}", finding.message);
        }
        Some(AuditFlag { pair: Some((reader, writer)), ..AuditFlag::new(kind, tone, message) })
    }
}

/// The cells with this answer, in the order of their readers.
fn cells(report: &Report, wire: Wire) -> impl Iterator<Item = Cell> {
    report.wire.iter().enumerate().flat_map(move |(reader, row)| {
        (0..row.len()).filter(move |&writer| row[writer] == Some(wire)).map(move |writer| (reader, writer))
    })
}

fn readers(report: &Report, cells: &[Cell]) -> Vec<String> {
    cells.chunk_by(|a, b| a.0 == b.0).map(|row| report.versions[row[0].0].clone()).collect()
}

fn strongest(report: &Report) -> Vec<Mode> {
    let passed: Vec<Mode> = Mode::SEVEN.into_iter().filter(|mode| report.modes[mode] == Some(true)).collect();
    let is_outdone = |mode: Mode| passed.iter().any(|&other| other != mode && other.covers(mode));
    passed.iter().copied().filter(|&mode| !is_outdone(mode)).collect()
}

fn not_checked(report: &Report) -> Option<AuditFlag> {
    let error = report.problems.iter().find(|problem| problem.is_error())?;
    let what = error.version.and_then(|index| report.versions.get(index)).map_or("this subject", String::as_str);
    Some(AuditFlag::new(AuditFlagKind::NotChecked, Tone::Bad, format!("Skew can't check {what}. {}", error.message)))
}

fn history_rejected(report: &Report, mode: Mode) -> Option<AuditFlag> {
    let rejected = report.transitions.iter().filter(|transition| transition.modes.get(&mode) == Some(&Some(false)));
    let names = text::list(rejected.map(|transition| &report.versions[transition.to]));
    let message = format!("{mode} would have rejected {names}.");
    (!names.is_empty()).then(|| AuditFlag::new(AuditFlagKind::HistoryRefused, Tone::Warning, message))
}
