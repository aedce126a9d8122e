//! Follows a path through the renames that a review declares, or that its schemas prove.

use std::{collections::BTreeMap, ops::Range, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Field, Finding, Location, Mark, MarkKind, Reading, Span, Version, Wire, Witness, text::code};

use crate::{Engine, pair_report::Proof, rules};

/// As for a format's own findings, only so many have an example message.
const WITNESSES: usize = 100;

/// The names that one field has had, oldest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lineage {
    names: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Name {
    path: String,
    /// Outside these versions the path belongs to another field, as when two fields swap names.
    versions: Range<usize>,
}

/// A renamed field that the reader knows by one name only, and the writer by another.
pub(crate) struct LostRename {
    pub reader_path: String,
    pub writer_path: String,
}

impl LostRename {
    /// Marks the written value at `pointer` as lost, in place of whatever the decoder said of it.
    pub fn mark(&self, witness: &mut Witness, pointer: String) {
        witness.marks.retain(|mark| mark.written.as_ref() != Some(&pointer));
        let text = format!("{} never arrives as {}", code(&self.writer_path), code(&self.reader_path));
        witness.marks.insert(0, Mark { kind: MarkKind::Lost, written: Some(pointer), read: None, text });
    }
}

/// Whether `path` is `ancestor` or lies below it.
pub(crate) fn lies_within(path: &str, ancestor: &str) -> bool {
    ancestor.is_empty() || path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A JSON pointer to a path, in a message with no arrays on the way.
pub(crate) fn pointer_to(path: &str) -> String {
    format!("/{}", path.replace('.', "/"))
}

/// By version: the declared renames together with those that the schemas prove, as far as anyone has asked.
#[derive(Default)]
pub(crate) struct ProvenRenames(BTreeMap<usize, Renaming>);

/// One version's renames, looked up from either end.
pub(crate) struct Renaming {
    version: usize,
    new_names: FxHashMap<String, String>,
    old_names: FxHashMap<String, String>,
}

impl Renaming {
    pub fn of((version, declaring): (usize, &Version)) -> Option<Renaming> {
        (!declaring.renamed.is_empty()).then(|| Renaming::new(version, declared(declaring)))
    }

    fn new(version: usize, renames: impl Iterator<Item = (String, String)>) -> Renaming {
        let (new_names, old_names) = renames.map(|(old, new)| ((old.clone(), new.clone()), (new, old))).unzip();
        Renaming { version, new_names, old_names }
    }

    fn gives_up(&self, path: &str) -> bool {
        self.new_names.contains_key(path)
    }

    /// Keeps an old and a new name from the versions in which another field has them.
    fn fence(&self, names: &mut [Name]) {
        if self.old_names.contains_key(&names[0].path) {
            names[0].versions.end = self.version;
        }
        if self.gives_up(&names[1].path) {
            names[1].versions.start = self.version;
        }
    }
}

fn declared(version: &Version) -> impl Iterator<Item = (String, String)> {
    version.renamed.iter().filter_map(|(old, new)| Some((old.clone(), new.clone()?)))
}

/// `path` after the most specific of `renames` that covers it.
fn rewritten(path: &str, renames: &FxHashMap<String, String>) -> Option<String> {
    let ends = [path.len()].into_iter().chain(path.rmatch_indices('.').map(|(at, _)| at));
    ends.filter(|&end| end > 0).find_map(|end| Some(format!("{}{}", renames.get(&path[..end])?, &path[end..])))
}

impl Lineage {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| name.path.as_str())
    }

    /// The names that `version` has, oldest first.
    pub fn names_on(&self, engine: &Engine, version: usize) -> impl DoubleEndedIterator<Item = &str> {
        self.names.iter().filter(move |name| name.is_on(engine, version)).map(|name| name.path.as_str())
    }

    /// The newest of the names that `version` has.
    pub fn on(&self, engine: &Engine, version: usize) -> Option<&str> {
        self.names_on(engine, version).next_back()
    }
}

impl Name {
    fn new(path: String) -> Name {
        Name { path, versions: 0..usize::MAX }
    }

    fn is_on(&self, engine: &Engine, version: usize) -> bool {
        self.versions.contains(&version) && engine.has_path(version, &self.path)
    }
}

impl Engine {
    /// What is declared or denied after the older of two versions, up to the newer.
    pub(crate) fn renames_between(&self, one: usize, other: usize) -> impl Iterator<Item = (&str, Option<&str>)> {
        let within = self.renaming.iter().filter(move |it| one.min(other) < it.version && it.version <= one.max(other));
        let entries = within.flat_map(|it| &self.review.versions[it.version].renamed);
        entries.map(|(old, new)| (old.as_str(), new.as_deref()))
    }

    /// The paths that [`Engine::renames_between`] names.
    pub(crate) fn declared_between(&self, one: usize, other: usize) -> Vec<String> {
        self.renames_between(one, other).flat_map(|(old, new)| [Some(old), new]).flatten().map(Into::into).collect()
    }

    /// The lineage of the field that `version` calls `path`, or that others do if it has no such path.
    pub(crate) fn lineage(&self, path: &str, version: usize) -> Lineage {
        self.trace(path, version, &self.renaming.iter().collect::<Vec<_>>())
    }

    /// As [`Engine::lineage`], and also through renames that an alias or the spelling proves. Finding those takes a
    /// comparison of outlines, so it is done only for the versions at which the field would appear or vanish.
    pub(crate) fn proven_lineage(&self, path: &str, version: usize, known: &mut ProvenRenames) -> Lineage {
        loop {
            let only_declared = self.renaming.iter().filter(|it| !known.0.contains_key(&it.version));
            let mut renamings: Vec<&Renaming> = known.0.values().chain(only_declared).collect();
            renamings.sort_by_key(|it| it.version);
            let lineage = self.trace(path, version, &renamings);
            let is_present: Vec<bool> = (0..self.len()).map(|at| lineage.on(self, at).is_some()).collect();
            let is_edge = |&at: &usize| is_present[at - 1] != is_present[at];
            let Some(edge) = (1..self.len()).filter(|at| !known.0.contains_key(at)).find(is_edge) else {
                return lineage;
            };
            let renames = self.real_renames(edge).into_iter().chain(declared(&self.review.versions[edge]));
            known.0.insert(edge, Renaming::new(edge, renames));
        }
    }

    fn trace(&self, path: &str, version: usize, renamings: &[&Renaming]) -> Lineage {
        let mut names = vec![Name::new(path.into())];
        for renaming in renamings.iter().rev() {
            let oldest = &names[0].path;
            // A later version that gives this name to another field says nothing of this one's past.
            let applies =
                || renaming.version <= version || !self.has_path(version, oldest) || !renaming.gives_up(oldest);
            if let Some(older) = rewritten(oldest, &renaming.old_names).filter(|_| applies()) {
                names.insert(0, Name::new(older));
                renaming.fence(&mut names[..2]);
            }
        }
        for renaming in renamings {
            let (index, last) = (renaming.version, names.len() - 1);
            let newer =
                rewritten(&names[last].path, &renaming.new_names).filter(|_| index > names[last].versions.start);
            if let Some(newer) = newer.filter(|newer| (index..self.len()).any(|later| self.has_path(later, newer))) {
                names.push(Name::new(newer));
                renaming.fence(&mut names[last..]);
            }
        }
        Lineage { names }
    }

    pub(crate) fn lost_renames(&self, reader: usize, writer: usize) -> Rc<[LostRename]> {
        if self.renames_between(reader, writer).next().is_none() {
            return Rc::default();
        }
        let find = || self.find_lost_renames(reader, writer).into();
        Rc::clone(self.lost_renames.borrow_mut().entry((reader, writer)).or_insert_with(find))
    }

    fn find_lost_renames(&self, reader: usize, writer: usize) -> Vec<LostRename> {
        let (mut lost, mut listed, mut wires) = (Vec::new(), FxHashSet::default(), FxHashMap::default());
        for (old, _) in self.renames_between(reader, writer).filter(|(_, new)| new.is_some()) {
            let lineage = self.lineage(old, reader.min(writer));
            let Some((read, written)) = lineage.on(self, reader).zip(lineage.on(self, writer)) else { continue };
            let shared = lineage.names.iter().any(|name| name.is_on(self, reader) && name.is_on(self, writer));
            let ask = || self.with_pair(reader, writer, |pair| self.format.wire(pair, Reading::Path(read)));
            // Asking may walk the whole schema, and a field of a shared type can have thousands of paths.
            let mut wire = || match self.declarations([(reader, read), (writer, written)]) {
                Some(declarations) => *wires.entry(declarations).or_insert_with(ask),
                None => ask(),
            };
            let number = |version, path| self.field_at(version, path).map(|field| field.trait_value(Field::NUMBER));
            let gets_another_field = || self.has_path(writer, read) && number(reader, read) == number(writer, read);
            let is_lost = !shared && (wire() == Some(Wire::Misreads) || gets_another_field());
            if is_lost && listed.insert(read.to_owned()) {
                lost.push(LostRename { reader_path: read.into(), writer_path: written.into() });
            }
        }
        lost
    }

    pub(crate) fn lost_rename_findings(&self, reader: usize, writer: usize, proof: Proof) -> Vec<Finding> {
        let (reader_name, writer_name) = (&self.labels[reader], &self.labels[writer]);
        let finding = |(index, lost): (usize, &LostRename)| {
            let LostRename { reader_path, writer_path } = lost;
            let (read, written) = (code(reader_path), code(writer_path));
            let message = format!(
                "The field is called {written} in {writer_name} and {read} in {reader_name}, so its value is lost with \
                 no error."
            );
            let example = || self.with_pair(reader, writer, |pair| self.example(pair, Some(writer_path), proof))?;
            let mut witness = (index < WITNESSES).then(example).flatten();
            if let Some(witness) = &mut witness {
                lost.mark(witness, pointer_to(writer_path));
            }
            let pair = self.bare_pair(reader, writer, self.review.registry)?;
            Some(Finding {
                reader_at: self.place_of(reader, reader_path),
                writer_at: self.place_of(writer, writer_path),
                witness,
                ..Finding::new(&rules::RENAME_LOST, &pair, Wire::Misreads, reader_path, message)
            })
        };
        self.lost_renames(reader, writer).iter().enumerate().filter_map(finding).collect()
    }

    /// Where each version declares the fields at its path. Paths with equal declarations are uses of one shared type.
    /// `None` where that can't be told: past the end of an outline, or for entries that have no text.
    pub(crate) fn declarations<'p>(&self, paths: impl IntoIterator<Item = (usize, &'p str)>) -> Option<Vec<Vec<Span>>> {
        let spans = |(version, path)| {
            let spans = Vec::from_iter(self.entries_at(version, path).iter().map(|&it| self.outline(version)[it].span));
            let is_outlined = !spans.is_empty() || !self.has_path(version, path);
            (is_outlined && spans.iter().all(|it| !it.range().is_empty())).then_some(spans)
        };
        paths.into_iter().map(spans).collect()
    }

    /// `path` as the outline spells it, which is how renames and changes of meaning name a field. Protobuf also takes
    /// a path with or without its root's name, and one without it may fit several roots.
    pub(crate) fn outlined_paths(&self, version: usize, path: &str) -> Vec<String> {
        if self.field_at(version, path).is_some() || !self.has_path(version, path) {
            return vec![path.into()];
        }
        let below = |root: &Field| {
            let name = root.trait_value(Field::NAME).unwrap_or(&root.path).rsplit('.').next()?;
            let mut rest = path.split('.').skip_while(|&it| it != name).skip(1).peekable();
            let steps: Vec<&str> = if rest.peek().is_some() { rest.collect() } else { vec![path] };
            let outlined = format!("{}.{}", root.path, steps.join(".")).trim_start_matches('.').to_owned();
            self.field_at(version, &outlined).map(|_| outlined)
        };
        let found: Vec<String> =
            self.outline(version).iter().filter(|it| it.parent.is_none()).filter_map(below).collect();
        if found.is_empty() { vec![path.into()] } else { found }
    }

    pub(crate) fn field_at(&self, version: usize, path: &str) -> Option<&Field> {
        self.entries_at(version, path).first().map(|&position| &self.outline(version)[position])
    }

    pub(crate) fn place_of(&self, version: usize, path: &str) -> Option<Location> {
        Some(self.parsed[version].source.locate(self.field_at(version, path)?.span))
    }
}
