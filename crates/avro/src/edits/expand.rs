//! The two versions that take a change with no safe order through a stage where both shapes are written.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_json_text::edit::quote;
use skew_model::{ExpandContract, Pair, Wire};

use super::{Draft, draft_in, print, successor_name};
use crate::{
    issue::{Inspection, Issue, MOST_PAIRS, Step, Trail, join},
    rules::{Scope, enums},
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

pub fn expand_contract(pair: &Pair<Schema>, resolver: &Resolver, renamed: &[(String, String)]) -> Vec<ExpandContract> {
    let text = pair.reader.source.main();
    let Ok(document) = skew_json_text::parse(text, 0) else { return Vec::new() };
    let mut moved = renamed.to_vec();
    let differences = differences(resolver, &mut moved);
    let edited = |style, is_expand| {
        let change = |draft: &mut Draft| differences.iter().try_for_each(|it| it.apply(draft, style, is_expand));
        draft_in(text, &document.root, resolver.reader, &change)
    };
    let mut ways: Vec<ExpandContract> = Vec::new();
    for style in [Style::DefaultMeanwhile, Style::DefaultForGood, Style::Optional] {
        let Some(expand) = edited(style, true) else { continue };
        let way = ExpandContract {
            expand,
            contract: edited(style, false).unwrap_or_else(|| text.into()),
            moved: moved.clone(),
        };
        if !ways.contains(&way) {
            ways.push(way);
        }
    }
    ways
}

fn differences<'a>(resolver: &'a Resolver, moved: &mut Vec<(String, String)>) -> Vec<Difference<'a>> {
    let (mut found, mut trail, mut seen) = (Vec::new(), Trail::default(), FxHashSet::default());
    let mut queue = VecDeque::from([(resolver.reader.root(), resolver.writer.root(), None)]);
    let mut level = Inspection::default();
    let mut has_moved: FxHashSet<String> = moved.iter().map(|(from, _)| from.clone()).collect();
    while let Some((new, old, crumb)) = queue.pop_front().filter(|_| seen.len() < MOST_PAIRS) {
        if new.shape() == old.shape() || new.is_record() && old.is_record() && !seen.insert(new.id) {
            continue;
        }
        level.clear();
        resolver.inspect(new, old, &mut level);
        if new.is_record() && old.is_record() {
            let place = trail.place(crumb, resolver.reader, &resolver.writer);
            let mut note = |source: usize, name: &str| {
                let step = (join(&place.writer_path, &old.fields()[source].declared), join(&place.path, name));
                if !resolver.is_declared(&step.1, &step.0) && has_moved.insert(step.0.clone()) {
                    moved.push(step);
                }
            };
            found.push(Difference::of(resolver, new, old, &mut level, &mut note));
        }
        queue.extend(level.below.iter().map(|&(step, r, w)| (r, w, trail.add(crumb, step, new, old))));
    }
    found
}

/// Whether a field's own type no longer reads the old values. What lies in records and enums is mended there.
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
        note: &mut dyn FnMut(usize, &str),
    ) -> Self {
        let (mut stays_new, mut stays_old) = (vec![false; new.fields().len()], vec![false; old.fields().len()]);
        let mut names = vec![None; new.fields().len()];
        level.below.retain(|&(step, inner_new, inner_old)| {
            let Step::Field { reader: at, writer: source } = step else { return true };
            let name = &new.fields()[at].name;
            if *name != old.fields()[source].declared {
                note(source, name);
            } else if is_retyped(resolver, inner_new, inner_old) {
                note(source, names[at].insert(successor_name(name, [new, old])));
            } else {
                (stays_new[at], stays_old[source]) = (true, true);
            }
            stays_new[at]
        });
        for issue in level.issues.iter().filter(|issue| issue.assumes_rename) {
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
