//! Plays moves one by one: which of them can't be made, and who is broken at each.

use std::collections::BTreeSet;

use skew_model::{Action, Mode, Move, Step};

use crate::services::{Fleet, Log, Member};

/// A move, with the topic before and after it.
pub(super) struct Scene<'a> {
    pub what: &'a Move,
    /// The members that it takes to `version`.
    pub moved: Vec<usize>,
    pub version: usize,
    pub before: Log,
    pub after: Log,
    problem: Option<String>,
    /// The versions that are still waiting for their Register step afterwards.
    unregistered: BTreeSet<usize>,
}

struct Registry {
    mode: Mode,
    unregistered: BTreeSet<usize>,
}

impl Fleet<'_> {
    pub(crate) fn simulate(&self, moves: &[Move]) -> Vec<Step> {
        let scenes = self.scenes(moves);
        let today = Log::today(self);
        let mut broken: Vec<bool> = (0..self.members.len()).map(|member| self.is_broken(member, &today)).collect();
        let step = |(index, scene): (usize, &Scene)| {
            let writes = scene.moved.iter().any(|&member| !self.members[member].is_consumer());
            for (member, _) in self.consumers() {
                if writes || broken[member] || scene.moved.contains(&member) {
                    broken[member] = self.is_broken(member, &scene.after);
                }
            }
            let is_broken = |it: &&Member| match it.is_consumer() {
                true => broken[it.service] || writes && self.breaks_in_overlap(it, scene),
                false => scene.unregistered.contains(&scene.after.running[it.service]),
            };
            let mut names: Vec<String> = Vec::new();
            for member in self.members.iter().filter(is_broken) {
                if member.twin.is_none() || !names.contains(&member.name) {
                    names.push(member.name.clone());
                }
            }
            Step {
                what: scene.what.clone(),
                text: self.step_text(scene, &scenes[index + 1..]),
                day: scene.after.day,
                rollback: self.rollback(&scenes, index),
                broken: names,
                problem: scene.problem.clone(),
            }
        };
        scenes.iter().enumerate().map(step).collect()
    }

    fn scenes<'m>(&self, moves: &'m [Move]) -> Vec<Scene<'m>> {
        let chosen = self.engine.review.mode;
        let to_register = moves.iter().filter(|it| it.action == Action::Register).filter_map(|it| self.version_in(it));
        let mut registry = Registry { mode: chosen, unregistered: to_register.collect() };
        let (mut log, mut scenes) = (Log::today(self), Vec::new());
        for what in moves {
            let (before, mut moved, mut problem) = (log.clone(), Vec::new(), None);
            let version = self.version_in(what);
            match (what.action, version) {
                (Action::Deploy, Some(version)) => {
                    let Some(member) = self.member_in(what) else { continue };
                    moved.extend([member.service].into_iter().chain(member.twin));
                    let writes = !member.is_consumer() || member.twin.is_some();
                    problem = (writes && registry.unregistered.contains(&version)).then(|| {
                        format!("Until {} is registered, {} can't write it.", self.name(version), member.mention())
                    });
                }
                (Action::Register, Some(version)) => {
                    problem = self.try_to_register(&mut registry, version).err();
                    moved.extend(self.followers().filter(|_| problem.is_none()).map(|it| it.service));
                }
                (Action::Deploy | Action::Register, None) => continue,
                (Action::Wait | Action::Drain, _) => log.wait(what.days.unwrap_or(0)),
                (Action::SetMode, _) => registry.mode = what.mode.unwrap_or(chosen),
            }
            let (version, unregistered) = (version.unwrap_or_default(), registry.unregistered.clone());
            moved.iter().for_each(|&member| log.deploy(self, member, version));
            scenes.push(Scene { what, moved, version, before, after: log.clone(), problem, unregistered });
        }
        let last_change = scenes.iter_mut().rfind(|it| it.what.action == Action::SetMode);
        if let Some(scene) = last_change.filter(|_| registry.mode != chosen) {
            scene.problem = Some(format!("No later step sets the mode back to {chosen}."));
        }
        scenes
    }

    fn try_to_register(&self, registry: &mut Registry, version: usize) -> Result<(), String> {
        let (mode, name) = (registry.mode, self.name(version));
        if let Some(&earlier) = registry.unregistered.first().filter(|&&it| it < version) {
            return Err(format!("Register {} before {name}.", self.name(earlier)));
        }
        if self.engine.is_blocked(version, mode) {
            return Err(format!("The mode is {mode} at this point, so the registry rejects {name}."));
        }
        registry.unregistered.remove(&version);
        Ok(())
    }

    fn member_in(&self, what: &Move) -> Option<&Member> {
        let is_meant =
            |it: &&Member| Some(&it.name) == what.service.as_ref() && what.role.is_none_or(|role| role == it.role());
        self.members.iter().find(is_meant)
    }

    /// Whether a consumer's old instances can't read what the same step starts to write.
    fn breaks_in_overlap(&self, consumer: &Member, scene: &Scene) -> bool {
        scene.moved.contains(&consumer.service)
            && !scene.before.is_written(scene.version)
            && !self.reads(consumer, scene.before.running[consumer.service], scene.version)
    }

    pub(super) fn is_broken(&self, member: usize, log: &Log) -> bool {
        self.unreadable(member, log.running[member], log).is_some()
    }

    /// Data within the member's reach that it could not read on `version`.
    pub(super) fn unreadable(&self, member: usize, version: usize, log: &Log) -> Option<usize> {
        let consumer = &self.members[member];
        log.within(consumer.reach).find(|&writer| !self.reads(consumer, version, writer))
    }
}
