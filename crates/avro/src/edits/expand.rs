//! The two versions that take a change with no safe order through a stage where both shapes are written.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_json_text::edit::quote;
use skew_model::{ExpandContract, MigrationDraft, Pair, Source, Wire};

use super::{Draft, print, successor_name};
use crate::{
    issue::{Inspection, Issue, MOST_PAIRS, Step, Trail, join},
    paths,
    rules::{Scope, aliases, enums},
    schema::{Field, Schema, Ty, defaults::Fallback},
    wire::Resolver,
};

/// What has changed in one record.
struct Difference<'a> {
    new: Ty<'a>,
    old: Ty<'a>,
    /// Positions in `old` of the fields that `new` no longer has as they were.
    lost: Vec<usize>,
    /// Positions in `new` of the fields that `old` does not have, each with a new name if the old field keeps its own.
    gained: Vec<(usize, Option<String>)>,
}

/// How the new fields get by while old writers do not fill them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// With a blank default that goes again at the end, which leads to the schema that the user wrote.
    DefaultMeanwhile,
    /// For transitive modes, in which the last version must still read the first.
    DefaultForGood,
    Optional,
}

pub fn migrations(pair: &Pair<Schema>, resolver: &Resolver, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
    let (redefined, mut moved): (Vec<_>, Vec<_>) = renamed.iter().cloned().partition(|(from, to)| from == to);
    let redefined: Vec<&str> = redefined.iter().map(|(path, _)| path.as_str()).collect();
    let mut differences = differences(resolver, &redefined, &mut moved);
    differences.retain(|it| !it.lost.is_empty() || !it.gained.is_empty());
    let files: BTreeSet<u32> = differences.iter().map(|it| it.new.span.file).collect();
    let edited = |style, is_expand| -> Option<Vec<(u32, String)>> {
        let mut texts = Vec::new();
        for &file in &files {
            let mut in_file = differences.iter().filter(|it| it.new.span.file == file);
            let text = pair.reader.source.text(file);
            let document = skew_json_text::parse(text, file).ok()?;
            let mut draft = Draft::new(text, &document.root, resolver.reader);
            in_file.try_for_each(|it| it.apply(&mut draft, style, is_expand))?;
            texts.extend(draft.finish().map(|text| (file, text)));
        }
        Some(texts)
    };
    let mut drafts: Vec<MigrationDraft> = Vec::new();
    for style in [Style::DefaultMeanwhile, Style::DefaultForGood, Style::Optional] {
        let Some(expand) = edited(style, true).filter(|texts| !texts.is_empty()) else { continue };
        let draft = MigrationDraft::new(expand, edited(style, false).unwrap_or_default(), moved.clone());
        if !drafts.contains(&draft) {
            drafts.push(draft);
        }
    }
    drafts
}

/// The drafts that edit nothing but the main text, which is all that [`ExpandContract`] can hold.
pub fn of_main_text(drafts: Vec<MigrationDraft>, source: &Source) -> Vec<ExpandContract> {
    let main = |mut texts: BTreeMap<u32, String>| {
        Some(texts.remove(&0).unwrap_or_else(|| source.main().into())).filter(|_| texts.is_empty())
    };
    let convert = |it: MigrationDraft| {
        Some(ExpandContract { expand: main(it.expand)?, contract: main(it.contract)?, moved: it.moved })
    };
    drafts.into_iter().filter_map(convert).collect()
}

/// The fields at `redefined` have a new meaning, so each gets a successor whatever its type.
fn differences<'a>(
    resolver: &'a Resolver,
    redefined: &[&str],
    moved: &mut Vec<(String, String)>,
) -> Vec<Difference<'a>> {
    let (mut found, mut trail, mut seen) = (Vec::new(), Trail::default(), FxHashSet::default());
    let mut queue = VecDeque::from([(resolver.reader.root(), resolver.writer.root(), None)]);
    let mut level = Inspection::default();
    let mut has_moved: FxHashSet<String> = moved.iter().map(|(from, _)| from.clone()).collect();
    let redefined_fields = redefined.iter().filter_map(|path| paths::field_at(resolver.reader.root(), path));
    let redefined_fields: FxHashSet<_> = redefined_fields.map(|(record, at)| (record.id, at)).collect();
    while let Some((new, old, crumb)) = queue.pop_front().filter(|_| seen.len() < MOST_PAIRS) {
        let is_same = new.shape() == old.shape() && redefined.is_empty();
        if is_same || new.is_record() && old.is_record() && !seen.insert(new.id) {
            continue;
        }
        level.clear();
        resolver.inspect(new, old, &mut level);
        if new.is_record() && old.is_record() {
            let place = trail.place(crumb, resolver.reader, &resolver.writer);
            let mut note = |source: usize, name: &str| {
                let step = (join(&place.writer_path, &old.fields()[source].declared), join(&place.path, name));
                let is_own_successor = new.position_of(name, 0).is_none();
                if (is_own_successor || !resolver.is_declared(&step.1, &step.0)) && has_moved.insert(step.0.clone()) {
                    moved.push(step);
                }
            };
            let is_redefined = |at: usize| redefined_fields.contains(&(new.id, at));
            found.push(Difference::of(resolver, new, old, &mut level, &is_redefined, &mut note));
        }
        queue.extend(level.below.iter().map(|&(step, r, w)| (r, w, trail.add(crumb, step, new, old))));
    }
    found
}

/// Whether a field's own type no longer reads the old values. What lies in records and enums is fixed there.
fn is_retyped(resolver: &Resolver, new: Ty, old: Ty) -> bool {
    if new.same_kind(&old) && new.name.is_some() && new.short_name() == old.short_name() {
        return false;
    }
    let mut level = Inspection::default();
    resolver.inspect(new, old, &mut level);
    let breaks = |issue: &Issue| issue.wire > Wire::Unknown && issue.check.scope != Scope::Strict;
    level.issues.iter().any(|issue| breaks(issue) && !issue.is(&enums::MISSING_SYMBOL))
        || level
            .below
            .iter()
            .any(|&(step, new, old)| !matches!(step, Step::Field { .. }) && is_retyped(resolver, new, old))
}

impl<'a> Difference<'a> {
    /// Leaves in `level` only the fields that stay. `note` is told of each field that another takes over from.
    fn of(
        resolver: &Resolver,
        new: Ty<'a>,
        old: Ty<'a>,
        level: &mut Inspection,
        is_redefined: &dyn Fn(usize) -> bool,
        note: &mut dyn FnMut(usize, &str),
    ) -> Self {
        let (mut stays_new, mut stays_old) = (vec![false; new.fields().len()], vec![false; old.fields().len()]);
        let mut names = vec![None; new.fields().len()];
        level.below.retain(|&(step, inner_new, inner_old)| {
            let Step::Field { reader: at, writer: source } = step else { return true };
            let name = &new.fields()[at].name;
            if *name != old.fields()[source].declared {
                note(source, name);
            } else if is_redefined(at) || is_retyped(resolver, inner_new, inner_old) {
                note(source, names[at].insert(successor_name(name, [new, old])));
            } else {
                (stays_new[at], stays_old[source]) = (true, true);
            }
            stays_new[at]
        });
        for issue in level.issues.iter().filter(|issue| issue.rename.is_some() || issue.is(&aliases::ALIAS_UNSUPPORTED))
        {
            issue.source.zip(issue.field).into_iter().for_each(|(source, at)| note(source, &new.fields()[at].name));
        }
        let lost = (0..stays_old.len()).filter(|&source| !stays_old[source]).collect();
        let gained = names.into_iter().enumerate().filter(|&(at, _)| !stays_new[at]).collect();
        Difference { new, old, lost, gained }
    }

    fn apply(&self, draft: &mut Draft, style: Style, is_expand: bool) -> Option<()> {
        for (at, name) in &self.gained {
            let field = &self.new.fields()[*at];
            name.as_ref().map_or(Some(()), |name| draft.set(field.span, "name", &quote(name)))?;
            let ty = self.new.at(field.ty);
            match print::blank(ty) {
                _ if field.fallback == Fallback::Usable || style == Style::DefaultMeanwhile && !is_expand => {}
                Some(blank) if style != Style::Optional => draft.set(field.span, "default", &blank.to_string())?,
                _ if style == Style::DefaultMeanwhile => return None,
                _ => draft.make_optional(ty, field)?,
            }
            // An alias would take the old field's value away from it.
            if !field.aliases.is_empty() {
                draft.unset(field.span, "aliases")?;
            }
        }
        if is_expand && !self.lost.is_empty() {
            let kept = self.lost.iter().map(|&source| self.kept(draft, &self.old.fields()[source]));
            let kept: Vec<String> = kept.collect::<Option<_>>()?;
            draft.extend(self.new.span, "fields", &kept)?;
        }
        Some(())
    }

    /// The old field, with a default so that it can go afterwards.
    fn kept(&self, draft: &mut Draft, field: &Field) -> Option<String> {
        let own = field.default.clone().filter(|_| field.fallback == Fallback::Usable);
        let default: Option<Value> = own.or_else(|| print::blank(self.old.at(field.ty)));
        draft.foreign_field(self.new, (self.old, field), default.as_ref())
    }
}
