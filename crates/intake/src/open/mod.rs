//! From inputs of any kind to reviews.

mod assemble;

use skew_model::{
    Block, InputFile, Opened, Problem, Review, limits,
    text::{code, count},
};

use crate::{
    container,
    files::TextFile,
    layout, link, paths, recognise,
    records::{self, Record, Schema},
    registry::{EXPORT_BYTES, Registry},
    review_file,
    scan::among,
    tidy,
};

const MOST_FILES: usize = 10_000;
const MOST_WARNINGS: usize = 100;

/// Works out what the inputs are. Plain files are versions in the order given, oldest first.
///
/// If one of the problems is an error there are no reviews. Call [`prepare`](crate::prepare) on a review before use.
pub fn open(inputs: &[InputFile]) -> Opened {
    let mut intake = Intake::default();
    let mut opened = intake.take_all(inputs).and_then(|()| intake.finish()).unwrap_or_else(|error| Opened {
        understood: "Nothing could be used.".into(),
        problems: vec![error],
        ..Opened::default()
    });
    let mut warnings = intake.warnings;
    warnings.append(&mut intake.registry.problems);
    if warnings.len() > MOST_WARNINGS {
        let more = warnings.drain(MOST_WARNINGS..).count();
        warnings.push(Problem::warning(format!("{} not shown.", count(more, "more warning"))));
    }
    opened.problems.append(&mut warnings);
    opened
}

#[derive(Default)]
struct Intake {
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
    fn take_all(&mut self, inputs: &[InputFile]) -> Result<(), Problem> {
        let (skipped, wanted): (Vec<_>, Vec<_>) =
            inputs.iter().partition(|it| inputs.len() > 1 && paths::is_clutter(&it.path));
        self.skipped = skipped.iter().map(|input| code(&input.path)).collect();
        if wanted.len() > MOST_FILES {
            return Err(Problem::error(format!("These are {} files; the limit is {MOST_FILES}.", wanted.len())));
        }
        // YAML is mostly configuration, but a team may keep its JSON Schemas in it.
        for input in skipped.iter().filter(|it| among(&paths::extension(&it.path), "yaml yml")) {
            let message = format!("{} is left out, as Skew does not read YAML.", code(&input.path));
            self.warnings.push(Problem::warning(message));
        }
        for input in wanted {
            let label = if input.path.is_empty() { "This text".into() } else { code(&input.path) };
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
            let limit = "the limit is 64 MB a review and 256 MB a registry export";
            return Err(Problem::error(format!("{label} holds {} bytes; {limit}.", input.bytes.len())));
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
                "{label} has {} versions; the limit is {}.",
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
        self.input += 1;
        while let Some(inside) = tidy::unescaped(&text) {
            self.met("an escaped string");
            text = inside;
            layout::indent(&mut text);
        }
        if recognise::is_from_registry(&text) {
            self.take_records(&text, label);
        } else if text.len() > limits::REVIEW_BYTES {
            return Err(Problem::error(format!("{label} holds {} bytes; the limit is 64 MB a review.", text.len())));
        } else if link::is_link(&text) || review_file::is_review(&text) {
            let is_link = link::is_link(&text);
            self.met(if is_link { "a link" } else { "a review file" });
            let (review, mut warnings) = if is_link { link::read(&text) } else { review_file::read(&text) }?;
            self.warnings.append(&mut warnings);
            self.saved = Some(review);
        } else if let Some(problem) = recognise::empty_answer(&text) {
            return Err(problem);
        } else {
            self.files.push(TextFile { path: path.into(), text, input: self.input });
        }
        Ok(())
    }

    #[inline(never)]
    fn take_container(&mut self, input: &InputFile, label: &str) -> Result<(), Problem> {
        self.input += 1;
        self.met("an Avro container file");
        let damaged =
            || Problem::error(format!("{label} is an Avro container file, but its header is damaged or cut off."));
        let container = container::read(&input.bytes).ok_or_else(damaged)?;
        match container.block.filter(|_| self.block.is_none()) {
            Some(Ok(block)) => self.block = Some((self.input, block)),
            Some(Err(cause)) => {
                self.warnings.push(Problem::warning(format!("{label} gives its schema but no records: {cause}.")))
            }
            None => {}
        }
        let mut text = tidy::utf8(container.schema, &format!("The schema in {label}"))?.to_owned();
        layout::indent(&mut text);
        self.files.push(TextFile { path: input.path.clone(), text, input: self.input });
        Ok(())
    }

    #[inline(never)]
    fn take_records(&mut self, text: &str, label: &str) {
        let mut schemas = 0;
        records::read(text, &mut |record| {
            schemas += usize::from(matches!(record, Record::Schema(_)));
            if let Record::Damaged { line, owner } = &record {
                let cause = format!("{label} has a damaged or cut-off record on line {line}");
                self.warnings.push(Problem::warning(match owner {
                    Some((subject, number)) => format!("{cause}, so v{number} of {} is empty.", code(subject)),
                    None => format!("{cause}, which is left out."),
                }));
                self.lost_a_record |= owner.is_none();
            }
            self.answers.extend(self.registry.apply(record, self.input).map(|schema| (self.input, schema)));
        });
        let is_dump = text[..text.floor_char_boundary(1024)].contains("keytype");
        let is_list = schemas > 1 || text.trim_start().starts_with('[');
        self.is_export |= is_dump || is_list;
        self.registry_bytes += text.len();
        self.met(match (is_dump, is_list) {
            (true, _) => "a dump of the `_schemas` topic",
            (_, true) => "a registry's list",
            _ => "a registry's answer",
        });
    }
}
