//! Expand and contract for a JSON Schema. Both texts are edits of the new version, which is the pair's reader.

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{MigrationDraft, Pair, Reading};

use super::{
    patch::{Patch, portable},
    successor,
};
use crate::{
    analysis::{self, Cause, Graphs},
    base::{Name, graph::Id, only, route, types::Types},
    schema::{Graph, ROOT},
};

/// How the expand version stands to its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stance {
    /// It sends all that either requires, so both can read it. That takes open objects.
    WriteBoth,
    /// It requires only what both do, so it can read both.
    ReadBoth,
}

struct Migration<'a> {
    pair: &'a Graphs<'a>,
    stance: Stance,
    /// The paths whose values the new version rejects in old data, and the old version in new data.
    rejected: &'a [FxHashSet<String>; 2],
    renamed: &'a [(String, String)],
    expand: Patch<'a>,
    contract: Patch<'a>,
    /// Each path that changes type, with its new path and the path that holds the old value from then on.
    retyped: Vec<(String, String, String)>,
    edited: FxHashSet<(Id, Name)>,
}

pub fn migrations(pair: &Graphs, renamed: &[(String, String)]) -> Vec<MigrationDraft> {
    let rejected =
        [Pair::new(pair.reader, pair.writer, pair.settings), Pair::new(pair.writer, pair.reader, pair.settings)].map(
            |pair| {
                let issues = analysis::issues(&pair, Reading::Whole).into_iter();
                issues
                    .filter(|it| {
                        !matches!(it.cause, Cause::Missing | Cause::Forbidden | Cause::Condition | Cause::Renamed)
                    })
                    .map(|it| it.path())
                    .collect()
            },
        );
    let candidate = |stance| {
        let (expand, contract) = (Patch::new(pair.reader), Patch::new(pair.reader));
        let mut migration = Migration {
            pair,
            stance,
            rejected: &rejected,
            renamed,
            expand,
            contract,
            retyped: Vec::new(),
            edited: FxHashSet::default(),
        };
        let mut todo = vec![(String::new(), ROOT, ROOT)];
        let mut seen = FxHashSet::default();
        while let Some((path, old, new)) = todo.pop() {
            if seen.insert((pair.writer.schema.meant[old], pair.reader.schema.meant[new])) {
                todo.extend(migration.merge(&path, old, new));
            }
        }
        let moved = moves(renamed, &migration.retyped);
        MigrationDraft::new(migration.expand.texts(), migration.contract.texts(), moved)
    };
    [Stance::WriteBoth, Stance::ReadBoth].into_iter().map(candidate).collect()
}

/// A path that is renamed to itself has a new meaning, so it gets a successor as if it had a new type.
pub fn is_redefined(renamed: &[(String, String)], path: &str) -> bool {
    renamed.iter().any(|(from, to)| from == path && to == path)
}

/// The renames, led to the new names, and then the retyped paths that they do not speak of.
pub fn moves(renamed: &[(String, String)], retyped: &[(String, String, String)]) -> Vec<(String, String)> {
    let mut positions = FxHashMap::default();
    retyped.iter().enumerate().for_each(|(at, it)| _ = positions.entry(it.0.as_str()).or_insert(at));
    let led = |to: &String| {
        let first = route::splits(to).filter_map(|(start, _)| positions.get(start)).min().map(|&at| &retyped[at]);
        first.map_or_else(|| to.clone(), |(old, new, _)| format!("{new}{}", &to[old.len()..]))
    };
    let spoken: FxHashSet<&String> = renamed.iter().map(|(from, _)| from).collect();
    let unspoken = retyped.iter().filter(|it| !spoken.contains(&it.0));
    renamed
        .iter()
        .map(|(from, to)| (from.clone(), led(to)))
        .chain(unspoken.map(|it| (it.0.clone(), it.2.clone())))
        .collect()
}

/// The node that lists this value's properties.
pub fn object(schema: &Graph, id: Id) -> Option<Id> {
    schema.holder(id, "properties")
}

impl Migration<'_> {
    /// Returns the pairs further in.
    fn merge(&mut self, path: &str, old: Id, new: Id) -> Vec<(String, Id, Id)> {
        let (writer, reader) = (self.pair.writer.schema, self.pair.reader.schema);
        let (was, is) = (writer.about([old]), reader.about([new]));
        let elements = writer.elements(&was).into_iter().zip(reader.elements(&is));
        let mut inner: Vec<_> = elements.map(|(old, new)| (path.to_owned(), old.1, new.1)).collect();
        let Some(main) = object(reader, new) else { return inner };
        let (old_properties, new_properties) = (writer.properties(&was), reader.properties(&is));
        let old_required: FxHashSet<&Name> = was.iter().flat_map(|&id| writer[id].required.iter()).collect();
        let was_required = |name: &Name| old_required.contains(name);
        let write_both = self.stance == Stance::WriteBoth;
        for (name, ids) in old_properties.iter().filter(|it| !new_properties.contains_key(it.0)) {
            self.expand.add_property(main, name, ids.first().map_or("{}".into(), |&id| portable(self.pair.writer, id)));
            self.expand.set_required(main, name, write_both && was_required(name));
        }
        for (holder, name, &new) in
            is.iter().flat_map(|&id| reader[id].properties.iter().map(move |it| (id, it.0, it.1)))
        {
            if !self.edited.insert((holder, name.clone())) {
                continue;
            }
            let (path, is_required) = (route::join(path, name), reader[holder].required.contains(name));
            let old = old_properties.get(name).and_then(|ids| ids.first().copied());
            let rejected =
                self.rejected.each_ref().map(|paths| paths.contains(&path) || is_redefined(self.renamed, &path));
            let mut required =
                if write_both { is_required || was_required(name) } else { is_required && was_required(name) };
            match (old, rejected) {
                (Some(old), [true, true]) => {
                    let new_name =
                        successor(name, |it| old_properties.contains_key(it) || new_properties.contains_key(it));
                    self.retype(&path, (holder, name, &new_name), (old, new));
                    required = write_both && was_required(name);
                }
                // The old definition is the narrower one, or the wider, as the stance needs.
                (Some(old), [by_new, by_old]) if (write_both && by_old) || (!write_both && by_new) => {
                    self.expand.replace(reader[new].span, portable(self.pair.writer, old));
                }
                (old, _) => inner.extend(old.map(|old| (path, old, new))),
            }
            self.expand.set_required(holder, name, required);
        }
        inner
    }

    fn retype(&mut self, path: &str, (holder, name, new_name): (Id, &str, &str), (old, new): (Id, Id)) {
        let (writer, reader) = (self.pair.writer.schema, self.pair.reader.schema);
        let required = reader[holder].required.contains(name);
        self.expand.replace(reader[new].span, portable(self.pair.writer, old));
        self.expand.add_property(holder, new_name, self.pair.reader.source.slice(reader[new].span));
        self.expand.set_required(holder, new_name, required && self.stance == Stance::WriteBoth);
        self.contract.rename_property(holder, name, new_name);
        self.contract.set_required(holder, name, false);
        self.contract.set_required(holder, new_name, required);
        let new_path = format!("{}{new_name}", &path[..path.len() - name.len()]);
        let kind = |schema: &Graph, id| schema.types(id) & !Types::NULL;
        let members = reader.properties(&reader.about([new]));
        let alike = members.iter().filter(|(_, ids)| ids.iter().any(|&id| kind(reader, id) == kind(writer, old)));
        let heir = only(alike).map_or(new_path.clone(), |(member, _)| route::join(&new_path, member));
        self.retyped.push((path.into(), new_path, heir));
    }
}
