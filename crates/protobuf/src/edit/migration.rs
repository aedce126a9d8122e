//! Expand and contract: each changed field becomes a new one beside the old, and the old one is reserved afterwards.

mod successor_enum;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use skew_model::{MigrationDraft, Pair, Reading, Side, Span};

use self::successor_enum::SuccessorEnums;
use super::{Drafts, Numbering};
use crate::{
    findings, outline, roots,
    rules::{Site, enums, json, oneofs},
    schema::{Field, Message, Schema, qualify},
    wire::{trial::Trials, walk::Walk},
};

/// One field of the new version, and the old field that it takes over from.
struct Move<'a> {
    old_message: &'a Message,
    old: Option<&'a Field>,
    new: &'a Field,
}

#[derive(Default)]
struct Moves<'a> {
    /// By the new version's message, and by the number of the field in it.
    fields: BTreeMap<usize, BTreeMap<i32, Move<'a>>>,
    enums: SuccessorEnums<'a>,
}

impl<'a> Moves<'a> {
    fn add(&mut self, old: Site<'a>, new: Site<'a>) {
        if let (Some(old_message), Some(home), Some(field)) = (old.message, new.message, new.field) {
            let entry = Move { old_message, old: old_message.named(&field.name).or(old.field), new: field };
            self.fields.entry(home.id).or_default().entry(field.number).or_insert(entry);
        }
    }
}

pub(crate) fn migrations<'a>(
    pair: &'a Pair<'a, Schema>,
    renamed: &[(String, String)],
    trials: &'a Trials,
) -> Option<MigrationDraft> {
    let (new, old) = (pair.reader, pair.writer);
    if !new.schema.is_text() || !old.schema.is_text() {
        return None;
    }
    let mut moves = Moves::default();
    let between: Vec<_> = pair.between.iter().rev().copied().collect();
    let backwards = Pair { reader: old, writer: new, between: &between, ..*pair };
    for (old_path, new_path) in renamed {
        // A field that keeps its number has only been renamed, which needs no migration. One that keeps its path too
        // is listed because its meaning changed.
        let is_replaced = |(old, new): &(Site, Site)| old.number() != new.number() || old_path == new_path;
        if let Some((old, new)) = site(old, pair, old_path).zip(site(new, pair, new_path)).filter(is_replaced) {
            moves.add(old, new);
        }
    }
    for (direction, is_backwards) in [(pair, false), (&backwards, true)] {
        let all = findings::list(direction, &Walk::new(direction, Reading::Whole, trials), Reading::Whole);
        for found in all.iter().filter(|it| it.wire.breaks()) {
            let (old, new) = if is_backwards { (found.reader, found.writer) } else { (found.writer, found.reader) };
            if [&enums::RENUMBERED, &enums::REUSED, &json::VALUE_RENAMED].contains(&found.check) {
                moves.enums.add(pair, old, new);
            }
            let gathered = new.message.zip(new.field).filter(|_| found.check == &oneofs::MERGED && !is_backwards);
            match gathered.and_then(|(message, field)| Some(message.members(message.oneof_of(field)?))) {
                Some(members) => members.for_each(|member| {
                    let field = old.message.and_then(|it| it.field(member.number));
                    moves.add(Site { field, ..old }, Site { field: Some(member), ..new });
                }),
                None => moves.add(old, new),
            }
        }
    }
    build(pair, &moves)
}

/// The field at a path, and its message.
fn site<'a>(side: Side<'a, Schema>, pair: &Pair<Schema>, path: &str) -> Option<Site<'a>> {
    let schema = side.schema;
    let (root, steps) = roots::holding(schema, pair.settings, path)?;
    let (name, parents) = steps.split_last()?;
    let message =
        parents.iter().try_fold(root, |message, name| schema.message_of(schema.held_by(message.named(name)?)))?;
    Some(Site { message: Some(message), field: message.named(name) })
}

/// For each field's text, the paths of the message that holds it. A shared type has several.
fn holder_paths(pair: &Pair<Schema>) -> FxHashMap<Span, Vec<String>> {
    let entries = outline::outline(pair.reader.schema, pair.settings);
    let mut paths: FxHashMap<Span, Vec<String>> = FxHashMap::default();
    for entry in entries.iter().filter(|it| it.is_field) {
        paths.entry(entry.span).or_default().extend(entry.parent.map(|at| entries[at].path.clone()));
    }
    paths
}

fn build<'a>(pair: &'a Pair<'a, Schema>, moves: &Moves) -> Option<MigrationDraft> {
    let (new, old, paths) = (pair.reader, pair.writer, holder_paths(pair));
    let (mut expands, mut contracts) = (Drafts::new(new), Drafts::new(new));
    let mut moved = Vec::new();
    for (&id, fields) in moves.fields.iter().filter(|(id, _)| !new.schema.is_built_in(&new.schema.messages[**id].head))
    {
        let (home, away) = (&new.schema.messages[id], fields.values().next()?.old_message);
        let (expand, contract) = (expands.at(home.head.span), contracts.at(home.head.span));
        let mut numbering = Numbering::across(pair, home, away);
        let mut restored: BTreeMap<i32, &Field> = BTreeMap::new();
        for Move { old: was, new: field, .. } in fields.values() {
            let name = if away.named(&field.name).is_some() { numbering.name(&field.name) } else { field.name.clone() };
            let number = if away.field(field.number).is_some() { numbering.number() } else { field.number };
            let declaration = moves.enums.retype(new.schema, field, expand.spell_as_added(field, &name, number));
            expand.replace(field.spans.whole, &declaration);
            contract.replace(field.spans.whole, &declaration);
            // A field that moves to another message is put back by that message's own moves, if at all.
            let Some(was) = was.filter(|it| away.field(it.number).is_some_and(|own| own.name == it.name)) else {
                continue;
            };
            let holders = paths.get(&field.spans.whole).into_iter().flatten();
            moved.extend(holders.map(|holder| (qualify(holder, &was.name), qualify(holder, &name))));
            if restored.insert(was.number, was).is_some() {
                continue;
            }
            let stays_in_oneof = field.oneof.is_some()
                && away.oneof_of(was).map(|it| &it.name) == home.oneof_of(field).map(|it| &it.name);
            let declaration = expand.bring_field(old, was, stays_in_oneof);
            // A registry rejects the removal of a message, so the old field's type stays.
            contract.bring_field(old, was, stays_in_oneof);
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
    let is_moved = |message: &Message, field: &Field| {
        moves.fields.get(&message.id).is_some_and(|fields| fields.contains_key(&field.number))
    };
    moves.enums.declare(pair, &mut expands, &mut contracts, is_moved);
    let (expand, contract) = (expands.finish()?, contracts.finish()?);
    (!moved.is_empty()).then(|| MigrationDraft::new(expand, contract, moved))
}
