//! The last step before the engine. It runs on every keystroke, so it parses only what is plainly wrapped.

use skew_model::{EngineId, FormatId, Problem, Review, Version, limits};

use crate::{detect, lookalikes, recognise, records, review_file, sniff::sniff, terminal, tidy};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prepared {
    pub engine: EngineId,
    /// With an error among them, the review cannot be checked.
    pub problems: Vec<Problem>,
}

/// Enforces the limits, tidies and unwraps each text, and fills in `review.format` if it is absent. For API documents
/// it also settles the subject, in `review.message`.
pub fn prepare(review: &mut Review) -> Prepared {
    let mut prepared = prepare_plain(review);
    let is_plain = prepared.engine == EngineId::Avro || prepared.problems.iter().any(Problem::is_error);
    if !is_plain {
        prepared.problems.extend(skew_documents::settle(review));
        prepared.engine = engine_for(review.format.unwrap_or_default(), true);
    }
    prepared
}

/// [`prepare`] for a build with no YAML parser. What it returns is final only if the engine is [`EngineId::Avro`].
pub fn prepare_plain(review: &mut Review) -> Prepared {
    if let Some(problem) = review_file::too_new(review.skew.into()).or_else(|| limits::exceeded_by(review)) {
        return Prepared { engine: engine_for(review.format.unwrap_or_default(), false), problems: vec![problem] };
    }
    let mut problems = Vec::new();
    let holds_samples = review.format == Some(FormatId::JsonSample);
    let (mut sniffed, mut is_idl) = (Vec::with_capacity(review.versions.len()), false);
    for (index, version) in review.versions.iter_mut().enumerate() {
        let named = unwrap(&mut version.text, holds_samples).unwrap_or_else(|problem| {
            problems.push(problem.in_version(index));
            None
        });
        let mut signs = sniff(&version.text);
        if let Some(at) = FormatId::ALL.iter().position(|&format| Some(format) == named) {
            signs.formats = &FormatId::ALL[at..=at];
        }
        if !holds_samples && let Some(problem) = lookalikes::unsupported_schema(&version.text, signs) {
            problems.push(problem.in_version(index));
        }
        is_idl |= signs.is_idl;
        sniffed.push(signs);
        // An import that is still empty is still missing, so its parser asks for it.
        version.files.retain(|_, text| !text.trim().is_empty());
        for (name, text) in &mut version.files {
            if let Err(problem) = unwrap(text, holds_samples) {
                problems.push(Problem { file: Some(name.clone()), ..problem.in_version(index) });
            }
            is_idl |= [".avdl", ".avpr", ".yaml", ".yml"].iter().any(|extension| name.ends_with(extension));
        }
    }
    let stated = review.format.is_some();
    if !stated && problems.is_empty() {
        review.format = detect::detect(review, &sniffed).map_err(|problem| problems.push(problem)).ok();
    }
    if !stated && review.format == Some(FormatId::JsonSample) {
        let lookalike = |(index, it): (usize, &Version)| Some(lookalikes::unknown_schema(&it.text)?.in_version(index));
        problems.extend(review.versions.iter().enumerate().find_map(lookalike));
        review.format = review.format.filter(|_| problems.is_empty());
    }
    if let Some(format) = review.format {
        for (index, &signs) in sniffed.iter().enumerate() {
            problems.extend(
                detect::doubt(&review.versions[index].text, signs, format, stated)
                    .map(|it| Problem::warning(it).in_version(index)),
            );
        }
    }
    Prepared { engine: engine_for(review.format.unwrap_or_default(), is_idl), problems }
}

fn engine_for(format: FormatId, is_idl: bool) -> EngineId {
    match format {
        FormatId::Avro if is_idl => EngineId::AvroIdl,
        FormatId::Avro => EngineId::Avro,
        FormatId::Protobuf => EngineId::Protobuf,
        FormatId::JsonSchema | FormatId::JsonSample => EngineId::JsonSchema,
    }
}

/// Leaves the bare schema in `text`, and returns the format that its wrapping named.
fn unwrap(text: &mut String, holds_samples: bool) -> Result<Option<FormatId>, Problem> {
    // Enough for a fenced answer that was logged as a string and holds a twice-escaped schema.
    const LAYERS: usize = 5;
    let mut named = None;
    for _ in 0..LAYERS {
        tidy::characters(text);
        let blocks = tidy::fenced(text);
        if !blocks.is_empty() {
            *text = tidy::in_place(&blocks);
        } else if let Some(inside) = terminal::output(text).or_else(|| tidy::unescaped(text)) {
            *text = inside;
        } else if !holds_samples && recognise::is_from_registry(text) {
            let schema = records::only_schema(text)?;
            (*text, named) = (schema.text, schema.format);
        } else {
            break;
        }
    }
    Ok(named)
}
