//! Plays moves one by one: who is broken at each, and until when each can be undone.

use skew_model::{Action, Move, Rollback, ServiceRole, Step, text};

use super::registering::set_mode_text;
use crate::services::{Fleet, Log};

/// A move, with the topic before and after it.
struct Scene<'a> {
    what: &'a Move,
    /// The member and the version, for a deploy.
    deploy: Option<(usize, usize)>,
    before: Log,
    after: Log,
}

impl Fleet<'_> {
    pub(super) fn rehearse(&self, moves: &[Move]) -> Vec<Step> {
        let mut log = Log::today(self);
        let mut broken: Vec<bool> = (0..self.members.len()).map(|member| self.is_broken(member, &log)).collect();
        let mut scenes = Vec::new();
        for what in moves {
            let (before, deploy) = (log.clone(), self.deploy_of(what));
            match (what.action, deploy) {
                (Action::Deploy, Some((member, version))) => log.deploy(self, member, version),
                (Action::Deploy, None) => continue,
                (Action::Wait | Action::Drain, _) => log.wait(what.days.unwrap_or(0)),
                (Action::Register | Action::SetMode, _) => {}
            }
            scenes.push(Scene { what, deploy, before, after: log.clone() });
        }
        let step = |(index, scene): (usize, &Scene)| {
            let affected = |member: usize, was_broken: bool| match scene.deploy {
                Some((mover, _)) if self.members[mover].is_consumer() => mover == member,
                Some(_) => true,
                None => was_broken,
            };
            for (member, _) in self.consumers() {
                if affected(member, broken[member]) {
                    broken[member] = self.is_broken(member, &scene.after);
                }
            }
            Step {
                what: scene.what.clone(),
                text: self.step_text(scene, &scenes[index + 1..]),
                day: scene.after.day,
                rollback: self.rollback(&scenes, index),
                broken: self.consumers().filter(|(member, _)| broken[*member]).map(|(_, it)| it.name.clone()).collect(),
            }
        };
        scenes.iter().enumerate().map(step).collect()
    }

    fn deploy_of(&self, what: &Move) -> Option<(usize, usize)> {
        let has_role = |is_consumer: bool| what.role.is_none_or(|role| (role == ServiceRole::Consumer) == is_consumer);
        let member =
            self.members.iter().position(|it| Some(&it.name) == what.service.as_ref() && has_role(it.is_consumer()))?;
        let version = self.engine.names.iter().rposition(|name| Some(name) == what.version.as_ref())?;
        Some((member, version))
    }

    fn is_broken(&self, member: usize, log: &Log) -> bool {
        self.unreadable(member, log.running[member], log).is_some()
    }

    /// Data within the member's reach that it could not read on `version`.
    fn unreadable(&self, member: usize, version: usize, log: &Log) -> Option<usize> {
        let consumer = &self.members[member];
        log.within(consumer.reach).find(|&writer| !self.reads(consumer, version, writer))
    }

    fn step_text(&self, scene: &Scene, later: &[Scene]) -> String {
        let what = scene.what;
        match (what.action, scene.deploy) {
            (Action::SetMode, _) => set_mode_text(self.engine.review.mode, what.mode.unwrap_or_default()),
            (Action::Register, _) => format!("Register {}.", what.version.as_deref().unwrap_or_default()),
            (_, Some((member, version))) => {
                let service = &self.members[member];
                let why = match version {
                    _ if self.is_broken(member, &scene.before) && !self.is_broken(member, &scene.after) => {
                        ", which mends it"
                    }
                    _ if version != self.newest => ", as a stop on the way",
                    _ => "",
                };
                format!("Deploy {} on {}{why}.", service.name, self.name(version))
            }
            _ => self.wait_text(scene, later),
        }
    }

    /// Names who is waited for: those whom the wait mends, and those whose next deploy it makes safe.
    fn wait_text(&self, scene: &Scene, later: &[Scene]) -> String {
        let next = later
            .iter()
            .take_while(|it| !matches!(it.what.action, Action::Wait | Action::Drain))
            .filter_map(|it| it.deploy);
        let staying = self.consumers().map(|(member, _)| (member, scene.before.running[member]));
        let freed = |(member, version)| {
            let old = self.unreadable(member, version, &scene.before)?;
            self.unreadable(member, version, &scene.after).is_none().then_some((member, old))
        };
        let (members, mut versions): (Vec<usize>, Vec<usize>) = next.chain(staying).filter_map(freed).unzip();
        skew_model::sort::by(&mut versions, Ord::cmp);
        versions.dedup();
        let (who, data) =
            (text::list(members.iter().map(|&it| &self.members[it].name)), self.engine.name_runs(&versions));
        match (scene.what.days, members.is_empty()) {
            (Some(days), true) => format!("Wait {} for old data to age out.", text::count(days, "day")),
            (Some(days), false) => {
                format!("Wait {}, until {data} data is too old for {who} to replay.", text::count(days, "day"))
            }
            (None, true) => "Let the consumers finish the data that is in flight.".into(),
            (None, false) => format!("Let {who} finish the {data} data that is in flight."),
        }
    }

    fn rollback(&self, scenes: &[Scene], index: usize) -> Option<Rollback> {
        let scene = &scenes[index];
        let until = |offset: Option<usize>, why: &str| {
            let until_step = offset.map(|offset| index + offset + 1);
            let text = match until_step {
                Some(step) if step == index + 1 => format!("cannot roll back: {why}"),
                Some(step) => format!("can roll back until step {step}, when {why}"),
                None => "can roll back".into(),
            };
            Rollback { possible: offset != Some(0), until_step: until_step.filter(|_| offset != Some(0)), text }
        };
        let later = scenes[index..].iter().enumerate();
        match (scene.what.action, scene.deploy) {
            (Action::SetMode, _) => Some(until(None, "")),
            (Action::Register, _) => {
                let name = scene.what.version.as_deref()?;
                let version = self.engine.review.index_of(name)?;
                let written = scenes[index..].iter().position(|it| it.after.is_written(version));
                Some(until(written, &format!("{name} data is in the log")))
            }
            (_, Some((member, _))) => {
                let old = scene.before.running[member];
                // Once the service moves again, that later step is the one to undo.
                let mut unmoved =
                    later.take_while(|(offset, it)| *offset == 0 || it.deploy.is_none_or(|(mover, _)| mover != member));
                let blocked =
                    unmoved.find_map(|(offset, it)| Some((offset, self.against_return(member, old, it, offset == 0)?)));
                Some(blocked.map_or_else(|| until(None, ""), |(offset, why)| until(Some(offset), &why)))
            }
            _ => None,
        }
    }

    /// Why `member` could not go back to `old` after `scene`. Unless `afresh`, it could before that scene.
    fn against_return(&self, member: usize, old: usize, scene: &Scene, afresh: bool) -> Option<String> {
        let log = &scene.after;
        let moved_consumer = scene.deploy.map(|(mover, _)| mover).filter(|&mover| self.members[mover].is_consumer());
        if self.members[member].is_consumer() {
            let writer = (afresh || moved_consumer.is_none()).then(|| self.unreadable(member, old, log))??;
            return Some(format!(
                "the log holds {} data, which it cannot read on {}",
                self.name(writer),
                self.name(old)
            ));
        }
        let mut candidates = self.consumers().filter(|(index, _)| afresh || moved_consumer == Some(*index));
        let (_, harmed) = candidates.find(|(index, consumer)| !self.reads(consumer, log.running[*index], old))?;
        Some(format!("{} can no longer read {} data", harmed.name, self.name(old)))
    }
}
