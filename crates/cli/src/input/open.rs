//! Hands files to intake, and works out which file each of its texts came from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skew_intake::Options;
use skew_model::{
    InputFile, Opened, Problem, Version,
    text::{self, code},
};

use super::{Origin, Subject, Tree, Unusable, paths, tree};

#[derive(Default)]
pub struct Files {
    pub files: Vec<InputFile>,
    /// The paths that came from listing a folder, which may hold other things than schemas.
    listed: Vec<String>,
    warnings: Vec<Problem>,
}

impl From<InputFile> for Files {
    fn from(file: InputFile) -> Self {
        Files { files: vec![file], ..Files::default() }
    }
}

/// Reads the arguments in their order, and each folder's files in natural order.
pub fn read(tree: &Tree, inputs: &[PathBuf]) -> Result<Files> {
    let Files { mut files, mut listed, mut warnings } = Files::default();
    let pasted = |bytes| InputFile { path: String::new(), bytes };
    for input in inputs {
        let named = |path: &Path, bytes| InputFile { path: paths::shown(path), bytes };
        let address = input.to_str().filter(|_| !input.exists());
        if input == "-" {
            files.push(pasted(tree::read(input)?));
        } else if let Some(link) = address.filter(|text| text.contains("#review=")) {
            files.push(pasted(link.into()));
        } else if address.is_some_and(|text| text.starts_with("http://") || text.starts_with("https://")) {
            bail!("An input is an address, but not a link to a review. To read a registry, use `--registry-url`.");
        } else if matches!(tree, Tree::Working) && !input.is_dir() {
            files.push(named(input, tree::read(input)?));
        } else if let Some(bytes) = tree.read(input)? {
            files.push(named(input, bytes));
        } else {
            let inside = tree.files(input, usize::MAX)?;
            if inside.is_empty() {
                bail!("The folder {} has no files.", code(paths::shown(input)));
            }
            for path in inside {
                listed.push(paths::shown(&path));
                match tree.read(&path)? {
                    Some(bytes) => files.push(named(&path, bytes)),
                    None => warnings.push(tree::broken_link(&path)),
                }
            }
        }
    }
    Ok(Files { files, listed, warnings })
}

pub fn reviews(files: &Files, wanted: Option<&str>) -> Result<Opened> {
    let options = Options::default().subject(wanted).listed(files.listed.iter().cloned());
    let mut opened = skew_intake::open_with(&files.files, &options);
    opened.problems.extend_from_slice(&files.warnings);
    if opened.problems.iter().any(Problem::is_error) { Err(Unusable(opened.problems).into()) } else { Ok(opened) }
}

/// Every subject in the files. An export's subjects are for `skew audit`, so one of those must be `wanted`.
pub fn subjects(tree: &Tree, files: &Files, wanted: Option<&str>) -> Result<Vec<Subject>> {
    let Opened { reviews, understood, is_review, is_export, block, problems, .. } = self::reviews(files, wanted)?;
    let sources = if is_review || is_export { &[] } else { &files.files[..] };
    let subjects = reviews.into_iter().enumerate().map(|(index, review)| {
        let origins: Vec<Origin> = review.versions.iter().map(|version| origin(tree, version, sources)).collect();
        let is_plain = origins.len() == files.files.len() && origins.iter().all(|origin| origin.is_verbatim);
        let is_first = wanted.map_or(index == 0, |_| review.subject.is_none() || review.subject.as_deref() == wanted);
        let mut subject = Subject::new(review, origins);
        subject.is_saved_review = is_review;
        if is_first {
            subject.understood = Some(understood.clone()).filter(|_| !is_plain && !is_review);
            (subject.warnings, subject.block) = (problems.clone(), block.clone());
        }
        subject
    });
    let subjects: Vec<_> = subjects.collect();
    if is_export || wanted.is_some() { Ok(vec![pick(subjects, wanted)?]) } else { Ok(subjects) }
}

/// The one subject in the inputs, or the one of that name.
pub fn inputs(tree: &Tree, inputs: &[PathBuf], wanted: Option<&str>) -> Result<Subject> {
    pick(subjects(tree, &read(tree, inputs)?, wanted)?, wanted)
}

/// A file that holds one version, which gets no name.
pub fn schema(tree: &Tree, path: &Path, wanted: Option<&str>) -> Result<(Version, Origin)> {
    let mut subject = inputs(tree, &[path.to_owned()], wanted)?;
    if subject.origins.len() != 1 {
        bail!("{} holds several versions, so git cannot supply them.", code(paths::shown(path)));
    }
    let (version, origin) = subject.remove(0);
    Ok((Version { name: None, registered: false, ..version }, Origin { main: Some(path.into()), ..origin }))
}

pub fn pick(mut subjects: Vec<Subject>, wanted: Option<&str>) -> Result<Subject> {
    if let [Subject { review, .. }] = &mut subjects[..]
        && (review.subject.is_none() || wanted.is_none())
    {
        review.subject = review.subject.take().or(wanted.map(String::from));
        return Ok(subjects.remove(0));
    }
    let names = text::list(subjects.iter().filter_map(|it| it.review.subject.as_ref()).map(code));
    let wanted = wanted.with_context(|| {
        format!("This holds {} subjects. Pick one with `--subject`, or run `skew audit`: {names}.", subjects.len())
    })?;
    let found = subjects.into_iter().find(|it| it.review.subject.as_deref() == Some(wanted));
    found.with_context(|| format!("There is no subject {} here, only {names}.", code(wanted)))
}

fn origin(tree: &Tree, version: &Version, files: &[InputFile]) -> Origin {
    let name = version.name.as_deref().unwrap_or_default();
    let on_disk = || files.iter().filter(|file| !file.path.is_empty());
    let is_named = |file: &&InputFile| {
        let is_its_stem = || paths::stem(Path::new(&file.path)) == name;
        file.path.contains(name)
            && (is_its_stem() || file.path.ends_with(name) || file.path.split('/').any(|it| it == name))
    };
    // Equal texts are common, so the files that bear the version's name come first.
    let holder = |text: &str| on_disk().filter(is_named).chain(on_disk()).find(|file| holds(file, text));
    let verbatim = holder(&version.text);
    let imports =
        version.files.iter().filter_map(|(name, text)| Some((name.clone(), holder(text)?.path.clone().into())));
    Origin {
        tree: tree.clone(),
        main: verbatim
            .or_else(|| on_disk().find(is_named).filter(|_| !name.is_empty()))
            .map(|file| file.path.clone().into()),
        is_verbatim: verbatim.is_some(),
        files: imports.collect(),
    }
}

/// Whether `text` is the file line for line, apart from the spaces and marks that intake tidies.
pub fn holds(file: &InputFile, text: &str) -> bool {
    fn substance(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|&it| it == '\n' || !it.is_whitespace() && it != '\u{FEFF}')
    }
    file.bytes == text.as_bytes() || str::from_utf8(&file.bytes).is_ok_and(|own| substance(own).eq(substance(text)))
}
