//! Plain files and folders: which are versions, which are their references, and which belong to one subject.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use skew_documents::{
    Syntax,
    paths::{relative, resolved},
};
use skew_model::{Version, limits};

use crate::{
    needs::Needs,
    order::{are_versions, natural_order},
    paths::{base_name, extension, shared_folders, without_extension},
    registry::is_built_in,
    scan,
};

pub struct TextFile {
    pub path: String,
    pub text: String,
    /// Its place among the inputs.
    pub input: usize,
}

impl TextFile {
    pub fn stem(&self) -> &str {
        without_extension(base_name(&self.path))
    }

    /// A built-in import needs no file, so one that merely shares its last name is something else.
    fn is_copy_of(&self, import: &str) -> bool {
        let owner = import.split('/').next().unwrap_or_default();
        self.path.ends_with(import) || self.text.contains(&format!("package {owner}"))
    }

    /// By file name for an import, and by the last part of the name for an Avro type.
    pub fn answers_to(&self, reference: &str) -> bool {
        let is_type = || reference.rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case(self.stem()));
        !self.path.is_empty()
            && (base_name(&self.path) == base_name(reference) || extension(&self.path) == "avsc" && is_type())
    }
}

/// A subject's main files, oldest first, each with its name as a version.
pub struct History {
    pub subject: Option<String>,
    pub mains: Vec<(usize, String)>,
}

type Naming<'a> = fn(&Tree<'a>, usize) -> Option<&'a str>;

pub struct Tree<'a> {
    files: &'a [TextFile],
    /// Each path, without the folders that all of them share.
    paths: Vec<&'a str>,
    /// For each file, the files that it needs, each under the name that it is needed by.
    uses: Vec<Vec<(String, usize)>>,
}

impl<'a> Tree<'a> {
    pub fn new(files: &'a [TextFile]) -> Self {
        let shared = files.iter().map(|file| shared_folders(&files[0].path, &file.path)).min().unwrap_or_default();
        let paths = files.iter().map(|file| &file.path[shared..]).collect();
        let mut tree = Tree { files, paths, uses: vec![Vec::new(); files.len()] };
        if files.iter().filter(|file| !file.path.is_empty()).count() > 1 && !are_one_record(files) {
            tree.link();
        }
        tree
    }

    fn link(&mut self) {
        let needs_of = |file: &TextFile| {
            if file.text.len() > limits::VERSION_BYTES { Needs::default() } else { Needs::of(&file.text) }
        };
        let needs: Vec<Needs> = self.files.iter().map(needs_of).collect();
        let mut offers: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, path) in self.paths.iter().enumerate() {
            for name in needs[index].defines.iter().map(String::as_str).chain([base_name(path)]) {
                offers.entry(name).or_default().push(index);
            }
        }
        for (user, needed) in needs.iter().enumerate() {
            for name in needed.paths.iter().chain(&needed.types) {
                let is_type = needed.types.contains(name);
                let offered = offers.get(name.as_str()).or_else(|| offers.get(base_name(name))).into_iter().flatten();
                // An earlier version defines the same types, and is no reference for a type that this one forgot.
                let usable = |&it: &usize| {
                    it != user
                        && needs[it].defines.is_disjoint(&needed.defines)
                        && !self.in_other_version(user, it)
                        && (!is_built_in(name) || self.files[it].is_copy_of(name))
                };
                // Protobuf's imports start at a root, and not at the file.
                let is_beside = |path| !name.ends_with(".proto") && path == resolved(self.paths[user], name);
                let nearness = |&it: &usize| {
                    let path = self.paths[it];
                    let is_named = path.ends_with(name.trim_start_matches(['.', '/']));
                    (is_beside(path), is_named, shared_folders(path, self.paths[user]))
                };
                if let Some(target) = offered.copied().filter(usable).max_by_key(nearness) {
                    let name = if is_type { self.inside_folder(target) } else { name };
                    self.uses[user].push((name.to_owned(), target));
                }
            }
        }
    }

    fn folder(&self, file: usize) -> Option<&'a str> {
        self.paths[file].split_once('/').map(|(folder, _)| folder)
    }

    fn inside_folder(&self, file: usize) -> &'a str {
        self.paths[file].split_once('/').map_or(self.paths[file], |(_, rest)| rest)
    }

    fn in_other_version(&self, a: usize, b: usize) -> bool {
        self.folder(a).zip(self.folder(b)).is_some_and(|(a, b)| are_versions(a, b))
    }

    /// All that `main` needs, directly or not, nearest first.
    fn reached(&self, main: usize) -> Vec<&(String, usize)> {
        let (mut reached, mut seen, mut queue) = (Vec::new(), BTreeSet::from([main]), VecDeque::from([main]));
        while let Some(user) = queue.pop_front() {
            for used in self.uses[user].iter().filter(|used| used.1 != main) {
                reached.push(used);
                queue.extend(seen.insert(used.1).then_some(used.1));
            }
        }
        reached
    }

    pub fn version(&self, main: usize, name: &str) -> Version {
        let mut version = Version::new(self.files[main].text.clone());
        version.name = Some(name.to_owned()).filter(|name| !name.is_empty());
        let reached = self.reached(main);
        let is_document = !reached.is_empty() && skew_documents::syntax(&version.text) == Some(Syntax::Api);
        let is_json_schema = !reached.is_empty() && version.text.contains("$ref");
        let mut named: BTreeMap<String, usize> = BTreeMap::new();
        for (written, file) in reached {
            // Two files may refer to namesakes, which only their paths from the main text tell apart.
            let has_rival = || named.iter().any(|(name, it)| it != file && base_name(name) == base_name(written));
            let goes_by_path = !written.ends_with(".proto") && (is_document || is_json_schema && has_rival());
            let name = if goes_by_path { relative(self.paths[main], self.paths[*file]) } else { written.clone() };
            named.entry(name).or_insert(*file);
        }
        version.files.extend(named.into_iter().map(|(name, file)| (name, self.files[file].text.clone())));
        version
    }

    /// The files that no other needs. Of files that need only each other, the first stands for all.
    fn mains(&self) -> Vec<usize> {
        let mut is_main = vec![true; self.files.len()];
        for (user, uses) in self.uses.iter().enumerate() {
            for &(_, used) in uses {
                is_main[used] &= are_versions(self.files[user].stem(), self.files[used].stem());
            }
        }
        let mut covered = is_main.clone();
        let order = (0..is_main.len()).filter(|&it| is_main[it]).chain(0..is_main.len()).collect::<Vec<_>>();
        for file in order {
            is_main[file] |= !covered[file];
            if is_main[file] {
                covered[file] = true;
                self.reached(file).iter().for_each(|used| covered[used.1] = true);
            }
        }
        (0..is_main.len()).filter(|&it| is_main[it]).collect()
    }

    /// One history, unless several folders each hold several main files. The longest comes first.
    pub fn histories(&self) -> Vec<History> {
        let mains = self.mains();
        let mut subjects: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
        let subject_of = self.division(&mains);
        for &main in &mains {
            subjects.entry(subject_of.and_then(|it| it(self, main))).or_default().push(main);
        }
        if subjects.len() <= 1 || subjects.len() == mains.len() {
            return vec![History { subject: None, mains: self.named(&mains) }];
        }
        let history = |(subject, mains): (Option<&str>, Vec<usize>)| History {
            subject: subject.map(str::to_owned),
            mains: self.named(&mains),
        };
        let mut histories: Vec<History> = subjects.into_iter().map(history).collect();
        histories.sort_by_key(|history| Reverse(history.mains.len()));
        histories
    }

    /// What names a file's subject: its folder in `orders/v1.avsc`, the file in `v1/orders.avsc`, or nothing.
    fn division(&self, mains: &[usize]) -> Option<Naming<'a>> {
        let neighbours = || mains.windows(2).map(|pair| (pair[0], pair[1]));
        let in_one_folder = || neighbours().filter(|&(a, b)| self.folder(a) == self.folder(b));
        let counts_up = |(a, b): (usize, usize)| {
            let (a, b) = (self.inside_folder(a), self.inside_folder(b));
            are_versions(a, b) && natural_order(a, b).is_lt()
        };
        if mains.iter().any(|&main| self.folder(main).is_none())
            || in_one_folder().next().is_none()
            || neighbours().all(counts_up)
        {
            None
        } else if !in_one_folder().all(counts_up) {
            Some(|tree, file| Some(without_extension(tree.inside_folder(file))))
        } else if neighbours().any(|(a, b)| self.in_other_version(a, b)) {
            None
        } else {
            Some(Self::folder)
        }
    }

    /// Names versions by their folders if each has its own, else by their files, else by their whole paths.
    fn named(&self, mains: &[usize]) -> Vec<(usize, String)> {
        let own_folder: Naming = |tree, file| tree.folder(file).filter(|name| !matches!(*name, "" | "." | ".."));
        let namings: [Naming; 2] = [own_folder, |tree, file| Some(tree.files[file].stem())];
        let names = |naming: &Naming<'a>| mains.iter().filter_map(|&main| naming(self, main)).collect::<BTreeSet<_>>();
        let naming = namings.into_iter().find(|naming| names(naming).len() == mains.len());
        let name = |main| naming.and_then(|naming| naming(self, main)).unwrap_or(self.paths[main]);
        mains.iter().map(|&main| (main, name(main).into())).collect()
    }
}

/// Versions of one Avro record cannot be each other's references, so they need not be parsed to find out.
fn are_one_record(files: &[TextFile]) -> bool {
    let name_of = |file: &TextFile| {
        let member = |key| scan::get(scan::skip_blank(&file.text), key).and_then(scan::string);
        member("type").filter(|kind| *kind == "record").and_then(|_| member("name")).map(str::to_owned)
    };
    let first = files.first().and_then(name_of);
    first.is_some() && files.iter().all(|file| name_of(file) == first)
}
