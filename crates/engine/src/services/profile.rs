//! How a consumer reads: what it decodes with, how strictly, and which fields it depends on.

use rustc_hash::FxHashSet;
use skew_model::{Decodes, Service, text::code};

use super::{Fleet, Member, decoder::Dependence};
use crate::lineage::lies_within;

/// Finding out which needs share a declaration takes every version's outline, which a few needs are not worth.
const NEEDS_CHECKED_SINGLY: usize = 20;

/// Consumers with equal profiles, on one version, fare alike on any data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ConsumerProfile {
    pub(super) decoder: usize,
    pub(super) uses_writer_schema: bool,
    pub(super) decodes_all: bool,
    pub(super) strict: bool,
    /// It can't be held back until the producers have moved: it is one of them, or it follows the newest version.
    pub(super) moves_early: bool,
    /// Indexes into the decoder's needs.
    pub(super) needs: Vec<usize>,
    /// Presumed needs that are further uses of a shared type. They fare as one of `needs` does, so none is checked.
    pub(super) repeated_needs: Vec<usize>,
}

impl Fleet<'_> {
    pub(super) fn profile(
        &mut self,
        service: &Service,
        runs: usize,
        moves_early: bool,
    ) -> Result<ConsumerProfile, String> {
        let decoder = self.decoder_for(service, runs)?;
        let engine = self.view(decoder).engine;
        let is_nowhere = |path: &&String| path.is_empty() || !engine.any_version_has(path);
        if let Some(path) = service.needs.iter().find(is_nowhere) {
            return Err(format!("{} depends on {}, but no version has that field.", code(&service.name), code(path)));
        }
        let (presumed, repeated_needs) =
            if service.needs.is_empty() { self.presumed_needs(decoder, runs) } else { Default::default() };
        let profile = ConsumerProfile {
            decoder,
            uses_writer_schema: service.uses_writer_schema,
            decodes_all: !service.uses_writer_schema && (service.decodes == Decodes::All || service.needs.is_empty()),
            strict: service.strict,
            moves_early,
            needs: match &service.needs[..] {
                [] if service.uses_writer_schema => [presumed, self.possible_needs(decoder, runs)].concat(),
                [] => presumed,
                listed => self.listed_needs(decoder, listed, runs),
            },
            repeated_needs,
        };
        self.warn_of_assumptions(service, &profile, runs);
        Ok(profile)
    }

    /// Nobody has said what it uses, so it may well use a field whose meaning changes now.
    pub(super) fn assumed_profile(&mut self, runs: usize) -> ConsumerProfile {
        let (decoder, engine) = (self.default_decoder(), self.engine);
        let mut changed = Vec::from_iter(engine.meanings_ahead(self.newest).into_iter().cloned());
        changed.retain(|path| engine.has_path(self.newest, path) && !engine.is_meaning_unused(self.newest, path));
        let (presumed, repeated_needs) = self.presumed_needs(decoder, runs);
        let needs = [self.listed_needs(decoder, &changed, runs), presumed].concat();
        ConsumerProfile { decoder, decodes_all: true, needs, repeated_needs, ..ConsumerProfile::default() }
    }

    fn listed_needs(&mut self, decoder: usize, paths: &[String], runs: usize) -> Vec<usize> {
        let (reader, mut needs) = (self.view(decoder).reader(runs), Vec::new());
        let engine = self.view(decoder).engine;
        let paths: Vec<String> = paths.iter().flat_map(|path| engine.outlined_paths(reader, path)).collect();
        for path in &paths {
            let need = self.need(decoder, path, reader, Dependence::Listed);
            needs.push(need);
            // To depend on a record is to depend on the fields that the consumer knows in it.
            let view = self.view(decoder);
            let names = view.decoder.needs[need].names_on(view.engine, reader);
            let Some(whole) = names.iter().find(|name| *name == path).or(names.first()) else { continue };
            let fields = view.engine.outline(reader).iter().filter(|it| it.is_field).map(|it| &it.path);
            let parts: Vec<String> = fields.filter(|it| *it != whole && lies_within(it, whole)).cloned().collect();
            needs.extend(parts.iter().map(|part| self.need(decoder, part, reader, Dependence::Part)));
        }
        needs
    }

    /// The renamed fields: each declaration's first path, and then its others.
    fn presumed_needs(&mut self, decoder: usize, runs: usize) -> (Vec<usize>, Vec<usize>) {
        let (engine, reader) = (self.engine, self.view(decoder).reader(runs));
        let moved = engine.renames_between(0, engine.len()).filter(|(_, new)| new.is_some());
        let needs: Vec<usize> = moved.map(|(old, _)| self.need(decoder, old, reader, Dependence::Presumed)).collect();
        if needs.len() <= NEEDS_CHECKED_SINGLY {
            return (needs, Vec::new());
        }
        let (view, mut seen) = (self.view(decoder), FxHashSet::default());
        needs.into_iter().partition(|&index| {
            let names = |version| view.decoder.needs[index].names_on(view.engine, version);
            let paths = (0..view.engine.len()).flat_map(|at| names(at).iter().map(move |name| (at, name.as_str())));
            let versions: Vec<usize> = paths.clone().map(|(version, _)| version).collect();
            view.engine.declarations(paths).is_none_or(|declarations| seen.insert((versions, declarations)))
        })
    }

    fn possible_needs(&mut self, decoder: usize, runs: usize) -> Vec<usize> {
        let fields = self.engine.outline(runs).iter().filter(|it| it.is_field);
        fields.map(|field| self.need(decoder, &field.path, runs, Dependence::Possible)).collect()
    }

    fn warn_of_assumptions(&mut self, service: &Service, profile: &ConsumerProfile, runs: usize) {
        let name = code(&service.name);
        let changed = self.engine.meanings_ahead(self.newest).first().copied();
        let unlisted = match changed {
            _ if !service.needs.is_empty() => None,
            _ if service.uses_writer_schema => {
                Some("has no reader schema, so Skew can't tell whether a removed or retyped field breaks it".into())
            }
            _ if service.decodes == Decodes::Needed => {
                Some("decodes only the fields that it depends on, so Skew assumes that it decodes them all".into())
            }
            Some(path) => Some(format!("may or may not be affected by the new meaning of {}", code(path))),
            None => None,
        };
        if let Some(consequence) = unlisted {
            self.warn(format!("No fields are listed for {name}. It {consequence}."));
        }
        let view = self.view(profile.decoder);
        let mut names = profile.needs.iter().map(|&it| view.decoder.needs[it].names_on(view.engine, view.reader(runs)));
        if let Some([old, .., new]) = names.find(|it| it.len() > 1).filter(|_| self.reads_either_name(profile, runs)) {
            let (old, new) = (code(old), code(new));
            self.warn(format!("Skew assumes that {name} reads {new}, and falls back on {old} in older messages."));
        }
    }

    /// The fields that a consumer lists, as the schema that it runs today spells them.
    pub fn needed_paths(&self, consumer: &Member) -> Vec<&str> {
        let Some(profile) = &consumer.profile else { return Vec::new() };
        let needs = &self.decoders[profile.decoder].needs;
        let listed = profile.needs.iter().map(|&it| &needs[it]).filter(|it| it.dependence == Dependence::Listed);
        listed.map(|need| self.name_read(consumer, need, consumer.runs).unwrap_or(&need.path)).collect()
    }
}
