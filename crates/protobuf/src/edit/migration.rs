//! Expand and contract: each changed field becomes a new one beside the old, and the old one is reserved afterwards.

use std::collections::BTreeMap;

use skew_model::{ExpandContract, Pair, Reading, Side};

use super::{
    draft::{Draft, spell},
    numbering::Numbering,
};
use crate::{
    findings::{self, Site},
    roots,
    rules::{enums, oneofs},
    schema::{Field, Label, Message, Schema, qualify},
    wire::{trial::Trials, walk::Walk},
};

/// One field of the new version, and the old field that it takes over from.
struct Move<'a> {
    old_message: &'a Message,
    old: Option<&'a Field>,
    new: &'a Field,
    /// The path of the message that holds the fields.
    base: String,
}

/// By the new version's message, and by the number of the field in it.
type Moves<'a> = BTreeMap<usize, BTreeMap<i32, Move<'a>>>;

pub(crate) fn expand_contract<'a>(
    pair: &'a Pair<'a, Schema>,
    renamed: &[(String, String)],
    trials: &'a Trials,
) -> Vec<ExpandContract> {
    let (new, old) = (pair.reader, pair.writer);
    let mut moves = Moves::new();
    let between: Vec<_> = pair.between.iter().rev().copied().collect();
    let backwards = Pair { reader: old, writer: new, between: &between, ..*pair };
    for (old_path, new_path) in renamed {
        let sites = site(old, pair, old_path).zip(site(new, pair, new_path));
        // In binary a field that keeps its number has only been renamed, which needs no migration.
        let is_replaced = |(old, new): &(Site, Site)| old.field.map(|it| it.number) != new.field.map(|it| it.number);
        if let Some((old, new)) = sites.filter(is_replaced) {
            add(&mut moves, old, new, new_path.rsplit_once('.').map_or("", |(base, _)| base));
        }
    }
    for (direction, is_backwards) in [(pair, false), (&backwards, true)] {
        for found in findings::list(direction, &Walk::new(direction, Reading::Whole, trials), Reading::Whole) {
            let (old, new) = if is_backwards { (found.reader, found.writer) } else { (found.writer, found.reader) };
            let (rule, base) = (found.finding.rule.as_str(), &found.base);
            if !found.finding.wire.breaks() || [enums::RENUMBERED.id, enums::REUSED.id].contains(&rule) {
                continue;
            }
            let gathered = new.message.zip(new.field).filter(|_| rule == oneofs::MERGED.id && !is_backwards);
            match gathered.and_then(|(message, field)| Some(message.members(message.oneof_of(field)?))) {
                Some(members) => members.for_each(|member| {
                    let field = old.message.and_then(|it| it.field(member.number));
                    add(&mut moves, Site { field, ..old }, Site { field: Some(member), ..new }, base);
                }),
                None => add(&mut moves, old, new, base),
            }
        }
    }
    build(pair, &moves).into_iter().collect()
}

fn add<'a>(moves: &mut Moves<'a>, old: Site<'a>, new: Site<'a>, base: &str) {
    if let (Some(old_message), Some(home), Some(field)) =
        (old.message, new.message.filter(|it| it.head.file == 0), new.field)
    {
        let predecessor = old_message.named(&field.name).or(old.field);
        let entry = Move { old_message, old: predecessor, new: field, base: base.into() };
        moves.entry(home.id).or_default().entry(field.number).or_insert(entry);
    }
}

/// The field at a path, and its message.
fn site<'a>(side: Side<'a, Schema>, pair: &Pair<Schema>, path: &str) -> Option<Site<'a>> {
    let schema = side.schema;
    let (root, steps) = roots::holding(schema, pair.settings, path)?;
    let (name, parents) = steps.split_last()?;
    let message = parents.iter().try_fold(root, |message, name| {
        let field = message.named(name)?;
        schema.message_of(schema.entry_of(field).map_or(field, |(_, value)| value))
    })?;
    Some(Site { message: Some(message), field: message.named(name) })
}

fn build<'a>(pair: &'a Pair<'a, Schema>, moves: &Moves) -> Option<ExpandContract> {
    let (new, old) = (pair.reader, pair.writer);
    let (mut expand, mut contract) = (Draft::new(new, 0), Draft::new(new, 0));
    let mut moved = Vec::new();
    for (&id, moves) in moves {
        let (home, away) = (&new.schema.messages[id], moves.values().next()?.old_message);
        let mut numbering = Numbering::across(pair, home, away);
        let mut restored: BTreeMap<i32, &Field> = BTreeMap::new();
        for Move { old: was, new: field, base, .. } in moves.values() {
            let name = if away.named(&field.name).is_some() { numbering.name(&field.name) } else { field.name.clone() };
            let number = if away.field(field.number).is_some() { numbering.number() } else { field.number };
            let label = if field.is_required() { Label::Optional } else { field.label };
            let declaration = spell(new, field, label, &name, number);
            expand.replace(field.spans.whole, &declaration);
            contract.replace(field.spans.whole, &declaration);
            // A field that moves to another message is put back by that message's own moves, if at all.
            let Some(was) = was.filter(|it| away.field(it.number).is_some_and(|own| own.name == it.name)) else {
                continue;
            };
            moved.push((qualify(base, &was.name), qualify(base, &name)));
            if restored.insert(was.number, was).is_some() {
                continue;
            }
            let stays_in_oneof = field.oneof.is_some()
                && away.oneof_of(was).map(|it| &it.name) == home.oneof_of(field).map(|it| &it.name);
            let declaration = expand.bring_field(old, was, home, stays_in_oneof);
            contract.bring_field(old, was, home, stays_in_oneof);
            match stays_in_oneof {
                true => expand.add_after(field.spans.whole, &declaration),
                false => expand.add_beside(home, field, &declaration),
            }
            if home.reserved_numbers.holding(was.number).is_none() {
                contract.add_beside(home, field, &format!("reserved {};", was.number));
            }
        }
        let (numbers, names): (Vec<_>, Vec<_>) = restored.values().map(|it| (it.number, it.name.as_str())).unzip();
        expand.release(&home.head, &numbers, &names);
    }
    let contract = contract.finish().unwrap_or_else(|| new.source.main().into());
    Some(ExpandContract { expand: expand.finish().filter(|_| !moved.is_empty())?, contract, moved })
}
