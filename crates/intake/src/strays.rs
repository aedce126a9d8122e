//! The files in a folder that are not its schemas. In doubt a file stays, since leaving out a version could turn a
//! rejection into a pass.

use std::collections::{BTreeMap, BTreeSet};

use skew_model::{FormatId, InputFile};

use crate::{
    needs::Needs,
    order::family,
    paths::{self, base_name, extension, format_by_extension, is_yaml, without_extension},
    recognise, review_file,
    scan::among,
    sniff::sniff,
    terminal, tidy,
};

const BACKUP_EXTENSIONS: &str = "bak backup orig rej swp tmp old";
const TOOL_FILES: &str = "package.json package-lock.json tsconfig.json composer.json renovate.json";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// Schemas or sample events.
    Format(FormatId),
    RegistryAnswer,
    /// Text with no sign of a format, which may be a broken version.
    Unclear,
    NoVersion,
}

struct Candidate<'a> {
    path: &'a str,
    text: &'a str,
    extension: String,
    family: String,
    content: Content,
}

/// The paths of the files to skip. Empty if that would leave none.
pub fn among_files<'a>(files: &[&'a InputFile]) -> BTreeSet<&'a str> {
    let candidates: Vec<Candidate> = files.iter().map(|file| Candidate::of(file)).collect();
    let mut family_sizes = BTreeMap::new();
    for file in &candidates {
        *family_sizes.entry((&file.family, &file.extension)).or_insert(0) += 1;
    }
    let has_versions = |file: &Candidate| family_sizes[&(&file.family, &file.extension)] > 1;
    let formats = main_formats(&candidates, has_versions);
    let samples_have_versions = candidates.iter().any(|file| file.is_samples() && has_versions(file));
    let (mut kept, mut doubtful): (Vec<_>, Vec<_>) = candidates.iter().partition(|file| match file.content {
        Content::Format(FormatId::JsonSample) => {
            formats.contains(&FormatId::JsonSample) && (has_versions(file) || !samples_have_versions)
        }
        // A history in another format is another subject's, or an error to report.
        Content::Format(format) => formats.contains(&format) || has_versions(file),
        Content::RegistryAnswer => true,
        Content::Unclear | Content::NoVersion => false,
    });
    if kept.is_empty() {
        return BTreeSet::new();
    }
    let extensions: BTreeSet<_> = kept.iter().map(|file| &file.extension).collect();
    let families: BTreeSet<_> = kept.iter().map(|file| (&file.family, &file.extension)).collect();
    let is_schema_format = |format: &FormatId| *format != FormatId::JsonSample && formats.contains(format);
    let could_be_version = |file: &mut &Candidate| {
        file.content != Content::NoVersion
            && (families.contains(&(&file.family, &file.extension))
                || extensions.contains(&file.extension)
                    && (file.is_broken() || sniff(file.text).formats.iter().any(is_schema_format)))
    };
    kept.extend(doubtful.extract_if(.., could_be_version));
    while !kept.is_empty() && doubtful.iter().any(|file| file.content != Content::NoVersion) {
        let needed: BTreeSet<String> = kept.iter().flat_map(|file| Needs::of(file.text).paths).collect();
        let is_needed = |file: &mut &Candidate| needed.iter().any(|path| base_name(path) == base_name(file.path));
        kept = doubtful.extract_if(.., is_needed).collect();
    }
    doubtful.into_iter().map(|file| file.path).collect()
}

/// The files that can't be schemas by their names, and the `listed` YAML files that don't look like one, since most
/// YAML is configuration. A file stays if it is referred to, or if it could be a version of a file that stays.
pub fn clutter<'a>(files: &'a [InputFile], listed: &BTreeSet<String>) -> BTreeSet<&'a str> {
    let is_clutter = |file: &&InputFile| {
        let is_other_yaml = || is_yaml(&file.path) && sniff(text_of(file)).formats.is_empty();
        files.len() > 1 && (paths::is_clutter(&file.path) || listed.contains(&file.path) && is_other_yaml())
    };
    let (mut clutter, kept): (Vec<_>, Vec<_>) = files.iter().partition(is_clutter);
    if !clutter.is_empty() {
        let referred = files.iter().flat_map(|file| skew_documents::referenced_files(text_of(file)));
        let referred: BTreeSet<&str> = referred.map(base_name).collect();
        let stems: BTreeSet<&str> = kept.iter().map(|file| without_extension(&file.path)).collect();
        let families: BTreeSet<String> = stems.iter().copied().map(family).collect();
        clutter.retain(|InputFile { path, .. }| {
            let stem = without_extension(path);
            // `order.go` beside `order.proto` is generated from it, and is no version of it.
            let is_version =
                !base_name(path).starts_with('.') && !stems.contains(stem) && families.contains(&family(stem));
            !(is_yaml(path) && referred.contains(base_name(path))
                || is_version && (is_yaml(path) || !listed.contains(path)))
        });
    }
    clutter.into_iter().map(|file| &*file.path).collect()
}

fn text_of(file: &InputFile) -> &str {
    str::from_utf8(&file.bytes).unwrap_or_default().trim_start_matches('\u{feff}')
}

/// The format that most of the schemas are in, or several if they tie. Sample events count only where there is no
/// history of schemas, since many folders keep examples beside their schemas.
fn main_formats(files: &[Candidate], has_versions: impl Fn(&Candidate) -> bool) -> Vec<FormatId> {
    let count = |format| files.iter().filter(|file| file.content == Content::Format(format)).count();
    let schema_formats = || FormatId::ALL.iter().copied().filter(|&format| format != FormatId::JsonSample);
    let most = schema_formats().map(count).max().unwrap_or_default();
    let has_answers = files.iter().any(|file| file.content == Content::RegistryAnswer);
    let is_samples = most == 0 || most == 1 && files.iter().any(|file| file.is_samples() && has_versions(file));
    if is_samples && !has_answers {
        return vec![FormatId::JsonSample];
    }
    schema_formats().filter(|&format| count(format) == most).collect()
}

impl<'a> Candidate<'a> {
    fn of(file: &'a InputFile) -> Self {
        let (path, extension) = (&*file.path, extension(&file.path));
        let text = text_of(file);
        let is_aside =
            path.ends_with('~') || among(&extension, BACKUP_EXTENSIONS) || among(base_name(path), TOOL_FILES);
        let content = match format_by_extension(path) {
            _ if is_aside || extension == "md" || review_file::is_review(text) => Content::NoVersion,
            Some(format) => Content::Format(format),
            None => content_of(text),
        };
        Candidate { path, text, family: family(path), extension, content }
    }

    fn is_samples(&self) -> bool {
        self.content == Content::Format(FormatId::JsonSample)
    }

    fn is_broken(&self) -> bool {
        let is_whole = || skew_json_text::parse(self.text, 0).is_ok() || tidy::several_objects(self.text).is_some();
        self.extension == "json" && !is_whole()
    }
}

fn content_of(text: &str) -> Content {
    if recognise::is_from_registry(text) {
        return Content::RegistryAnswer;
    }
    match terminal::output(text).or_else(|| tidy::unescaped(text)) {
        Some(inside) if inside.len() < text.len() => content_of(&inside),
        _ => sniff(text).formats.first().map_or(Content::Unclear, |&format| Content::Format(format)),
    }
}
