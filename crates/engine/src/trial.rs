//! Takes a user's own message, as JSON, hex or base64, and has every version read it.

use base64::{
    Engine as _, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use skew_model::{FormatId, Framing, Message, Misfit, Payload, Trial, TrialRead, limits};

use crate::Engine;

/// One way to take the input.
struct Attempt {
    understood: String,
    outcome: Result<Message, Misfit>,
}

impl Engine {
    pub fn try_message(&self, writer: usize, input: &str, framing: Framing) -> Trial {
        let refused = |understood: String, misfit| Trial { understood, misfit: Some(misfit), reads: Vec::new() };
        let whole = |reason: &str| refused(String::new(), Misfit { path: String::new(), reason: reason.into() });
        let input = input.trim_start_matches('\u{feff}').trim();
        if input.len() > limits::VERSION_BYTES {
            return whole("This message is too large; the limit is 2 MB.");
        }
        let mut attempts = self.attempts(writer, input, framing);
        if attempts.is_empty() {
            return whole("The writer does not parse.");
        }
        let fits = attempts.iter().position(|attempt| attempt.outcome.is_ok());
        let Attempt { mut understood, outcome } = attempts.remove(fits.unwrap_or(0));
        understood.insert_str(0, "Read as ");
        if let Some(other) = attempts.iter().find(|attempt| attempt.outcome.is_ok()) {
            understood = format!("{understood} It would also fit as {}", other.understood);
        }
        let message = match outcome {
            Ok(message) => message,
            Err(misfit) => return refused(understood, misfit),
        };
        let read = |reader| {
            let witness = self.with_pair(reader, writer, |pair| self.format.read(pair, &message))?;
            Some(TrialRead { reader, wire: witness.outcome(), witness })
        };
        Trial { understood, misfit: None, reads: (0..self.len()).filter_map(read).collect() }
    }

    /// The likeliest first.
    fn attempts(&self, writer: usize, input: &str, framing: Framing) -> Vec<Attempt> {
        let Some(side) = self.side(writer) else { return Vec::new() };
        let attempt = |understood, payload: Payload| Attempt {
            understood,
            outcome: self.format.write(side, self.settings(), payload),
        };
        let mut attempts = Vec::new();
        if let Some((notation, bytes)) = decode(input) {
            match bytes.split_first_chunk() {
                Some((&[0, a, b, c, d], rest)) if framing != Framing::Bare => {
                    let id = u32::from_be_bytes([a, b, c, d]);
                    attempts.push(attempt(
                        format!("{notation}, with a Confluent header for schema id {id}."),
                        Payload::Framed(rest),
                    ));
                }
                _ if framing == Framing::Confluent => attempts.push(Attempt {
                    understood: format!("{notation}."),
                    outcome: Err(Misfit { path: String::new(), reason: NO_HEADER.into() }),
                }),
                _ => {}
            }
            if framing != Framing::Confluent {
                attempts.push(attempt(format!("{notation}, with no header."), Payload::Bare(&bytes)));
            }
        }
        // `12` and `null` are JSON as well as hex or base64.
        let is_scalar = || serde_json::from_str::<serde_json::Value>(input).is_ok();
        if attempts.is_empty() || is_scalar() {
            let json_first = matches!(self.format.id(), FormatId::JsonSchema | FormatId::JsonSample);
            attempts.insert(if json_first { 0 } else { attempts.len() }, attempt("JSON.".into(), Payload::Json(input)));
        }
        attempts
    }
}

const NO_HEADER: &str = "A Confluent header is a zero byte and a four-byte schema id. This does not start with one.";

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Hex as dump tools print it (`04 41`, `0x04, 0x41`, `04:41`, `\x04\x41`), or else base64 in either alphabet.
fn decode(input: &str) -> Option<(&'static str, Vec<u8>)> {
    let packed: String = input.split_whitespace().collect();
    let digits = packed.replace("0x", "").replace("\\x", "").replace([',', ':'], "");
    let hex = hex::decode(digits).ok().map(|bytes| ("hex", bytes));
    hex.or_else(|| Some(("base64", BASE64.decode(packed.replace('-', "+").replace('_', "/")).ok()?)))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn bytes_are_taken_as_tools_print_them() {
        for hex in ["044131", "04 41\n31", "0x04, 0x41, 0x31", "04:41:31", r"\x04\x41\x31"] {
            assert_eq!(decode(hex), Some(("hex", vec![4, 0x41, 0x31])), "{hex}");
        }
        for base64 in ["BP/+BA==", "BP_-BA", "BP/+\nBA"] {
            assert_eq!(decode(base64), Some(("base64", vec![4, 0xff, 0xfe, 4])), "{base64}");
        }
        assert_eq!(decode(r#"{"a": 1}"#), None);
    }
}
