//! Reading into a branch of the reader's union.

use skew_model::{MarkKind, text::code};

use super::{Read, Reader};
use crate::{
    clients::BranchChoice,
    message::{Datum, render},
    schema::Ty,
};

impl<'a> Reader<'a> {
    pub(super) fn choose(&mut self, union: Ty<'a>, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        let resolver = self.resolver;
        if resolver.library.branch == BranchChoice::FirstFit {
            for position in resolver.fitting_branches(union, writer, 0) {
                if let Some(read) = self.attempt(|reader| reader.take_branch(union, position, writer, datum, rest)) {
                    return read;
                }
            }
        }
        let taken = resolver.taken_branch(union, writer);
        let branch = if self.options.overlooks_record_names { taken } else { resolver.meant_branch(union, writer) };
        if let Some(taken) = taken.filter(|_| taken != branch) {
            self.misnamed.get_or_insert((writer.get().short_name(), union.branch(taken).get().short_name()));
        }
        match branch {
            Some(position) => self.take_branch(union, position, writer, datum, rest),
            None => {
                let has_namesake = !union.branches_called(writer.short_name()).is_empty();
                let found = code(if has_namesake { writer.label() } else { writer.short_name() });
                self.stop(format!("Found {found}, but the union has no branch for it."))
            }
        }
    }

    /// `None` if it fails, and then it leaves no trace. Once too many have failed, the failure stands.
    fn attempt(&mut self, read: impl FnOnce(&mut Self) -> Read) -> Option<Read> {
        let (marks, written, at) = (self.marks.len(), self.written.0.len(), self.read.0.len());
        let (path, writer_path) = (self.path.len(), self.writer_path.len());
        let outcome = read(self);
        if outcome.is_ok() || self.trials == 0 {
            return Some(outcome);
        }
        self.trials -= 1;
        self.marks.truncate(marks);
        self.written.leave(written);
        self.read.leave(at);
        self.path.truncate(path);
        self.writer_path.truncate(writer_path);
        None
    }

    fn take_branch(&mut self, union: Ty<'a>, position: usize, writer: Ty<'a>, datum: &Datum, rest: &[&str]) -> Read {
        if self.resolver.is_wrong_branch(union, writer, position) {
            self.mark_value(MarkKind::Changed, &code(writer.label()), &code(union.branch(position).label()));
        }
        // A map has none of the fields of a record that it is taken for.
        let branch = union.branch(position);
        if let (Datum::Map(_), true) = (datum, branch.is_record())
            && let Ok(record) = self.defaults.record(branch.id)
        {
            return Ok(render::wrap(union, position, render::json(branch, &record)));
        }
        self.as_branch(union, position, writer, datum, rest)
    }

    pub(super) fn as_branch(
        &mut self,
        union: Ty<'a>,
        position: usize,
        writer: Ty<'a>,
        datum: &Datum,
        rest: &[&str],
    ) -> Read {
        let before = self.read.enter_branch(union, position);
        let read = self.value(union.branch(position), writer, datum, rest)?;
        self.read.leave(before);
        Ok(render::wrap(union, position, read))
    }
}
