//! Every reason for a rejection. Where the registry says only that a union lacks a branch, this finds the cause.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use skew_model::Wire;

use super::{Answer, Checker, chooses_branch};
use crate::{
    issue::{Inspection, Issue, Placed, Trail},
    rules::unions,
    schema::{Graph, Ty},
};

const HIDDEN_BY_UNION: &str = "MISSING_UNION_BRANCH";

impl<'a> Checker<'a> {
    pub fn rejections(&mut self, reader: &'a Graph, writer: &'a Graph) -> Vec<Placed> {
        match self.answer(reader.root(), writer.root()) {
            Answer::Passes | Answer::TooLarge => return Vec::new(),
            Answer::Throws if !self.behaviour.rejects_on_exception => return Vec::new(),
            _ => {}
        }
        let (mut found, mut trail, mut seen) = (Vec::new(), Trail::default(), FxHashSet::default());
        let mut level = Inspection::default();
        let mut queue = VecDeque::from([(reader.root(), writer.root(), None, false)]);
        while let Some((r, w, crumb, mut in_union)) = queue.pop_front() {
            if r.name.is_some() && r.same_kind(&w) && !seen.insert((r.id, w.id, in_union)) {
                continue;
            }
            level.clear();
            self.inspect(r, w, &mut level);
            level.below.retain(|&(_, r, w)| self.answer(r, w) != Answer::Passes);
            if chooses_branch(r, w) {
                in_union = true;
                self.keep_meant_branch(r, w, &mut level);
            }
            for mut issue in level.issues.drain(..) {
                issue.code = issue.code.map(|code| if in_union { HIDDEN_BY_UNION } else { code });
                found.push(Placed { issue, place: trail.place(crumb, reader, writer) });
            }
            queue.extend(level.below.iter().map(|&(step, ir, iw)| (ir, iw, trail.add(crumb, step, r, w), in_union)));
        }
        found
    }

    /// Of the branches that were tried, keeps the one that threw or that was meant for the writer's type.
    fn keep_meant_branch(&mut self, reader: Ty<'a>, writer: Ty<'a>, level: &mut Inspection<'a>) {
        let tried = || level.below.iter().copied();
        let throws = self.answer(reader, writer) == Answer::Throws;
        let meant = tried()
            .find(|&(_, branch, _)| throws && self.answer(branch, writer) == Answer::Throws)
            .or_else(|| tried().find(|(_, branch, _)| branch.same_kind(&writer) && branch.label() == writer.label()))
            .or_else(|| tried().find(|&(_, branch, _)| branch.same_kind(&writer) && self.names_match(branch, writer)));
        if meant.is_none() {
            let issue = Issue::new(&unions::MISSING_BRANCH, Wire::Safe, reader, writer);
            level.issues.push(Issue { code: Some(HIDDEN_BY_UNION), ..issue });
        }
        level.below.clear();
        level.below.extend(meant);
    }
}
