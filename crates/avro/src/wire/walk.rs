//! Lists a pair's issues, each at the shallowest place where it can happen.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use skew_model::{Reading, Wire};

use super::{Resolver, reach};
use crate::{
    clients::Library,
    issue::{Inspection, Issue, MOST_PAIRS, Place, Placed, Step, Trail, join},
    paths,
    rules::{Scope, fields, limits, unions},
    schema::{Ty, defaults::Fallback},
};

impl Resolver<'_> {
    pub fn issues(&self, reading: Reading) -> Vec<Placed> {
        let path = paths::segments(reading);
        let (reader, writer) = (self.reader.root(), self.writer.root());
        if !paths::leads_through(reader, &path) {
            return Vec::new();
        }
        let (mut found, mut trail, mut seen) = (Vec::new(), Trail::default(), FxHashSet::default());
        let mut level = Inspection::of_differences();
        let mut queue = VecDeque::from([(reader, writer, None, 0)]);
        while let Some((r, w, crumb, depth)) = queue.pop_front().filter(|_| seen.len() < MOST_PAIRS) {
            let rest = &path[depth..];
            let is_quiet = self.skips_equal_types && r.shape() == w.shape()
                || rest.is_empty() && !self.effects(r, w).matter_to(reading);
            if is_quiet || r.name.is_some() && r.same_kind(&w) && !seen.insert((r.id, w.id, depth)) {
                continue;
            }
            level.clear();
            self.inspect(r, w, &mut level);
            level.issues.retain(|issue| (issue.check.scope == Scope::Strict) == (reading == Reading::Strict));
            if !rest.is_empty() {
                narrow(self.library, &mut level, r, w, rest);
            }
            if !level.issues.is_empty() {
                let place = trail.place(crumb, self.reader, &self.writer);
                let kept =
                    level.issues.iter().filter_map(|&issue| self.apply_declarations(issue, &place, !rest.is_empty()));
                found.extend(kept.map(|issue| Placed { issue, place: place.clone() }));
            }
            for &(step, inner_reader, inner_writer) in &level.below {
                let depth = depth + usize::from(matches!(step, Step::Field { .. }) && !rest.is_empty());
                queue.push_back((inner_reader, inner_writer, trail.add(crumb, step, r, w), depth));
            }
        }
        self.add_pair_wide(reading, &mut found);
        found
    }

    /// Drops the assumption of a rename where the review says what became of either field.
    fn apply_declarations(&self, issue: Issue, place: &Place, is_needed: bool) -> Option<Issue> {
        let (Some(field), Some(source), Some(_)) = (issue.field, issue.source, issue.rename) else {
            return Some(issue);
        };
        let path = join(&place.path, &self.reader.at(issue.reader).fields()[field].name);
        let writer_path = join(&place.writer_path, &self.writer.at(issue.writer).fields()[source].declared);
        let plain = Issue { source: None, rename: None, ..issue };
        match issue.wire {
            _ if !self.is_declared(&path, &writer_path) => Some(issue),
            Wire::Misreads => is_needed.then_some(Issue { check: &fields::NEVER_WRITTEN, ..plain }),
            _ => Some(plain),
        }
    }

    fn add_pair_wide(&self, reading: Reading, found: &mut Vec<Placed>) {
        let (reader, writer) = (self.reader.root(), self.writer.root());
        let failure = self.setup_failure(reading);
        let is_listed = |new: &Issue| {
            found
                .iter()
                .any(|old| old.issue.is(new.check) && (old.issue.reader, old.issue.field) == (new.reader, new.field))
        };
        if let Some(issue) = failure.filter(|issue| !is_listed(issue)) {
            let holder =
                if issue.field.is_some() { self.reader.at(issue.reader) } else { self.writer.at(issue.writer) };
            let path = paths::shortest_to(holder);
            found.push(Placed {
                issue,
                place: Place { writer_path: path.clone(), path, route: Some(Vec::new()), holder: None },
            });
        }
        if self.effects(reader, writer).has(reach::GAVE_UP) {
            found.push(Placed {
                issue: Issue::new(&limits::TOO_LARGE, Wire::Unknown, reader, writer),
                place: Place::default(),
            });
        }
    }
}

/// Keeps what lies on the way to `rest`, and adds that the writer does not have the next field of it.
fn narrow(library: &Library, level: &mut Inspection, reader: Ty, writer: Ty, rest: &[&str]) {
    let wanted = reader.position_of(rest[0], 0).filter(|&at| paths::leads_through(reader.field_type(at), &rest[1..]));
    let stops_the_way = |issue: &Issue| issue.wire == Wire::Fails || issue.is(&unions::WRONG_BRANCH);
    level.issues.retain(|issue| if issue.field.is_some() { issue.field == wanted } else { stops_the_way(issue) });
    level.below.retain(|(step, ..)| !matches!(*step, Step::Field { reader, .. } if Some(reader) != wanted));
    let is_absent =
        writer.is_record() && writer.has_values() && writer.position_of(rest[0], 0).is_none() && level.below.is_empty();
    let takes_default = wanted
        .is_some_and(|at| matches!(library.fallback(&reader.fields()[at]), Fallback::Usable | Fallback::TooLarge));
    if is_absent && takes_default && !level.issues.iter().any(|issue| issue.field.is_some() && issue.wire.breaks()) {
        level
            .issues
            .push(Issue { field: wanted, ..Issue::new(&fields::NEVER_WRITTEN, Wire::Misreads, reader, writer) });
    }
}
