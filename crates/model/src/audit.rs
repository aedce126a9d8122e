//! One row of a registry's audit. The command and the page show the same table.

use serde::{Deserialize, Serialize};

use crate::{FormatId, Mode, Problem, Review, Tone};

/// What an audit knows about a subject's mode besides its review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditModes {
    /// `None` if the export does not say.
    pub in_force: Option<Mode>,
    /// The mode that the team agreed on, if it is on record.
    pub approved: Option<Mode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubjectAudit {
    pub subject: String,
    pub format: Option<FormatId>,
    pub versions: usize,
    pub owner: Option<String>,
    #[serde(flatten)]
    pub modes: AuditModes,
    /// The modes that the whole history passes and that no other such mode covers. Empty if it cannot be checked.
    pub strongest: Vec<Mode>,
    /// The versions that fail on data which an older one wrote and which is still retained.
    pub cannot_read_retained: Vec<String>,
    /// The versions that silently misread another's data.
    pub misreading: Vec<String>,
    /// What needs attention, in sentences, the worst first.
    pub flags: Vec<AuditFlag>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditFlag {
    pub kind: AuditFlagKind,
    pub tone: Tone,
    pub message: String,
    /// The reader and the writer that show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<(usize, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AuditFlagKind {
    NotChecked,
    SilentCorruption,
    UnreadableData,
    Unproven,
    ModeDiffers,
    HistoryRefused,
    ModeNone,
    NoOwner,
}

impl AuditFlag {
    pub fn new(kind: AuditFlagKind, tone: Tone, message: impl Into<String>) -> Self {
        AuditFlag { kind, tone, message: message.into(), pair: None }
    }
}

impl SubjectAudit {
    pub const COLUMNS: [&str; 8] =
        ["Subject", "Versions", "In force", "Approved", "Owner", "History passes", "Can't read old data", "Misreads"];

    /// The row of a subject whose history has not been judged: only its mode and its owner are.
    pub fn new(review: &Review, modes: AuditModes) -> Self {
        let owner = review.owner.clone().filter(|owner| !owner.trim().is_empty());
        let mut flags = Vec::new();
        if let (Some(in_force), Some(approved)) = (modes.in_force, modes.approved)
            && in_force != approved
        {
            let (tone, how) = if in_force.covers(approved) {
                (Tone::Warning, "is stricter than")
            } else {
                (Tone::Bad, "doesn't cover")
            };
            let message = format!("The mode in force, {in_force}, {how} the approved {approved}.");
            flags.push(AuditFlag::new(AuditFlagKind::ModeDiffers, tone, message));
        }
        if modes.in_force == Some(Mode::None) {
            let message = "The mode is NONE, so the registry accepts any change.";
            flags.push(AuditFlag::new(AuditFlagKind::ModeNone, Tone::Warning, message));
        }
        if owner.is_none() {
            flags.push(AuditFlag::new(AuditFlagKind::NoOwner, Tone::Warning, "No owner is on record."));
        }
        SubjectAudit {
            subject: review.subject.clone().unwrap_or_default(),
            format: review.format,
            versions: review.versions.len(),
            owner,
            modes,
            strongest: Vec::new(),
            cannot_read_retained: Vec::new(),
            misreading: Vec::new(),
            flags,
        }
    }

    /// The row of a subject that cannot be analysed at all.
    pub fn unusable(review: &Review, modes: AuditModes, problems: &[Problem]) -> Self {
        let mut audit = SubjectAudit::new(review, modes);
        let cause = problems.iter().find(|problem| problem.is_error()).map_or("", |problem| &problem.message);
        audit.flags.insert(0, AuditFlag::new(AuditFlagKind::NotChecked, Tone::Bad, format!("Not checked: {cause}")));
        audit
    }

    /// The tone of its worst flag.
    pub fn tone(&self) -> Tone {
        let has = |tone| self.flags.iter().any(|flag| flag.tone == tone);
        [Tone::Bad, Tone::Warning].into_iter().find(|&tone| has(tone)).unwrap_or(Tone::Good)
    }

    /// One plain text for each of [`SubjectAudit::COLUMNS`].
    pub fn cells(&self) -> [String; 8] {
        let is_settled = |flag: &AuditFlag| !matches!(flag.kind, AuditFlagKind::NotChecked | AuditFlagKind::Unproven);
        let versions = |names: &[String]| match names {
            [] if self.flags.iter().all(is_settled) => "none".into(),
            [] => "unknown".into(),
            [first, .., last] if names.len() > 3 => format!("{} from {first} to {last}", names.len()),
            _ => names.join(", "),
        };
        let strongest: Vec<_> = self.strongest.iter().map(|mode| mode.name()).collect();
        [
            self.subject.clone(),
            self.versions.to_string(),
            self.modes.in_force.map_or("not stated", Mode::name).into(),
            self.modes.approved.map_or("-", Mode::name).into(),
            self.owner.clone().unwrap_or_else(|| "-".into()),
            if strongest.is_empty() { "unknown".into() } else { strongest.join(" or ") },
            versions(&self.cannot_read_retained),
            versions(&self.misreading),
        ]
    }
}
