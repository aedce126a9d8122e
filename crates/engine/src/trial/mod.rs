//! Gives a user's own messages to the readers: one message to every version, or a stream of them to the consumers.

mod batch;
mod candidate;
mod consumer;
mod header;
mod notation;
mod tally;
mod wording;

use skew_model::{Framing, MarkKind, Message, Trial, TrialRead, Witness, limits};

pub use self::batch::Batch;
use self::{
    candidate::{Candidate, misfit},
    consumer::{Consumers, touches},
};
use crate::{Engine, lineage::pointer_to};

const EMPTY: &str = "The input is empty.";
const TOO_LARGE: &str = "This message is too large; the limit is 2 MB.";

impl Engine {
    /// What every version and listed consumer reads from one message, given as JSON, hex or base64.
    pub fn try_message(&self, writer: usize, input: &str, framing: Framing) -> Trial {
        let unusable = |understood: String, misfit| Trial {
            understood,
            misfit: Some(misfit),
            reads: Vec::new(),
            consumers: Vec::new(),
        };
        let input = input.trim_start_matches('\u{feff}').trim();
        if input.len() > limits::VERSION_BYTES {
            return unusable(String::new(), misfit(TOO_LARGE));
        }
        let candidates = Candidate::of_text(input, framing, self.format.id());
        let mut attempts: Vec<_> = candidates.iter().map(|it| (it.description(), it.fit(self, writer))).collect();
        let fitting = attempts.iter().position(|(_, outcome)| outcome.is_ok());
        let (description, outcome) = attempts.remove(fitting.unwrap_or(0));
        let mut understood = format!("Read as {description}.");
        if let Some((other, _)) = attempts.iter().find(|(_, outcome)| outcome.is_ok()) {
            understood += &format!(" It would also fit as {other}.");
        }
        let message = match outcome {
            Ok(message) => message,
            Err(_) if input.is_empty() => return unusable(String::new(), misfit(EMPTY)),
            Err(misfit_of_one) => {
                return match notation::one_per_line_advice(input).filter(|_| misfit_of_one.path.is_empty()) {
                    Some(advice) => unusable(String::new(), misfit(advice)),
                    None => unusable(understood, misfit_of_one),
                };
            }
        };
        let read = |reader| {
            let witness = self.read_message(reader, writer, &message)?;
            Some(TrialRead { reader, wire: witness.outcome(), witness })
        };
        let listed = Consumers::of(self).inspect_err(|fault| understood += &wording::consumers_left_out(fault));
        let consumers = listed.unwrap_or_default().map(|it| it.all_receive(writer, &message)).unwrap_or_default();
        Trial { understood, misfit: None, reads: (0..self.len()).filter_map(read).collect(), consumers }
    }

    /// What a version reads. A decoder skips a field without knowing that the review declares it renamed.
    fn read_message(&self, reader: usize, writer: usize, message: &Message) -> Option<Witness> {
        let mut witness = self.with_pair(reader, writer, |pair| self.format.read(pair, message))?;
        if witness.error.is_some() {
            return Some(witness);
        }
        for lost in self.lost_renames(reader, writer).iter() {
            let skipped =
                witness.marks.iter().filter(|it| it.kind == MarkKind::Skipped && touches(it, &lost.writer_path));
            let mut pointers = skipped.filter_map(|it| it.written.clone()).chain([pointer_to(&lost.writer_path)]);
            if let Some(pointer) = pointers.find(|it| witness.written.pointer(it).is_some_and(|value| !value.is_null()))
            {
                lost.mark(&mut witness, pointer);
            }
        }
        Some(witness)
    }

    /// Whether `input` is for [`Engine::batch`], and not one message that may span several lines. For a long input,
    /// its first 2 MB and one more byte are enough to tell.
    pub fn holds_many_messages(&self, input: &[u8], framing: Framing) -> bool {
        let Some(text) = str::from_utf8(input).ok().filter(|_| input.len() <= limits::VERSION_BYTES) else {
            return true;
        };
        let text = text.trim_start_matches('\u{feff}').trim();
        let Some((first, _)) = text.split_once('\n') else {
            return notation::record_content(text.as_bytes(), false).is_some();
        };
        if notation::is_json(text) {
            return false;
        }
        let mut lines = self.batch(None, framing);
        lines.feed(text.as_bytes());
        let lines = lines.finish();
        // Protobuf messages that are joined end to end are one valid message, so lines that all fit come first.
        let fits_whole = || (0..self.len()).any(|writer| self.try_message(writer, text, framing).misfit.is_none());
        let starts_with_object = first.starts_with('{') && notation::is_json(first);
        lines.bad_lines == 0 || starts_with_object || lines.messages > 0 && !fits_whole()
    }
}
