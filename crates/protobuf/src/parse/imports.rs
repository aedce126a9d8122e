//! Parses the main file and all that it imports, with a queue, so that a long chain needs no stack.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Source, Span};

use super::{ParseError, built_in, descriptor, places::tag, unit::Unit};

/// An import that was not found, at the first statement that asks for it.
pub(super) struct Missing {
    pub name: String,
    pub span: Span,
    /// Whether such a file is usually imported for its options alone.
    pub is_for_options: bool,
}

/// The main file comes first. `message` picks it from a descriptor set that holds several.
pub(super) fn load<'a>(
    source: &'a Source,
    message: Option<&str>,
    missing: &mut Vec<Missing>,
) -> Result<Vec<Unit<'a>>, ParseError> {
    let mut loader = Loader {
        source,
        supplied: Supplied::new(source),
        units: Vec::new(),
        by_file: FxHashMap::default(),
        in_descriptors: FxHashMap::default(),
    };
    loader.add_file(0, "", message)?;
    let mut by_name: FxHashMap<String, Option<usize>> = FxHashMap::default();
    let mut public_is_missing = false;
    let mut next = 0;
    while let Some(unit) = loader.units.get(next) {
        let public: FxHashSet<i32> = unit.proto.public_dependency.iter().copied().collect();
        let for_options = unit.option_imports();
        for (position, name) in (0..).zip(unit.proto.dependency.clone()).filter(|(at, _)| !for_options.contains(at)) {
            if !by_name.contains_key(&name) {
                let index = loader.find(&name)?;
                let span = loader.units[next].places.span(&[tag::FILE_IMPORT, position], &[]);
                let is_for_options = built_in::is_for_options(&name);
                missing.extend(index.is_none().then(|| Missing { name: name.clone(), span, is_for_options }));
                by_name.insert(name.clone(), index);
            }
            if let Some(index) = by_name[&name] {
                loader.units[next].imports.insert(index);
                loader.units[index].public |= public.contains(&position);
            } else {
                loader.units[next].incomplete = true;
                public_is_missing |= public.contains(&position);
            }
        }
        next += 1;
    }
    loader.units.iter_mut().for_each(|unit| unit.incomplete |= public_is_missing);
    Ok(loader.units)
}

struct Loader<'a> {
    source: &'a Source,
    supplied: Supplied<'a>,
    units: Vec<Unit<'a>>,
    by_file: FxHashMap<u32, usize>,
    /// The further files of the descriptor sets so far, by name: the set's file, and their text.
    in_descriptors: FxHashMap<String, (u32, String)>,
}

impl<'a> Loader<'a> {
    fn push(&mut self, unit: Unit<'a>) -> usize {
        self.units.push(unit);
        self.units.len() - 1
    }

    /// A user's own `money.proto` must not pass for `google/type/money.proto`, so a name with fewer folders comes last.
    fn find(&mut self, name: &str) -> Result<Option<usize>, ParseError> {
        let supplied = self.supplied.find(name);
        let has_all_folders =
            supplied.and_then(|file| self.source.file_name(file)).is_some_and(|it| it.ends_with(name));
        let from_registries = || built_in::from_registries(name).filter(|_| !has_all_folders);
        if let Some(proto) = built_in::from_protoc(name).or_else(from_registries) {
            Ok(Some(self.push(Unit::built_in(proto))))
        } else if let Some((file, text)) = self.in_descriptors.remove(name) {
            Unit::parse(file, name, text.into()).map(|unit| Some(self.push(unit)))
        } else {
            supplied.map(|file| self.add_file(file, name, None)).transpose()
        }
    }

    fn add_file(&mut self, file: u32, name: &str, message: Option<&str>) -> Result<usize, ParseError> {
        if let Some(&index) = self.by_file.get(&file) {
            return Ok(index);
        }
        let mut text = Cow::Borrowed(self.source.text(file));
        if let Some(files) = descriptor::files(&text, message) {
            let mut files = files.map_err(|message| ParseError(Span::new(file, 0..0), message))?.into_iter();
            text = files.next().map(|main| main.text).unwrap_or_default().into();
            self.in_descriptors.extend(files.map(|it| (it.name, (file, it.text))));
        }
        let index = self.push(Unit::parse(file, name, text)?);
        self.by_file.insert(file, index);
        Ok(index)
    }
}

/// The version's files, by the last part of their names. An empty one is still to be filled in, so it is left out.
struct Supplied<'a> {
    by_name: FxHashMap<&'a str, u32>,
    by_base_name: FxHashMap<&'a str, Vec<(&'a str, u32)>>,
}

fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl<'a> Supplied<'a> {
    fn new(source: &'a Source) -> Self {
        let mut supplied = Supplied { by_name: FxHashMap::default(), by_base_name: FxHashMap::default() };
        for (file, name, _) in
            source.others().filter(|(.., text)| !text.trim_start_matches('\u{feff}').trim().is_empty())
        {
            supplied.by_name.insert(name, file);
            supplied.by_base_name.entry(base_name(name)).or_default().push((name, file));
        }
        supplied
    }

    /// The file with this name, or else the only one whose name differs by leading folders alone.
    fn find(&self, import: &str) -> Option<u32> {
        let namesakes = self.by_base_name.get(base_name(import))?;
        let ends_in = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        let mut alike = namesakes.iter().filter(|(name, _)| ends_in(name, import) || ends_in(import, name));
        let only_alike = || alike.next().filter(|_| alike.next().is_none()).map(|(_, file)| *file);
        self.by_name.get(import).copied().or_else(only_alike)
    }
}
