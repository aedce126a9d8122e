//! What only a person can say about a difference. Nothing is safe by default: a format has to vouch for each edit.

use rustc_hash::FxHashSet;
use skew_format_kit::names;
use skew_model::{
    Edit, Field, Scrutiny,
    text::{clip, code},
};

use super::{
    describe::{doc, value},
    matching::{Difference, name},
    rows::Row,
};
use crate::Engine;

#[derive(Default)]
pub(super) struct Scrutinised {
    /// Why the change needs review.
    pub doubts: Vec<String>,
    /// Worth asking, but no reason to hold the change back.
    pub question: Option<String>,
    pub not_followed: bool,
}

impl Engine {
    pub(super) fn scrutinise(&self, difference: &Difference, edits: &[Edit], old: usize) -> Scrutinised {
        let verdicts: Vec<Scrutiny> = edits.iter().map(|&edit| self.format.scrutiny(edit, self.settings())).collect();
        if !verdicts.is_empty() && verdicts.iter().all(|it| *it == Scrutiny::NotFollowed) {
            return Scrutinised { not_followed: true, ..Scrutinised::default() };
        }
        let doubt = |(edit, verdict): (&Edit, Scrutiny)| match verdict {
            Scrutiny::Judged => self.changed_default(edit, old).or_else(|| self.changed_enum_default(edit, old)),
            Scrutiny::NotFollowed => None,
            Scrutiny::Question(message) => Some(message),
            _ => Some(format!("Skew has no rule for {}, so it can't tell who is affected.", unjudged(edit))),
        };
        let mut doubts: Vec<String> = edits.iter().zip(verdicts).filter_map(doubt).collect();
        let mut question = None;
        if let Difference::Kept { old, new, .. } = *difference {
            doubts.extend(changed_unit(old, new));
            question = meaning_question(old, new);
        }
        doubts.dedup();
        Scrutinised { doubts, question, not_followed: false }
    }

    /// A proposal that states no rules inherits those of the version before it.
    pub(super) fn changed_rule_set(&self, old: usize, new: usize) -> Option<Row> {
        let (was, now) = (&self.review.versions[old], &self.review.versions[new]);
        if was.rule_set == now.rule_set || now.rule_set.is_none() && !now.registered {
            return None;
        }
        let mut row = Row::new("ruleSet", "The registry's `ruleSet` for this subject changed.".into(), new, None);
        row.digest = crc32fast::hash(now.rule_set.as_deref().unwrap_or_default().as_bytes());
        let doubt = "Skew doesn't run these rules. They can reject or rewrite messages that the schema allows.";
        row.scrutinised.doubts.push(doubt.into());
        Some(row)
    }

    /// A default is the value of every message that was written before the field existed.
    fn changed_default(&self, edit: &Edit, old_version: usize) -> Option<String> {
        let Edit::Trait { name: Field::DEFAULT, old, new } = *edit else { return None };
        let (was, now) = (value(old.trait_value(Field::DEFAULT)?), value(new.trait_value(Field::DEFAULT)?));
        let lacks_it = |&version: &usize| self.parses(version) && !self.has_path(version, &old.path);
        let earlier: Vec<usize> = (0..old_version).filter(|&it| self.may_be_on_topic(it)).filter(lacks_it).collect();
        let (versions, path) = (self.name_runs(&earlier), code(&old.path));
        (!earlier.is_empty()).then(|| {
            format!("Messages written with {versions} have no {path}. It was read as {was}, and will now be {now}.")
        })
    }

    /// An enum's default is what every symbol that was dropped from it is read as.
    fn changed_enum_default(&self, edit: &Edit, old_version: usize) -> Option<String> {
        let Edit::Trait { name, old, new } = *edit else { return None };
        let defaults = old.trait_value(name).zip(new.trait_value(name));
        let (was, now) = defaults.filter(|_| name.ends_with(Field::ENUM_DEFAULT))?;
        let on_topic = (0..old_version).filter(|&it| self.may_be_on_topic(it));
        let mut symbols = on_topic.filter_map(|it| self.field_at(it, &old.path)).flat_map(|it| &it.members);
        let kept: FxHashSet<&String> = new.members.iter().collect();
        let (symbol, was, now) = (value(symbols.find(|it| !kept.contains(it))?), value(was), value(now));
        Some(format!("Old messages may hold {symbol}. It was read as {was}, and will now be {now}."))
    }
}

fn unjudged(edit: &Edit) -> String {
    match edit {
        Edit::Trait { name, .. } => format!("a change to {}", code(clip(name, 60))),
        Edit::Retyped { .. } => "this change of type".into(),
        _ => "this change".into(),
    }
}

/// A name that gains a unit usually just says what was always true.
fn changed_unit(old: &Field, new: &Field) -> Option<String> {
    let unit = names::stated_unit(name(old))?;
    let was = code(&unit);
    let Some(now) = names::stated_unit(name(new)).map(code) else {
        return (!names::words(name(new)).contains(&unit))
            .then(|| format!("The name no longer says {was}. If the unit changed, nothing converts the values."));
    };
    (was != now).then(|| format!("The unit in the name changed from {was} to {now}, but nothing converts the values."))
}

fn meaning_question(old: &Field, new: &Field) -> Option<String> {
    let subject = if new.path.is_empty() { "the message".into() } else { code(&new.path) };
    let is_reworded = old.doc != new.doc && doc(old).zip(doc(new)).is_some_and(|(was, now)| was != now);
    match (names::stated_unit(name(old)), names::stated_unit(name(new))) {
        (was, now) if was != now => Some(format!("Does {subject} still hold the same unit?")),
        (Some(unit), _) if old.kind != new.kind => Some(format!("Is {subject} still in {}?", code(unit))),
        _ => is_reworded.then(|| format!("Does {subject} still mean the same?")),
    }
}
