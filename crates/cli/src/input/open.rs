//! Hands files to intake, and works out which file each of its texts came from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use skew_model::{
    InputFile, Opened, Problem, Review, Version,
    text::{self, code},
};

use super::{Origin, Subject, Tree, Unusable, paths, tree};

/// Reads the arguments in their order, and each folder's files in natural order.
pub fn read(tree: &Tree, inputs: &[PathBuf]) -> Result<Vec<InputFile>> {
    let mut files = Vec::new();
    let pasted = |bytes| InputFile { path: String::new(), bytes };
    for input in inputs {
        let named = |path: &Path, bytes| InputFile { path: paths::shown(path), bytes };
        if input == "-" {
            files.push(pasted(tree::read(input)?));
        } else if let Some(link) = input.to_str().filter(|text| text.contains("#review=") && !input.exists()) {
            files.push(pasted(link.into()));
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
                files.extend(tree.read(&path)?.map(|bytes| named(&path, bytes)));
            }
        }
    }
    Ok(files)
}

pub fn reviews(files: &[InputFile]) -> Result<Opened> {
    let opened = skew_intake::open(files);
    if opened.problems.iter().any(Problem::is_error) { Err(Unusable(opened.problems).into()) } else { Ok(opened) }
}

/// The one subject in the inputs, or the one of that name.
pub fn inputs(tree: &Tree, inputs: &[PathBuf], wanted: Option<&str>) -> Result<Subject> {
    let files = read(tree, inputs)?;
    let opened = reviews(&files)?;
    let review = pick(opened.reviews, wanted)?;
    let sources = if opened.is_review || opened.is_export { &[] } else { &files[..] };
    let origins: Vec<Origin> = review.versions.iter().map(|version| origin(tree, version, sources)).collect();
    let is_plain = origins.len() == files.len() && origins.iter().all(|origin| origin.is_verbatim);
    let mut subject = Subject::new(review, origins);
    subject.understood = Some(opened.understood).filter(|_| !is_plain && !opened.is_review);
    (subject.warnings, subject.block) = (opened.problems, opened.block);
    Ok(subject)
}

/// A file that holds one version, which gets no name.
pub fn schema(tree: &Tree, path: &Path) -> Result<(Version, Origin)> {
    let mut subject = inputs(tree, &[path.to_owned()], None)?;
    if subject.origins.len() != 1 {
        bail!("{} holds several versions, so git cannot supply them.", code(paths::shown(path)));
    }
    let (version, origin) = subject.remove(0);
    Ok((Version { name: None, ..version }, Origin { main: Some(path.into()), ..origin }))
}

fn pick(mut reviews: Vec<Review>, wanted: Option<&str>) -> Result<Review> {
    if let [review] = &mut reviews[..]
        && (review.subject.is_none() || wanted.is_none())
    {
        review.subject = review.subject.take().or(wanted.map(String::from));
        return Ok(reviews.remove(0));
    }
    let names = text::list(reviews.iter().filter_map(|review| review.subject.as_ref()).map(code));
    let wanted = wanted.with_context(|| {
        format!("This holds {} subjects. Pick one with `--subject`, or run `skew audit`: {names}.", reviews.len())
    })?;
    let found = reviews.into_iter().find(|review| review.subject.as_deref() == Some(wanted));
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
fn holds(file: &InputFile, text: &str) -> bool {
    fn substance(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|&it| it == '\n' || !it.is_whitespace() && it != '\u{FEFF}')
    }
    file.bytes == text.as_bytes() || str::from_utf8(&file.bytes).is_ok_and(|own| substance(own).eq(substance(text)))
}
