//! Until when each step can be undone.

use skew_model::{Action, Rollback};

use super::simulation::Scene;
use crate::services::Fleet;

impl Fleet<'_> {
    pub(super) fn rollback(&self, scenes: &[Scene], index: usize) -> Option<Rollback> {
        let (scene, from_here) = (&scenes[index], &scenes[index..]);
        let obstacle = match scene.what.action {
            Action::Wait | Action::Drain => return None,
            Action::SetMode => None,
            Action::Register => {
                let written = from_here.iter().position(|it| it.after.is_written(scene.version));
                written.map(|offset| (offset, format!("the topic holds {} data", self.name(scene.version))))
            }
            Action::Deploy => scene.moved.iter().filter_map(|&member| self.first_obstacle(member, from_here)).min(),
        };
        Some(match obstacle {
            None => Rollback { possible: true, until_step: None, text: "can roll back".into() },
            Some((0, why)) => {
                Rollback { possible: false, until_step: None, text: format!("can't roll back, because {why}") }
            }
            Some((offset, why)) => {
                let step = index + offset + 1;
                let text = format!("can roll back until step {step}, when {why}");
                Rollback { possible: true, until_step: Some(step), text }
            }
        })
    }

    /// The first of `scenes` after which `member` can't undo the move that it makes in the first, and why.
    fn first_obstacle(&self, member: usize, scenes: &[Scene]) -> Option<(usize, String)> {
        let old = scenes[0].before.running[member];
        // Once the service moves again, that later step is the one to undo.
        let mut unmoved =
            scenes.iter().enumerate().take_while(|(offset, it)| *offset == 0 || !it.moved.contains(&member));
        unmoved.find_map(|(offset, scene)| Some((offset, self.against_return(member, old, scene, offset == 0)?)))
    }

    /// Why `member` could not go back to `old` after `scene`. Unless `afresh`, it could before that scene.
    fn against_return(&self, member: usize, old: usize, scene: &Scene, afresh: bool) -> Option<String> {
        let (log, old_name) = (&scene.after, self.name(old));
        if self.members[member].is_consumer() {
            let writes = scene.moved.iter().any(|&it| !self.members[it].is_consumer());
            let writer = (afresh || writes).then(|| self.unreadable(member, old, log))??;
            return Some(format!("the topic holds {} data, which {old_name} can't read", self.name(writer)));
        }
        let mut candidates = self.consumers().filter(|(index, _)| afresh || scene.moved.contains(index));
        let (_, harmed) = candidates.find(|(index, consumer)| !self.reads(consumer, log.running[*index], old))?;
        Some(format!("{} can no longer read {old_name} data", harmed.mention()))
    }
}
