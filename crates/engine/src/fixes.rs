//! Tries a format's remedies, and offers those that work.

use skew_model::{
    Admission, Finding, Fix, FixEdit, Mode, Policy, Reading, Remedy, Review, Role, Wire, text, text::code,
};

use crate::{
    Engine,
    pair_report::Proof,
    services::{Fleet, NEEDED_FIELD_CHANGED},
};

/// A remedy, tried out.
struct Attempt<'a> {
    before: &'a Engine,
    after: Engine,
    finding: &'a Finding,
    rename: Option<&'a Rename>,
    edits: Vec<FixEdit>,
}

/// A finding's field has another name in the writer.
struct Rename {
    written: String,
    is_guess: bool,
}

impl Engine {
    /// The checked fixes for the pair's finding with this rule and path. Those that need no caution come first.
    pub fn fixes(&self, reader: usize, writer: usize, rule: &str, path: &str) -> Vec<Fix> {
        self.first_fixes(reader, writer, rule, path, usize::MAX)
    }

    /// As [`Engine::fixes`], but it stops checking once the first `most` are known.
    #[doc(hidden)]
    pub fn first_fixes(&self, reader: usize, writer: usize, rule: &str, path: &str, most: usize) -> Vec<Fix> {
        let of = |engine: &Engine| {
            let findings = engine.findings(reader, writer);
            Some(engine.fixes_for(findings.iter().find(|it| it.rule == rule && it.path == path)?, most))
        };
        // Only some listed consumer's library may have the finding.
        let of_a_library = || Fleet::new(self).ok()?.other_libraries().find_map(of);
        let of_a_need = || Some(self.fixes_for(&self.finding_for_a_need(reader, writer, rule, path)?, most));
        of(self).or_else(of_a_library).or_else(of_a_need).unwrap_or_default()
    }

    /// A finding that only a consumer that depends on the field has.
    fn finding_for_a_need(&self, reader: usize, writer: usize, rule: &str, path: &str) -> Option<Finding> {
        let findings = self.own_findings(reader, writer, Reading::Path(path), Proof::Unwanted)?;
        findings.into_iter().find(|it| it.path == path && (it.rule == rule || rule == NEEDED_FIELD_CHANGED.id))
    }

    fn fixes_for(&self, finding: &Finding, most: usize) -> Vec<Fix> {
        let rename = self.rename_behind(finding);
        let guessed_from = rename.as_ref().map(|it| it.written.clone());
        let asked = Finding { guessed_from, ..finding.clone() };
        let remedies = self.with_pair(finding.reader, finding.writer, |pair| self.format.remedies(pair, &asked));
        let registered = Fleet::new(self).ok().filter(|_| !self.review.services.is_empty()).map(|it| it.registered);
        let mut fixes: Vec<(Fix, bool)> = Vec::new();
        let newer = finding.reader.max(finding.writer);
        let drawbacks = |(fix, is_rejected): &(Fix, bool)| {
            [*is_rejected, fix.edits.iter().any(|edit| edit.version != newer), fix.caution.is_some()]
        };
        for remedy in remedies.into_iter().flatten() {
            if fixes.iter().filter(|fix| !drawbacks(fix).contains(&true)).count() == most {
                break;
            }
            let fix = self.checked(finding, rename.as_ref(), remedy, registered);
            fixes.extend(fix.filter(|(fix, _)| {
                !fixes.iter().any(|(known, _)| known.edits == fix.edits && known.policy == fix.policy)
            }));
        }
        fixes.sort_by_key(drawbacks);
        fixes.into_iter().map(|(fix, _)| fix).collect()
    }

    fn rename_behind(&self, finding: &Finding) -> Option<Rename> {
        let (old, new) = (finding.reader.min(finding.writer), finding.reader.max(finding.writer));
        let written = |renames: Vec<(String, String)>| {
            let as_read =
                renames.into_iter().map(|(from, to)| if finding.reader == new { (to, from) } else { (from, to) });
            as_read.into_iter().find(|(read, _)| *read == finding.path).map(|(_, written)| written)
        };
        let declared = self.renames_between(old, new).filter_map(|(from, to)| Some((from.into(), to?.into())));
        match written(declared.chain(self.real_renames(new)).collect()) {
            Some(written) => Some(Rename { written, is_guess: false }),
            None => {
                let guess = finding.guessed_from.clone().or_else(|| written(self.renames(old, new)))?;
                Some(Rename { written: guess, is_guess: true })
            }
        }
    }

    /// `registered` is the last version that the listed services show to be in the registry. With the fix comes
    /// whether it makes the chosen mode reject the newer version.
    fn checked(
        &self,
        finding: &Finding,
        rename: Option<&Rename>,
        remedy: Remedy,
        registered: Option<usize>,
    ) -> Option<(Fix, bool)> {
        let Remedy { title, edits, policy } = remedy;
        let edits: Vec<FixEdit> = (edits.into_iter())
            .map(|edit| {
                let version = if edit.role == Role::Reader { finding.reader } else { finding.writer };
                let file = self.parsed[version].source.file_name(edit.file).map(Into::into);
                FixEdit { version, file, text: edit.text }
            })
            .collect();
        let last_flagged = self.review.versions.iter().rposition(|it| it.registered);
        let last_registered = last_flagged.max(registered.filter(|_| self.has_registry()));
        if edits.iter().any(|edit| Some(edit.version) <= last_registered) {
            return None;
        }
        let after = self.variant(applied(self.review.clone(), &edits, policy));
        let attempt = Attempt { before: self, after, finding, rename, edits };
        if !attempt.removes_the_finding(policy.is_some())
            || attempt.spoils_another_version(self.review.mode)
            || attempt.undoes_a_migration()
        {
            return None;
        }
        let (mends, caution) = (attempt.modes_turned_to(true), attempt.caution());
        let is_rejected = attempt.turns(self.review.mode, false);
        Some((Fix { title, policy, effect: attempt.effect(&mends), mends, caution, edits: attempt.edits }, is_rejected))
    }
}

impl Attempt<'_> {
    fn newer(&self) -> usize {
        self.finding.reader.max(self.finding.writer)
    }

    /// Trading a loud error for a silent one, or for another rejection, is no fix.
    fn removes_the_finding(&self, changes_policy: bool) -> bool {
        let (before, after, Finding { reader, writer, .. }) = (self.before, &self.after, self.finding);
        let admitted =
            |engine: &Engine, index| engine.admission(index, before.review.registry) == Some(&Admission::Admitted);
        let still_valid = |edit: &FixEdit| admitted(after, edit.version) || !admitted(before, edit.version);
        let is_no_worse = after.wire(*reader, *writer).is_some_and(|wire| Some(wire) <= before.wire(*reader, *writer));
        let alike = |one: &Finding, other: &Finding| one.rule == other.rule && one.path == other.path;
        let harmful = |it: &Finding| it.refuses || it.wire > Wire::Lossy;
        let known = before.findings(*reader, *writer);
        let spoils = |it: &Finding| match alike(it, self.finding) {
            true => harmful(it) || !changes_policy,
            false => harmful(it) && !known.iter().any(|known| alike(known, it) && harmful(known)),
        };
        let is_of_a_need = !known.iter().any(|it| alike(it, self.finding));
        self.edits.iter().all(still_valid)
            && !(is_of_a_need && self.loses_the_field())
            && is_no_worse
            && self.lost_rename().is_none_or(|rename| rename.is_guess)
            && !after.findings_with(*reader, *writer, Proof::Unwanted).iter().any(spoils)
    }

    /// Whether the reader still has the finding's field, and gets no value for it.
    fn loses_the_field(&self) -> bool {
        let (after, Finding { reader, writer, path, .. }) = (&self.after, self.finding);
        let wire = || after.with_pair(*reader, *writer, |pair| after.format.wire(pair, Reading::Path(path)));
        after.has_path(*reader, path) && wire().is_some_and(Wire::breaks)
    }

    fn lost_rename(&self) -> Option<&Rename> {
        self.rename.filter(|_| self.loses_the_field())
    }

    /// Whether it brings back the field that a migration removes, or removes its successor, although there is a plan.
    fn undoes_a_migration(&self) -> bool {
        let (before, newer, path) = (self.before, self.newer(), &self.finding.path);
        before.newest() == Some(newer)
            && before.is_migrated(newer, path)
            && before.has_path(newer, path) != self.after.has_path(newer, path)
            && Fleet::new(before).is_ok_and(|fleet| fleet.assessed_outlook().feasible)
    }

    /// Whether `mode` comes to reject a version other than the pair's newer one.
    fn spoils_another_version(&self, mode: Mode) -> bool {
        let first_changed = self.edits.iter().map(|edit| edit.version).min().unwrap_or(0);
        let mut others = self.before.live().filter(|&it| it >= first_changed && it != self.newer());
        others.any(|it| self.after.accepts(it, mode) == Some(false) && self.before.accepts(it, mode) != Some(false))
    }

    /// The modes that come to accept the newer version at no cost to the others, or that come to reject it.
    fn modes_turned_to(&self, accepted: bool) -> Vec<Mode> {
        let is_turned = |&mode: &Mode| self.turns(mode, accepted) && !(accepted && self.spoils_another_version(mode));
        Mode::SEVEN.into_iter().filter(is_turned).collect()
    }

    fn turns(&self, mode: Mode, accepted: bool) -> bool {
        self.before.accepts(self.newer(), mode) == Some(!accepted)
            && self.after.accepts(self.newer(), mode) == Some(accepted)
    }

    fn effect(&self, mends: &[Mode]) -> String {
        let (after, Finding { reader, writer, .. }) = (&self.after, self.finding);
        let reads = |reader, writer| after.wire(reader, writer).and_then(Wire::can_read) == Some(true);
        if !reads(*reader, *writer) {
            return "Fixes this problem. Others remain.".into();
        }
        if mends.contains(&Mode::FullTransitive) && reads(*writer, *reader) {
            return "Makes the change fully compatible.".into();
        }
        let mut effect = format!("With this fix, {}", after.fate_of(*reader, *writer));
        if !reads(*writer, *reader) && after.wire(*writer, *reader) <= self.before.wire(*writer, *reader) {
            effect += &format!(", but {}", after.fate_of(*writer, *reader));
        }
        match mends {
            [] => format!("{effect}."),
            _ => format!("{effect}. It then passes {}.", text::list(mends)),
        }
    }

    fn caution(&self) -> Option<String> {
        let (before, after, Finding { reader, writer, path, .. }) = (self.before, &self.after, self.finding);
        let mut cautions = Vec::new();
        if let Some(Rename { written, .. }) = self.lost_rename() {
            let (read, written, data) = (code(path), code(written), &before.labels[*writer]);
            cautions.push(format!("Warning: if {read} and {written} are one field, its value is lost in {data} data."));
        }
        cautions.extend(self.unhelped_consumers());
        let rejecting = self.modes_turned_to(false);
        let spoils_other_direction =
            after.wire(*writer, *reader) > before.wire(*writer, *reader).max(Some(Wire::Lossy));
        if self.turns(before.review.mode, false) {
            let (mode, name) = (before.review.mode, &before.labels[self.newer()]);
            let why = spoils_other_direction.then(|| format!(", because {}", after.fate_of(*writer, *reader)));
            cautions.push(format!("Warning: with this fix, {mode} rejects {name}{}.", why.unwrap_or_default()));
        } else if spoils_other_direction {
            cautions.push(format!("Warning: with this fix, {}.", after.fate_of(*writer, *reader)));
        } else if !rejecting.is_empty() {
            cautions.push(format!("Warning: with this fix, it no longer passes {}.", text::list(rejecting)));
        }
        if let Some(edit) = self.edits.iter().find(|edit| Some(edit.version) != before.newest()) {
            let name = &before.labels[edit.version];
            cautions.push(format!("This edits {name}, an older version. That works only if {name} isn't in use yet."));
        }
        if after.review.policy != before.review.policy {
            cautions.push("This changes the subject's policy in the registry, for every later version too.".into());
        }
        (!cautions.is_empty()).then(|| cautions.join(" "))
    }

    /// The listed consumers for which the pair stays broken, because of their library or the fields that they depend on.
    fn unhelped_consumers(&self) -> Option<String> {
        let (after, &Finding { reader, writer, .. }) = (&self.after, self.finding);
        if after.review.services.is_empty() || after.wire(reader, writer)?.breaks() {
            return None;
        }
        let fleet = Fleet::new(after).ok()?;
        let may_run_it = fleet.listed_consumers().filter(|it| it.runs == reader || fleet.goal(it) == reader);
        let exposures = may_run_it.filter_map(|it| fleet.exposure(it, reader, [writer].into_iter()));
        let unhelped: Vec<_> = exposures.filter(|it| it.wire.breaks()).collect();
        let why = fleet.why(*unhelped.first()?);
        Some(format!(
            "Warning: this doesn't help {}. {why}",
            text::list(unhelped.iter().map(|it| it.consumer.mention()))
        ))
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
