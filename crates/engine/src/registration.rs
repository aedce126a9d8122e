//! Registers the versions one after another, as a registry would.

use skew_model::{Admission, Mode, Registry};

use crate::Engine;

/// The attempt to register a live version, with all those before it taken as registered.
pub(crate) struct Registration {
    pub from: usize,
    pub to: usize,
    /// An earlier live version that it equals. Then it is accepted unchecked and adds nothing.
    pub repeats: Option<usize>,
    registry: Registry,
    /// The distinct live versions before it in its compatibility group, oldest first.
    registered: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Full,
    /// A pending cell stays pending, and leaves the answer open.
    KnownCells,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Judgement {
    pub accepted: Option<bool>,
    /// The reader and the writer that refuse it.
    pub refused_by: Option<(usize, usize)>,
    /// A reader and a writer for which the registry has no answer.
    pub open_at: Option<(usize, usize)>,
}

/// False if any answer is false; otherwise unknown if any is unknown.
pub(crate) fn all(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(true);
    for answer in answers {
        match answer {
            Some(false) => return answer,
            Some(true) => {}
            None => so_far = None,
        }
    }
    so_far
}

impl Registration {
    pub fn against(&self, mode: Mode) -> &[usize] {
        match mode {
            _ if self.repeats.is_some() => &[],
            Mode::None | Mode::Disabled => &[],
            _ if mode.is_transitive() => &self.registered,
            _ => &self.registered[self.registered.len().saturating_sub(1)..],
        }
    }

    /// The cells that `mode` checks, in the order in which the registry meets them.
    pub fn cells(&self, mode: Mode) -> Vec<(usize, usize)> {
        let against = self.against(mode);
        let (backward, forward, mut cells) = (mode.checks_backward(), mode.checks_forward(), Vec::new());
        for at in 0..against.len() {
            let old = against[if self.registry.checks_newest_first() { against.len() - 1 - at } else { at }];
            if backward {
                cells.push((self.to, old));
            }
            if forward {
                cells.push((old, self.to));
            }
        }
        cells
    }

    pub fn judge(&self, engine: &Engine, mode: Mode, effort: Effort) -> Judgement {
        let settled = |accepted| Judgement { accepted, ..Judgement::default() };
        match engine.admission(self.to, self.registry) {
            None | Some(Admission::Raises(_)) => return settled(None),
            Some(Admission::Refused(_)) => return settled(Some(false)),
            Some(Admission::Admitted) if mode == Mode::Disabled => return settled(Some(self.repeats.is_some())),
            Some(Admission::Admitted) => {}
        }
        let mut judgement = settled(Some(true));
        for (reader, writer) in self.cells(mode) {
            if effort == Effort::KnownCells && engine.is_pending(reader, writer) {
                judgement.accepted = None;
                continue;
            }
            match engine.passes(reader, writer, self.registry) {
                Some(true) => {}
                Some(false) => return Judgement { refused_by: Some((reader, writer)), ..settled(Some(false)) },
                None => {
                    judgement = Judgement { open_at: judgement.open_at.or(Some((reader, writer))), ..settled(None) }
                }
            }
        }
        judgement
    }

    pub fn accepted(&self, engine: &Engine, mode: Mode) -> Option<bool> {
        self.judge(engine, mode, Effort::Full).accepted
    }
}

impl Engine {
    pub(crate) fn is_samples(&self) -> bool {
        !self.format.has_registry()
    }

    /// Whether the newest version will be put to a registry. If not, the mode is only a rule of the team's.
    pub(crate) fn has_registry(&self) -> bool {
        let newest = self.newest().and_then(|it| self.side(it));
        !self.is_samples() && newest.is_none_or(|side| self.format.is_registrable(side.schema))
    }

    /// What accepts or rejects a version, in the middle of a sentence.
    pub(crate) fn gatekeeper(&self) -> &'static str {
        if self.has_registry() { "the registry" } else { self.review.mode.name() }
    }

    /// What is done to make a version available, in the middle of a sentence.
    pub(crate) fn release_verb(&self) -> &'static str {
        if self.has_registry() { "register" } else { "publish" }
    }

    /// One for each live version after the first.
    pub(crate) fn registrations(&self, registry: Registry) -> &[Registration] {
        self.registrations[registry as usize].get_or_init(|| self.register_all(registry))
    }

    fn register_all(&self, registry: Registry) -> Vec<Registration> {
        let mut live = self.live();
        let Some(mut from) = live.next() else { return Vec::new() };
        let (mut registered, groups) = (vec![from], self.groups(registry));
        let register = |to: usize| {
            // A registry does hold one text twice if its metadata or rules differ.
            let may_repeat = |_: &usize| !self.review.versions[to].registered;
            let repeats = registered.iter().copied().take_while(may_repeat).find(|&it| self.same(to, it, registry));
            let in_group = registered.iter().copied().filter(|&it| groups[it] == groups[to]);
            let registration = Registration { from, to, repeats, registry, registered: in_group.collect() };
            registered.extend(repeats.is_none().then_some(to));
            from = to;
            registration
        };
        live.map(register).collect()
    }

    /// Each version's value of the metadata property that divides the history. A proposal with no metadata inherits.
    fn groups(&self, registry: Registry) -> Vec<Option<&String>> {
        let property = self.review.compatibility_group.as_ref().filter(|_| registry.has_compatibility_groups());
        let mut group = None;
        let groups = self.review.versions.iter().map(|version| {
            if version.registered || !version.metadata.is_empty() {
                group = property.and_then(|property| version.metadata.get(property));
            }
            group
        });
        groups.collect()
    }

    /// The first version of the proposal, if there is one that follows registered versions.
    pub(crate) fn proposal(&self) -> Option<usize> {
        let last_registered = self.review.versions.iter().rposition(|version| version.registered)?;
        self.live().find(|&index| index > last_registered)
    }

    /// Whether the registry's answer for the versions from `first` on depends on this version.
    pub(crate) fn is_compared_from(&self, first: usize, version: usize) -> bool {
        let is_live = !self.review.versions[version].deleted;
        self.predecessor(first) == Some(version) || is_live && (version >= first || self.review.mode.is_transitive())
    }

    pub(crate) fn registration_of(&self, version: usize) -> Option<&Registration> {
        self.registrations(self.review.registry).iter().find(|it| it.to == version)
    }

    pub(crate) fn accepts(&self, version: usize, mode: Mode) -> Option<bool> {
        self.registration_of(version)?.accepted(self, mode)
    }

    /// Whether the version can't be released in this mode. Without a registry, nothing stops it.
    pub(crate) fn is_blocked(&self, version: usize, mode: Mode) -> bool {
        self.has_registry() && self.accepts(version, mode) == Some(false)
    }
}
