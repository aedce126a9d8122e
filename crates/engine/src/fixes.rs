//! Tries a format's remedies, and offers those that work.

use skew_model::{Admission, Finding, Fix, FixEdit, Mode, Policy, Remedy, Review, Role, Wire, text};

use crate::Engine;

impl Engine {
    /// The checked fixes for the pair's finding with this rule and path. Those that need no caution come first.
    pub fn fixes(&self, reader: usize, writer: usize, rule: &str, path: &str) -> Vec<Fix> {
        let findings = self.findings(reader, writer);
        let Some(finding) = findings.iter().find(|it| it.rule == rule && it.path == path) else { return Vec::new() };
        let remedies = self.with_pair(reader, writer, |pair| self.format.remedies(pair, finding)).unwrap_or_default();
        let mut fixes: Vec<Fix> = Vec::new();
        for fix in remedies.into_iter().filter_map(|remedy| self.checked(finding, remedy)) {
            if !fixes.iter().any(|known| known.edits == fix.edits && known.policy == fix.policy) {
                fixes.push(fix);
            }
        }
        let newer = reader.max(writer);
        let edits_older = |fix: &Fix| fix.edits.iter().any(|edit| edit.version != newer);
        skew_model::sort::by_key(&mut fixes, |fix| (edits_older(fix), fix.caution.is_some()));
        if fixes.iter().all(edits_older) {
            let preface = format!("No edit to {} alone mends this. ", self.names[newer]);
            fixes.iter_mut().filter_map(|fix| fix.caution.as_mut()).for_each(|caution| caution.insert_str(0, &preface));
        }
        fixes
    }

    fn checked(&self, finding: &Finding, remedy: Remedy) -> Option<Fix> {
        let (reader, writer) = (finding.reader, finding.writer);
        let edits: Vec<FixEdit> = (remedy.edits.into_iter())
            .map(|edit| {
                let version = if edit.role == Role::Reader { reader } else { writer };
                FixEdit {
                    version,
                    file: self.parsed[version].source.file_name(edit.file).map(Into::into),
                    text: edit.text,
                }
            })
            .collect();
        let after = self.variant(applied(self.review.clone(), &edits, remedy.policy));
        let admitted =
            |engine: &Engine, index| engine.admission(index, self.review.registry) == Some(&Admission::Admitted);
        let still_valid = |edit: &FixEdit| admitted(&after, edit.version) || !admitted(self, edit.version);
        if !edits.iter().all(still_valid) || after.wire(reader, writer)? > self.wire(reader, writer)? {
            return None;
        }
        // Trading a loud error for a silent one, or for another refusal, is no fix.
        let before = self.findings(reader, writer);
        let alike = |one: &Finding, other: &Finding| one.rule == other.rule && one.path == other.path;
        let harmful = |it: &Finding| it.refuses || it.wire > Wire::Lossy;
        let spoils = |it: &Finding| match alike(it, finding) {
            true => harmful(it) || remedy.policy.is_none(),
            false => harmful(it) && !before.iter().any(|known| alike(known, it) && harmful(known)),
        };
        if after.findings(reader, writer).iter().any(spoils) {
            return None;
        }
        let (mends, spoilt) = self.modes_changed(&after, reader.max(writer));
        let mended = match mends.len() {
            0 => String::new(),
            // All but NONE, which refuses nothing.
            6 => " Every mode accepts it.".into(),
            _ => format!(" Mends {}.", text::list(&mends)),
        };
        let other_way =
            self.wire(writer, reader).filter(|wire| wire.breaks() && after.wire(writer, reader) == Some(*wire));
        let remains = other_way.map(|_| format!(" As before, {}.", after.fate_of(writer, reader))).unwrap_or_default();
        let lead =
            if after.wire(reader, writer)?.breaks() { "This finding goes, but for other reasons" } else { "Then" };
        let effect = format!("{lead} {}.{remains}{mended}", after.fate_of(reader, writer));
        let caution = self.caution(&after, finding, &edits, &spoilt);
        Some(Fix { title: remedy.title, edits, policy: remedy.policy, mends, effect, caution })
    }

    /// The modes that come to accept `version`, and those that come to refuse it.
    fn modes_changed(&self, after: &Engine, version: usize) -> (Vec<Mode>, Vec<Mode>) {
        let answers = |engine: &Engine| {
            let registration = engine.registration_of(version);
            Mode::SEVEN.map(|mode| registration.and_then(|it| it.accepted(engine, mode)))
        };
        let (was, now) = (answers(self), answers(after));
        let turned = |to: bool| {
            (0..7).filter(|&at| was[at] == Some(!to) && now[at] == Some(to)).map(|at| Mode::SEVEN[at]).collect()
        };
        (turned(true), turned(false))
    }

    fn caution(&self, after: &Engine, finding: &Finding, edits: &[FixEdit], spoilt: &[Mode]) -> Option<String> {
        let (reader, writer) = (finding.reader, finding.writer);
        let mut cautions = Vec::new();
        if let Some(edit) = edits.iter().find(|edit| Some(edit.version) != self.newest()) {
            let name = &self.names[edit.version];
            let role = if edit.version == reader { "consumer" } else { "producer" };
            cautions.push(format!(
                "This edits {name}, an older version. If {name} is already out, it helps only once every {role} on \
                 {name} is redeployed with the edit."
            ));
        }
        if after.wire(writer, reader) > self.wire(writer, reader).max(Some(Wire::Lossy)) {
            cautions.push(format!("In return, {}.", after.fate_of(writer, reader)));
        } else if !spoilt.is_empty() {
            cautions.push(format!("In return, {} would refuse it.", text::list(spoilt)));
        }
        if after.review.policy != self.review.policy {
            cautions.push("This changes the subject's policy in the registry, for every later version too.".into());
        }
        (!cautions.is_empty()).then(|| cautions.join(" "))
    }
}

fn applied(mut review: Review, edits: &[FixEdit], policy: Option<Policy>) -> Review {
    review.policy = policy.unwrap_or(review.policy);
    for FixEdit { version, file, text } in edits {
        let version = &mut review.versions[*version];
        match file {
            Some(name) => drop(version.files.insert(name.clone(), text.clone())),
            None => version.text.clone_from(text),
        }
    }
    review
}
