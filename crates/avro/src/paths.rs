//! Dotted paths within one schema. Arrays, maps and unions add nothing to a path.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use skew_model::Reading;

use crate::{
    issue::{Step, Trail},
    schema::{Field, Ty},
};

pub fn split(path: &str) -> Vec<&str> {
    if path.is_empty() { Vec::new() } else { path.split('.').collect() }
}

/// The field names that a reading looks at; none if it looks at everything.
pub fn segments<'a>(reading: Reading<'a>) -> Vec<&'a str> {
    if let Reading::Path(path) = reading { split(path) } else { Vec::new() }
}

/// The steps from a type to those directly inside it.
pub fn steps(ty: Ty<'_>) -> impl Iterator<Item = (Step, Ty<'_>)> {
    ty.get().children().enumerate().map(move |(at, id)| {
        let step = match () {
            _ if ty.is_record() => Step::Field { reader: at, writer: at },
            _ if ty.is_union() => Step::Branch(at),
            _ => Step::Element,
        };
        (step, ty.at(id))
    })
}

/// The ways from `start` along `path`, by the names in the text, shortest first. `accept` is given each end.
fn search(start: Ty, path: &[&str], accept: &dyn Fn(Ty) -> bool) -> Option<(Trail, Option<usize>)> {
    let (mut trail, mut seen) = (Trail::default(), FxHashSet::default());
    let mut queue = VecDeque::from([(start, None, 0)]);
    while let Some((ty, crumb, depth)) = queue.pop_front() {
        let Some(&name) = path.get(depth) else {
            if accept(ty) {
                return Some((trail, crumb));
            }
            continue;
        };
        if !seen.insert((ty.id, depth)) {
            continue;
        }
        if !ty.is_record() {
            queue.extend(steps(ty).map(|(step, inner)| (inner, trail.add(crumb, step, ty, ty), depth)));
        } else if let Some(at) = ty.position_of(name, 0) {
            let step = Step::Field { reader: at, writer: at };
            queue.push_back((ty.field_type(at), trail.add(crumb, step, ty, ty), depth + 1));
        }
    }
    None
}

pub fn leads_through(start: Ty, path: &[&str]) -> bool {
    path.is_empty() || search(start, path, &|_| true).is_some()
}

/// The steps to a value at `path`.
pub fn route(root: Ty, path: &[&str]) -> Option<Vec<Step>> {
    let (trail, last) = search(root, path, &|end| end.has_values())?;
    trail.place(last, root.graph, root.graph).route
}

/// The shortest path from the root to a type.
pub fn shortest_to(target: Ty) -> String {
    let (mut trail, mut seen) = (Trail::default(), FxHashSet::default());
    let mut queue = VecDeque::from([(target.graph.root(), None)]);
    while let Some((ty, crumb)) = queue.pop_front() {
        if ty.id == target.id {
            return trail.place(crumb, ty.graph, ty.graph).path;
        }
        if seen.insert(ty.id) {
            queue.extend(steps(ty).map(|(step, inner)| (inner, trail.add(crumb, step, ty, ty))));
        }
    }
    String::new()
}

/// The last field on a route, with its record.
pub fn last_field<'t>(root: Ty<'t>, route: &[Step]) -> Option<(Ty<'t>, &'t Field)> {
    let (mut ty, mut last) = (root, None);
    for &step in route {
        if let Step::Field { writer, .. } = step {
            last = Some((ty, &ty.fields()[writer]));
        }
        ty = steps(ty).find(|(taken, _)| *taken == step)?.1;
    }
    last
}

/// The record that holds the field at `path`, and the field's position in it.
pub fn field_at<'t>(root: Ty<'t>, path: &str) -> Option<(Ty<'t>, usize)> {
    let (record, field) = last_field(root, &route(root, &split(path))?)?;
    Some((record, record.position_of(&field.name, 0)?))
}
