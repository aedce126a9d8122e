//! IDL files and protocols declare many types, and a topic carries one. This chooses it.

use skew_json_text::{Kind, Node};
use skew_model::{
    Problem,
    text::{code, list},
};

use crate::{
    definitions::{Definition, Definitions, qualify, split},
    document::Document,
    tree::{array, items_of, string},
    types::PRIMITIVES,
};

/// The records that a user may choose, the main file's first.
pub fn choices(definitions: &Definitions) -> Vec<String> {
    let mut records: Vec<_> = definitions.all.iter().filter(|it| matches!(it.kind(), "record" | "error")).collect();
    records.sort_by_key(|record| record.node.span.file != 0);
    records.into_iter().map(|record| record.name.clone()).collect()
}

/// The type to follow, and a warning if that is a guess.
pub fn choose<'n>(
    main: &Document<'n>,
    definitions: &Definitions,
    wanted: Option<&str>,
) -> Result<(Node<'n>, Option<Problem>), Problem> {
    let by_name = |it: &Definition| string(it.name.clone(), it.node.get("name").map_or(it.node.span, |name| name.span));
    let wanted = wanted.map(str::trim).filter(|wanted| !wanted.is_empty());
    if let Some(chosen) = wanted.map(|wanted| find(definitions, wanted)).transpose()?.flatten() {
        return Ok((by_name(chosen), None));
    }
    let missing = wanted.map(|wanted| format!("There is no record {} here", code(wanted)));
    let instead = |what: &str| missing.as_ref().map(|it| Problem::warning(format!("{it}, so Skew checks {what}.")));
    if let Some(schema) = &main.main {
        let mut schema = schema.clone();
        qualify_names(&mut schema, definitions, main.namespace.as_ref().and_then(Node::as_str).unwrap_or_default());
        return Ok((schema, instead("the main schema")));
    }
    let outermost = outermost(definitions);
    let names = list(outermost.iter().map(|it| code(split(&it.name).1)));
    match (&outermost[..], &missing) {
        ([], _) => Err(Problem::error("This file declares no types, so there is nothing to compare.")),
        ([only], _) => Ok((by_name(only), instead(&names))),
        (_, Some(missing)) => Err(Problem::error(format!("{missing}. It has {names}."))),
        // Following just one of them would call any change to the others safe.
        ([first, ..], None) => {
            let union = array(outermost.iter().copied().map(by_name).collect(), by_name(first).span);
            let count = outermost.len();
            let message = format!(
                "This file has {count} top-level types, {names}. Skew checks their union. Pick one with `message`."
            );
            Ok((union, Some(Problem::warning(message))))
        }
    }
}

/// `schema array<Order>;` stands in no record, so nothing else would give `Order` the file's namespace.
fn qualify_names(node: &mut Node, definitions: &Definitions, namespace: &str) {
    match &mut node.kind {
        Kind::String(name) if !PRIMITIVES.contains(&&**name) => {
            if let Some(definition) = definitions.get(&qualify(name, namespace)) {
                *name = definition.name.clone().into();
            }
        }
        Kind::Array(branches) => branches.iter_mut().for_each(|it| qualify_names(it, definitions, namespace)),
        Kind::Object(members) => {
            let held = members.iter_mut().filter(|it| it.key == "items" || it.key == "values");
            held.for_each(|it| qualify_names(&mut it.value, definitions, namespace));
        }
        _ => {}
    }
}

/// By full name, then by short name, then by an alias, so that one choice follows a record through a rename.
fn find<'d, 'n>(definitions: &'d Definitions<'n>, wanted: &str) -> Result<Option<&'d Definition<'n>>, Problem> {
    if let Some(exact) = definitions.get(wanted) {
        return Ok(Some(exact));
    }
    let is_wanted = |name: &str| split(name).1 == split(wanted).1;
    let has_alias = |it: &&Definition| items_of(it.node, "aliases").iter().filter_map(Node::as_str).any(is_wanted);
    match definitions.all.iter().filter(|it| is_wanted(&it.name)).collect::<Vec<_>>()[..] {
        [] => Ok(definitions.all.iter().find(has_alias)),
        [only] => Ok(Some(only)),
        ref several => {
            let names = list(several.iter().map(|it| code(&it.name)));
            Err(Problem::error(format!(
                "The name {} matches {names}. Choose the message by its full name.",
                code(wanted)
            )))
        }
    }
}

/// The fewest records of the main file that between them hold all of its records. With no records there, the same
/// of the imports, and failing that, of the other types.
fn outermost<'d, 'n>(definitions: &'d Definitions<'n>) -> Vec<&'d Definition<'n>> {
    let all = &definitions.all;
    let rank = |it: &Definition| (it.kind() != "record", it.node.span.file != 0);
    let best = all.iter().map(rank).min();
    let candidates = || (0..all.len()).filter(|&position| Some(rank(&all[position])) == best);
    let uses: Vec<Vec<usize>> = all.iter().map(|definition| definitions.used_by(definition)).collect();
    // Takes each candidate that no earlier one holds.
    let sweep = |order: Vec<usize>| {
        let mut held = vec![false; all.len()];
        let takes = |&start: &usize| {
            let (is_new, mut pending) = (!held[start], vec![start]);
            while let Some(position) = pending.pop() {
                if !std::mem::replace(&mut held[position], true) {
                    pending.extend(&uses[position]);
                }
            }
            is_new
        };
        order.into_iter().filter(takes).collect::<Vec<_>>()
    };
    let backwards = sweep(candidates().collect()).into_iter().rev().collect();
    sweep(backwards).into_iter().rev().map(|position| &all[position]).collect()
}
