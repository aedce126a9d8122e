//! Strings: plausible ones are tried first, and the patterns' automata have the last word.

use serde_json::Value;

use super::{Doubt, Outcome, Solver, State};
use crate::{
    base::{
        automata,
        pattern::{Pattern, exactly},
    },
    logic::Kind,
};

/// A longer string would not be a message that anyone wants to see.
const LONGEST: usize = 1 << 20;

/// What all strings of a format look like, where that bounds their length or their letters.
const SHAPES: &[(&str, &str)] = &[
    ("uuid", "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"),
    ("date", r"^\d{4}-\d{2}-\d{2}$"),
    ("date-time", r"^\d{4}-\d{2}-\d{2}[Tt ]\d{2}:\d{2}:\d{2}"),
    ("ipv4", r"^\d{1,3}(\.\d{1,3}){3}$"),
    ("email", "@"),
    ("uri", ":"),
];

/// `text`, cut or with its last letter repeated.
fn fitted(text: &str, least: usize, most: usize) -> String {
    let padding = std::iter::repeat(text.chars().next_back().unwrap_or('a'));
    text.chars().chain(padding).take(text.chars().count().clamp(least, most)).collect()
}

impl Solver<'_> {
    pub(super) fn build_string(&self, state: &State) -> Outcome {
        let Some((least, most)) = self.lengths(state) else { return Ok(None) };
        let accept = |text: String| Some(Value::from(text)).filter(|value| self.fits_atoms(state, value) == Some(true));
        if least <= LONGEST {
            // The likeliest texts are tried whole before any is cut or padded.
            let likeliest = self.texts(state).take(1).chain(self.formatted_texts(state));
            let whole = likeliest.chain(self.texts(state).take(2)).map(String::from);
            let fit = self.texts(state).map(|text| fitted(text, least, most));
            let taken: usize = self.excluded(state).map(|set| set.values().len()).sum();
            let numbered = (taken..taken + 3).map(|number| fitted(&format!("sample{number}"), least, most));
            if let Some(found) = whole.chain(fit).chain(numbered).find_map(accept) {
                return Ok(Some(found));
            }
        }
        let (patterns, doubt) = self.patterns(state);
        let shortest = |lengths| {
            let hirs = patterns.iter().filter_map(|(pattern, wanted)| {
                Some((pattern.regular.as_ref().or(pattern.loosened.as_ref().filter(|_| *wanted))?, *wanted))
            });
            let given = self.steps.get() / 2;
            let mut left = given;
            let found = automata::shortest(&hirs.collect::<Vec<_>>(), lengths, &mut left);
            self.spend(given - left + 10 * patterns.len())?;
            found.map_err(|_| doubt)
        };
        let Some(short) = shortest(0..=most)? else { return Ok(None) };
        if least > LONGEST {
            return Err(Doubt::Keyword("maxLength"));
        }
        let text = match accept(fitted(&short, least, most)).filter(|_| !short.ends_with('\n')) {
            Some(found) => return Ok(Some(found)),
            None if short.chars().count() >= least => short,
            None => match shortest(least..=most)? {
                Some(text) => text,
                None => return Ok(None),
            },
        };
        // Some engines let `$` match before a last line break, so a string that ends in one is a poor witness.
        let preferred = text.ends_with('\n').then(|| format!("{text}a"));
        let length = text.chars().count();
        let mixed = self
            .texts(state)
            .chain(["aA1!"])
            .flat_map(|other| [fitted(other, length, length), format!("{text}{other}")]);
        preferred.into_iter().chain([text.clone()]).chain(mixed).find_map(accept).map(Some).ok_or(doubt)
    }

    /// Patterns that every fitting string matches or misses, and what to blame if they do not settle it.
    fn patterns(&self, state: &State) -> (Vec<(std::rc::Rc<Pattern>, bool)>, Doubt) {
        let (mut patterns, mut doubt) = (Vec::new(), Doubt::Keyword("pattern"));
        for &claim in &state.atoms {
            match &self.term(claim).kind {
                Kind::Pattern(pattern) => patterns.push((pattern.clone(), claim.holds)),
                Kind::Format(format) => {
                    let shape = SHAPES.iter().find(|shape| claim.holds && shape.0 == &**format);
                    patterns.extend(shape.map(|shape| (Pattern::new(shape.1).into(), true)));
                    doubt = Doubt::Keyword("format");
                }
                _ => {}
            }
        }
        let excluded: Vec<&str> = self.excluded(state).flat_map(|set| set.values()).filter_map(Value::as_str).collect();
        if !excluded.is_empty() {
            _ = self.spend(excluded.len());
            patterns.push((Pattern::new(&exactly(excluded)).into(), false));
        }
        (patterns, doubt)
    }
}
