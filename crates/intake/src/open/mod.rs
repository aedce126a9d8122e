//! From inputs of any kind to reviews.

mod answers;
mod assemble;

use std::collections::BTreeSet;

use skew_model::{
    Block, FormatId, InputFile, Opened, Problem, Review, limits,
    text::{code, count},
};

pub(crate) use self::assemble::name_apart;
use crate::{
    config::Config,
    container, descriptor,
    files::TextFile,
    layout, link, lookalikes, recognise,
    records::Schema,
    registry::{EXPORT_BYTES, Registry},
    review_file,
    sniff::sniff,
    strays, terminal, tidy,
};

const MOST_FILES: usize = 10_000;
const MOST_WARNINGS: usize = 100;

/// What the caller knows about the inputs, beyond their names and contents.
#[derive(Clone, Debug, Default)]
pub struct Options {
    subject: Option<String>,
    listed: BTreeSet<String>,
}

impl Options {
    /// The subject that plain schemas belong to, where an export beside them holds several.
    pub fn subject(self, subject: Option<&str>) -> Self {
        Options { subject: subject.map(str::to_owned), ..self }
    }

    /// The paths that come from listing a folder. Those that hold no schema in the folder's format are skipped.
    pub fn listed(self, paths: impl IntoIterator<Item = String>) -> Self {
        Options { listed: paths.into_iter().collect(), ..self }
    }
}

/// Works out what the inputs are. Plain files are versions in the order given, oldest first.
///
/// If one of the problems is an error there are no reviews. Call [`prepare`](crate::prepare) on a review before use.
pub fn open(inputs: &[InputFile]) -> Opened {
    open_with(inputs, &Options::default())
}

/// [`open`], with more to go on.
pub fn open_with(inputs: &[InputFile], options: &Options) -> Opened {
    read(inputs, options).opened
}

pub(crate) struct Contents {
    pub opened: Opened,
    /// The registry's settings for the only subject. There may be settings and no schema.
    pub config: Config,
    /// Whether the inputs hold those settings and nothing else.
    pub is_config: bool,
}

pub(crate) fn read(inputs: &[InputFile], options: &Options) -> Contents {
    let mut intake = Intake { wanted: options.subject.clone(), ..Intake::default() };
    let taken = intake.take_all(inputs, &options.listed);
    let is_config = taken.is_ok() && intake.holds_only_config();
    let mut opened = taken.and_then(|()| intake.finish()).unwrap_or_else(|error| Opened {
        understood: "Nothing could be used.".into(),
        problems: vec![error],
        ..Opened::default()
    });
    let subject = opened.reviews.first().and_then(|review| review.subject.as_deref());
    let config = intake.registry.config(subject.unwrap_or_default(), true);
    let mut warnings = intake.warnings;
    warnings.append(&mut intake.registry.problems);
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.drain(MOST_WARNINGS..).count();
        warnings.push(Problem::warning(format!("{} not shown.", count(more, "more warning"))));
    }
    opened.problems.append(&mut warnings);
    Contents { opened, config, is_config }
}

#[derive(Default)]
struct Intake {
    /// The subject that plain schemas belong to, if the caller says.
    wanted: Option<String>,
    /// Counts inputs, and the fenced blocks within one.
    input: usize,
    saved: Option<Review>,
    files: Vec<TextFile>,
    registry: Registry,
    /// Answers that name no subject, each with its input.
    answers: Vec<(usize, Schema)>,
    registry_bytes: usize,
    is_export: bool,
    lost_a_record: bool,
    /// The first container's first block, with its input.
    block: Option<(usize, Block)>,
    /// The kinds of input met, for the summary.
    kinds: Vec<&'static str>,
    skipped: Vec<String>,
    warnings: Vec<Problem>,
}

impl Intake {
    fn take_all(&mut self, inputs: &[InputFile], listed: &BTreeSet<String>) -> Result<(), Problem> {
        let clutter = strays::clutter(inputs, listed);
        let is_clutter = |input: &InputFile| clutter.contains(&*input.path);
        let candidates: Vec<_> = inputs.iter().filter(|input| !is_clutter(input)).collect();
        if candidates.len() > MOST_FILES {
            return Err(Problem::error(format!(
                "These are {} files, and the limit is {MOST_FILES}.",
                candidates.len()
            )));
        }
        let strays = if listed.is_empty() { BTreeSet::new() } else { strays::among_files(&candidates) };
        let is_stray = |input: &InputFile| strays.contains(&*input.path) && listed.contains(&input.path);
        let (skipped, wanted): (Vec<_>, Vec<_>) = inputs.iter().partition(|it| is_clutter(it) || is_stray(it));
        self.skipped = skipped.iter().map(|input| code(&input.path)).collect();
        for input in wanted {
            let label =
                if input.path.is_empty() { "This text".into() } else { format!("The file {}", code(&input.path)) };
            let file = Some(input.path.clone()).filter(|path| !path.is_empty());
            self.take(input, &label).map_err(|problem| Problem { file, ..problem })?;
        }
        Ok(())
    }

    fn met(&mut self, kind: &'static str) {
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
    }

    fn take(&mut self, input: &InputFile, label: &str) -> Result<(), Problem> {
        if input.bytes.starts_with(container::MAGIC) {
            return self.take_container(input, label);
        }
        if input.bytes.len() > EXPORT_BYTES {
            let limit = "The limit is 64 MB for a review, and 256 MB for a registry's export";
            return Err(Problem::error(format!("{label} holds {} bytes. {limit}.", input.bytes.len())));
        }
        if let Some(text) = descriptor::as_base64(&input.bytes) {
            return self.take_text(&input.path, text, label);
        }
        let mut text = tidy::utf8(&input.bytes, label)?.to_owned();
        tidy::characters(&mut text);
        let blocks = tidy::fenced(&text);
        if blocks.is_empty() {
            return self.take_text(&input.path, text, label);
        }
        self.met("Markdown");
        if blocks.len() > limits::VERSIONS {
            return Err(Problem::error(format!(
                "{label} has {} versions, and the limit is {}.",
                blocks.len(),
                limits::VERSIONS
            )));
        }
        for block in &blocks {
            // The lines of a file keep their numbers. Pasted text has no other numbers to keep.
            let keeps_lines = blocks.len() == 1 && !input.path.is_empty();
            let (path, text) = if keeps_lines { (&*input.path, tidy::in_place(&blocks)) } else { ("", block.1.into()) };
            self.take_text(path, text, label)?;
        }
        Ok(())
    }

    fn take_text(&mut self, path: &str, mut text: String, label: &str) -> Result<(), Problem> {
        if let Some(output) = terminal::output(&text) {
            if output.trim().is_empty() {
                return Err(Problem::error(format!(
                    "{label} is a command with no output. Run it, and give Skew what it prints."
                )));
            }
            text = output;
        }
        // One text holds one schema, but it may hold several sample events.
        let is_schema = |text: &&str| sniff(text).formats.first().is_some_and(|&it| it != FormatId::JsonSample);
        if path.is_empty()
            && is_schema(&&*text)
            && let Some(schemas) = tidy::several_objects(&text).filter(|it| it.iter().all(is_schema))
        {
            return schemas.into_iter().try_for_each(|schema| self.take_text(path, schema.into(), label));
        }
        self.input += 1;
        while let Some(inside) = tidy::unescaped(&text) {
            self.met("an escaped string");
            text = inside;
            layout::indent(&mut text);
        }
        if recognise::is_from_registry(&text) {
            let text = if text.contains("curl ") { terminal::without_commands(&text) } else { text };
            self.take_records(&text, label)?;
        } else if text.len() > limits::REVIEW_BYTES {
            return Err(Problem::error(format!(
                "{label} holds {} bytes, and the limit is 64 MB for a review.",
                text.len()
            )));
        } else if link::is_link(&text) || review_file::is_review(&text) {
            let is_link = link::is_link(&text);
            self.met(if is_link { "a link" } else { "a review file" });
            let (review, mut warnings) = if is_link { link::read(&text) } else { review_file::read(&text) }?;
            self.warnings.append(&mut warnings);
            self.saved = Some(review);
        } else if let Some(problem) = lookalikes::no_schema(&text) {
            return Err(problem);
        } else {
            self.files.push(TextFile { path: path.into(), text, input: self.input });
        }
        Ok(())
    }

    fn take_container(&mut self, input: &InputFile, label: &str) -> Result<(), Problem> {
        self.input += 1;
        self.met("an Avro container file");
        let damaged =
            || Problem::error(format!("{label} is an Avro container file, but its header is damaged or cut off."));
        let container = container::read(&input.bytes).ok_or_else(damaged)?;
        match container.block.filter(|_| self.block.is_none()) {
            Some(Ok(block)) => self.block = Some((self.input, block)),
            Some(Err(cause)) => self.warnings.push(Problem::warning(format!(
                "{label} has a readable schema, but its records can't be shown: {cause}."
            ))),
            None => {}
        }
        let mut text = tidy::utf8(container.schema, "The container file's schema")?.to_owned();
        layout::indent(&mut text);
        self.files.push(TextFile { path: input.path.clone(), text, input: self.input });
        Ok(())
    }
}
