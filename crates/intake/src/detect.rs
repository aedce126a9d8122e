//! One format for a whole review.

use skew_model::{
    FormatId::{self, Avro, JsonSample, JsonSchema, Protobuf},
    Problem, Review,
    text::code,
};

use crate::sniff::{Asserts, Sniffed};

/// The format that every version could be in. A version that gives no sign follows the others.
pub fn detect(review: &Review, sniffed: &[Sniffed]) -> Result<FormatId, Problem> {
    let mut voters: Vec<usize> = (0..sniffed.len()).filter(|&index| !sniffed[index].formats.is_empty()).collect();
    let agreed = |voters: &[usize]| {
        let possible = |format: &FormatId| voters.iter().all(|&index| sniffed[index].formats.contains(format));
        let likely = |format: &FormatId| voters.iter().any(|&index| sniffed[index].formats[0] == *format);
        let mut candidates = [Protobuf, JsonSchema, Avro, JsonSample].into_iter().filter(possible);
        // One likely sample decides, since reading a sample as a schema would hide every change to it.
        let sample = Some(JsonSample).filter(|it| possible(it) && likely(it));
        sample.or_else(|| candidates.clone().find(likely)).or_else(|| candidates.next())
    };
    if voters.is_empty() {
        return Ok(Avro);
    }
    if let Some(format) = agreed(&voters) {
        return Ok(format);
    }
    // Half of a schema can look like a sample. Only now is it worth a parse to find out.
    voters.retain(|&index| {
        sniffed[index].formats[0] != JsonSample || skew_json_text::parse(&review.versions[index].text, 0).is_ok()
    });
    if voters.is_empty() {
        return Ok(JsonSample);
    }
    agreed(&voters).ok_or_else(|| mixed(review, sniffed, &voters))
}

fn mixed(review: &Review, sniffed: &[Sniffed], voters: &[usize]) -> Problem {
    let surest = voters.iter().copied().min_by_key(|&index| sniffed[index].formats.len()).unwrap_or_default();
    let format = sniffed[surest].formats[0];
    let odd = voters.iter().copied().find(|&index| !sniffed[index].formats.contains(&format)).unwrap_or_default();
    let (first, second) = (surest.min(odd), surest.max(odd));
    let is = |index: usize| format!("{} is {}", code(review.name_of(index)), noun(sniffed[index].formats[0]));
    let advice = "Skew can't compare versions in different formats. If it guessed wrong, set the format yourself.";
    Problem::error(format!("Version {}, but {}. {advice}", is(first), is(second))).in_version(second)
}

pub fn noun(format: FormatId) -> &'static str {
    if format == JsonSample { "a sample event" } else { format.label() }
}

/// A warning for a text that will be read as `format` and does not look like it.
pub fn doubt(text: &str, sniffed: Sniffed, format: FormatId, stated: bool) -> Option<String> {
    const TO_SAMPLES: &str = "If it is a sample event, set the format to `json-sample`.";
    let likeliest = *sniffed.formats.first()?;
    if likeliest != JsonSample && format != JsonSample && !sniffed.formats.contains(&format) {
        return Some(format!("This looks like {}, but the format is set to {}.", noun(likeliest), format.label()));
    }
    let cause = match sniffed.asserts {
        _ if format != JsonSchema => return None,
        Asserts::Nothing => {
            "This schema accepts everything, because it has no JSON Schema keyword that restricts a message."
        }
        Asserts::AnyObject if !stated || likeliest == JsonSample => "As a JSON Schema, this accepts every object.",
        _ if !sniffed.formats.contains(&JsonSchema) => {
            "Some keys here are not JSON Schema keywords, so they are ignored."
        }
        _ => return None,
    };
    // A half-typed text has its syntax error, and needs no more.
    skew_json_text::parse(text, 0).is_ok().then(|| format!("{cause} {TO_SAMPLES}"))
}
