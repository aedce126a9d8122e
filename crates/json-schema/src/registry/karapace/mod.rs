//! Karapace's comparison, quirks included. It reads every schema as draft 7, and takes each for one kind only.

mod content;

use skew_model::Policy;

use super::{
    Entry, Judge, Notes, Rules, Ruling, Stop,
    behaviours::Compared,
    matching::{Prints, counterparts, pairs_off},
    snake_case,
};
use crate::{
    base::{
        graph::{self, Id, print},
        types::Types,
    },
    schema::{Node, ROOT, parse::Loaded},
};

pub fn obstacle(loaded: &Loaded) -> Option<&'static str> {
    let edges: Vec<Vec<Id>> = loaded.graph.nodes.iter().map(Node::children).collect();
    if loaded.refers_to_other_files {
        Some(
            "Karapace ignores a JSON Schema's references and tries to download the `$ref`, so Skew can't tell its answer.",
        )
    } else if graph::components(&edges).iter().any(|component| graph::is_cycle(component, &edges)) {
        Some("Karapace raises an error on any recursive `$ref`.")
    } else if loaded.graph.nodes.iter().flat_map(Node::references).any(|id| loaded.graph[id].literal.is_some()) {
        Some("Karapace raises an error on a `$ref` to `true` or `false`.")
    } else {
        None
    }
}

pub fn compare([(writer, _), (reader, _)]: Compared, _: Policy) -> Ruling {
    let rules = Karapace { writer, reader };
    let size = rules.writer.prints.len() + rules.reader.prints.len();
    Judge::rule(rules, (View::of(ROOT), View::of(ROOT)), size)
}

struct Karapace<'a> {
    writer: &'a Loaded,
    reader: &'a Loaded,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    /// With one type of its list in place of the list.
    Node(Id, Option<Types>),
    True,
}

impl View {
    fn of(id: Id) -> View {
        View::Node(id, None)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Literal,
    /// `allOf`, `anyOf`, `oneOf` or `not`.
    Wrapper(&'static str),
    Typed(Types),
    Enum,
}

struct Seen<'a> {
    view: View,
    id: Id,
    node: &'a Node,
    kind: Kind,
    branches: Vec<View>,
}

impl<'a> Seen<'a> {
    /// `anything` stands in for `true`.
    fn new(side: &'a Loaded, view: View, anything: &'a Node) -> Seen<'a> {
        let View::Node(id, only) = view else {
            return Seen { view, id: ROOT, node: anything, kind: Kind::Literal, branches: Vec::new() };
        };
        let id = followed(side, id);
        let node = &side.graph[id];
        let listed = ["allOf", "anyOf", "oneOf"].into_iter().find_map(|word| Some((word, node.list(word)?.to_vec())));
        let (kind, branches) = match listed.or(node.slot("not").map(|inner| ("not", vec![inner]))) {
            _ if node.literal.is_some() => (Kind::Literal, Vec::new()),
            _ if node.lists_types && only.is_none() => {
                (Kind::Wrapper("anyOf"), node.types.iter().map(|&it| View::Node(id, Some(it))).collect())
            }
            Some((word, branches)) => (Kind::Wrapper(word), branches.into_iter().map(View::of).collect()),
            None if node.types.is_empty() && node.has("enum") => (Kind::Enum, Vec::new()),
            None => (Kind::Typed(only.or(node.types.first().copied()).unwrap_or(Types::OBJECT)), Vec::new()),
        };
        Seen { view, id, node, kind, branches }
    }

    fn combinator(&self) -> Option<&'static str> {
        if let Kind::Wrapper(word) = self.kind { Some(word).filter(|&word| word != "not") } else { None }
    }

    fn is_object(&self) -> bool {
        self.kind == Kind::Typed(Types::OBJECT) || self.node.literal == Some(true)
    }
}

/// References are replaced by their targets beforehand.
fn followed(side: &Loaded, id: Id) -> Id {
    std::iter::successors(Some(id), |&id| side.graph[id].slot("$ref")).last().unwrap_or(id)
}

fn raises(when: &str) -> Stop {
    Stop::NoAnswer(format!("Karapace raises an error {when}."))
}

impl Rules for Karapace<'_> {
    type View = View;

    fn compare(judge: &mut Judge<Self>, writer: View, reader: View) -> Result<Vec<Entry<View>>, Stop> {
        let anything = Box::new(Node { literal: Some(true), ..Node::default() });
        let (old, new) =
            (Seen::new(judge.rules.writer, writer, &anything), Seen::new(judge.rules.reader, reader, &anything));
        let mut notes = Notes::new(old.id, new.id);
        match (old.kind, new.kind) {
            _ if old.combinator().or(new.combinator()).is_some() => judge.combined(&mut notes, &old, &new)?,
            _ if old.is_object() && new.is_object() => judge.objects(&mut notes, old.node, new.node)?,
            (Kind::Typed(was), Kind::Typed(is)) if was.meets(is) => {
                judge.typed(&mut notes, old.node, new.node, (was, is))?
            }
            (was, is) if was != is => notes.refuse("type_changed", "type"),
            // The wrong way round: a `not` that excludes more passes.
            (Kind::Wrapper(_), _) => _ = judge.descend(&mut notes, None, old.branches[0], new.branches[0])?,
            (Kind::Enum, _) => values(&mut notes, old.node, new.node)?,
            _ => {}
        }
        Ok(notes.entries)
    }
}

fn values(notes: &mut Notes<View>, written: &Node, read: &Node) -> Result<(), Stop> {
    let Some((old, new)) = written.values.as_ref().zip(read.values.as_ref()) else { return Ok(()) };
    if old.values().iter().chain(new.values()).any(|value| Types::of(value).is_container()) {
        return Err(raises("on an `enum` that holds an object or an array"));
    }
    if old.missing_from(new).any(|value| !value.is_string()) {
        return Err(raises("when an `enum` loses a value that is not a string"));
    }
    old.missing_from(new).take(1).for_each(|_| notes.refuse("enum_array_narrowed", "enum"));
    Ok(())
}

/// Up to so many pairs of branches are all compared, as Karapace does, since any of them may make it raise an error.
const ALL_PAIRS: usize = 400;

impl Judge<Karapace<'_>> {
    fn combined(&mut self, notes: &mut Notes<View>, old: &Seen, new: &Seen) -> Result<(), Stop> {
        let keyword = new.combinator().filter(|word| new.node.has(word)).unwrap_or("type");
        let attempts: Vec<(View, View)> = match (old.combinator(), new.combinator()) {
            (None, Some(word)) if word != "allOf" || new.branches.len() == 1 => {
                new.branches.iter().map(|&it| (old.view, it)).collect()
            }
            (Some(_), None) if old.branches.len() == 1 => vec![(old.branches[0], new.view)],
            _ if old.branches.is_empty() || new.branches.is_empty() => Vec::new(),
            _ => return self.branches(notes, keyword, old, new),
        };
        for (writer, reader) in attempts {
            if self.passes(writer, reader)? {
                return Ok(());
            }
        }
        notes.refuse("type_changed", keyword);
        Ok(())
    }

    fn branches(&mut self, notes: &mut Notes<View>, keyword: &'static str, old: &Seen, new: &Seen) -> Result<(), Stop> {
        let (written, read, is_product) = (&old.branches, &new.branches, new.kind == Kind::Wrapper("allOf"));
        let differences = [
            (new.kind != old.kind && new.kind != Kind::Wrapper("anyOf"), "combined_type_changed"),
            (is_product && written.len() < read.len(), "product_type_extended"),
            (!is_product && written.len() > read.len(), "sum_type_narrowed"),
        ];
        if let Some((_, code)) = differences.into_iter().find(|it| it.0) {
            notes.refuse(code, keyword);
            return Ok(());
        }
        if written.len().saturating_mul(read.len()) <= ALL_PAIRS {
            read.iter().try_for_each(|&to| written.iter().try_for_each(|&from| self.passes(from, to).map(drop)))?;
        }
        let prints = |side: &Loaded, views: &[View]| -> Prints {
            views
                .iter()
                .map(|view| if let View::Node(id, only) = view { side.prints[*id] ^ print(only) } else { 0 })
                .collect()
        };
        let (old_prints, new_prints) = (prints(self.rules.writer, written), prints(self.rules.reader, read));
        let paired = match is_product {
            true => pairs_off(&new_prints, &old_prints, |to, from| self.passes(written[from], read[to]))?,
            false => pairs_off(&old_prints, &new_prints, |from, to| self.passes(written[from], read[to]))?,
        };
        if !paired {
            let edited = counterparts(&old_prints, &new_prints).into_iter().map(|(from, to)| (written[from], read[to]));
            self.refuse_branches(notes, ("combined_type_subschemas_changed", keyword), edited)?;
        }
        Ok(())
    }

    fn typed(
        &mut self,
        notes: &mut Notes<View>,
        written: &Node,
        read: &Node,
        (was, is): (Types, Types),
    ) -> Result<(), Stop> {
        match (is, &written.pattern, &read.pattern) {
            (Types::ARRAY, ..) => return self.arrays(notes, written, read),
            (Types::STRING, None, Some(_)) => notes.refuse("pattern_added", "pattern"),
            (Types::STRING, Some(old), Some(new)) if old.source != new.source => {
                notes.refuse("pattern_changed", "pattern")
            }
            (Types::INTEGER, ..) if was == Types::NUMBER => notes.refuse("type_narrowed", "type"),
            _ => {}
        }
        bounds(notes, written, read, is);
        Ok(())
    }
}

/// `multipleOf` is never compared.
fn bounds(notes: &mut Notes<View>, written: &Node, read: &Node, family: Types) {
    for &(keyword, new) in read.numbers.iter().filter(|it| it.0.is_bound() && it.0.family.meets(family)) {
        let change = match written.number(keyword.word) {
            None => "added",
            Some(old) if keyword.is_upper_bound() && new < old => "decreased",
            Some(old) if !keyword.is_upper_bound() && new > old => "increased",
            Some(_) => continue,
        };
        let name = snake_case(keyword.word);
        let name = name.strip_prefix("exclusive_").map_or(name.clone(), |bound| format!("{bound}_exclusive"));
        notes.refuse(format!("{name}_{change}"), keyword.word);
    }
}
