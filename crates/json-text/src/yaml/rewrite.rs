//! Edits a YAML text until it says something else, leaving its comments and layout as they were.

use std::{collections::HashMap, ops::Range};

use super::{parse, write};
use crate::{
    Kind, Member, Node,
    edit::{self, Edit},
};

/// `None` if the edits would not give `wanted`. An edit under an anchor also reaches its aliases, as its author meant.
pub fn rewrite(text: &str, wanted: &Node) -> Option<String> {
    let old = parse(text, 0).ok()?;
    let mut rewriter = Rewriter { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" }, edits: Vec::new() };
    rewriter.change(&old, wanted)?;
    let rewritten = edit::apply(text, rewriter.edits);
    let is_right = parse(&rewritten, 0).is_ok_and(|new| is_same(&new, wanted) || has_copies(text, &old));
    is_right.then_some(rewritten)
}

fn is_same(one: &Node, other: &Node) -> bool {
    one.to_value() == other.to_value()
}

fn is_alias(text: &str, node: &Node) -> bool {
    text[node.span.range()].starts_with('*')
}

/// Whether `<<` brought the member in from an anchor.
fn is_merged(member: &Member, object: &Node) -> bool {
    member.span.start < object.span.start
}

fn has_copies(text: &str, node: &Node) -> bool {
    is_alias(text, node)
        || node.as_array().into_iter().flatten().any(|item| has_copies(text, item))
        || node.as_object().into_iter().flatten().any(|it| is_merged(it, node) || has_copies(text, &it.value))
}

struct Rewriter<'a> {
    text: &'a str,
    newline: &'static str,
    edits: Vec<Edit>,
}

impl Rewriter<'_> {
    /// `None`, with no edits made, if the entry that holds `old` has to be written anew.
    fn change(&mut self, old: &Node, new: &Node) -> Option<()> {
        match (&old.kind, &new.kind) {
            _ if is_same(old, new) => {}
            _ if is_alias(self.text, old) => return None,
            _ if self.text[old.span.range()].starts_with(['[', '{']) && old.as_str().is_none() => self.flow(old, new),
            (Kind::Object(members), Kind::Object(wanted)) if !wanted.is_empty() => self.mapping(old, members, wanted),
            (Kind::Array(items), Kind::Array(wanted)) if !wanted.is_empty() => self.sequence(items, wanted)?,
            _ => return None,
        }
        Some(())
    }

    fn flow(&mut self, old: &Node, new: &Node) {
        let has_same_keys =
            |old: &[Member], new: &[Member]| old.iter().map(|it| &it.key).eq(new.iter().map(|it| &it.key));
        match (&old.kind, &new.kind) {
            _ if is_same(old, new) => {}
            (Kind::Object(members), Kind::Object(wanted)) if has_same_keys(members, wanted) => {
                members.iter().zip(wanted).for_each(|(old, new)| self.flow(&old.value, &new.value));
            }
            (Kind::Array(items), Kind::Array(wanted)) if items.len() == wanted.len() => {
                items.iter().zip(wanted).for_each(|(old, new)| self.flow(old, new));
            }
            _ => self.edits.push(edit::replace(old.span, write::flow(new))),
        }
    }

    fn mapping(&mut self, object: &Node, members: &[Member], wanted: &[Member]) {
        let mut unplaced: HashMap<&str, &Member> = wanted.iter().map(|it| (&*it.key, it)).collect();
        let successors: Vec<_> = members.iter().map(|it| unplaced.remove(&*it.key)).collect();
        let mut overrides = Vec::new();
        for (position, (old, successor)) in members.iter().zip(successors).enumerate() {
            let renamed = || unplaced.remove(&*wanted.get(position)?.key);
            match successor.or_else(renamed) {
                Some(new) if is_merged(old, object) => {
                    overrides.extend(Some(new).filter(|new| new.key != old.key || !is_same(&old.value, &new.value)));
                }
                Some(new) => self.member(old, new),
                None => self.remove(old.span.range()),
            }
        }
        let added = overrides.into_iter().chain(wanted.iter().filter(|it| unplaced.contains_key(&*it.key)));
        added.for_each(|new| self.append(object.span.range(), &write::member(&new.key, &new.value)));
    }

    fn member(&mut self, old: &Member, new: &Member) {
        let (start, key) = (old.span.start as usize, write::text(&old.key));
        let keeps_key = old.key == new.key;
        if !(keeps_key || self.text[start..].starts_with(&key)) || self.change(&old.value, &new.value).is_none() {
            self.put(old.span.range(), start, &write::member(&new.key, &new.value));
        } else if !keeps_key {
            self.put(start..start + key.len(), start, &write::text(&new.key));
        }
    }

    /// Items may change in place, go, or come at the end.
    fn sequence(&mut self, items: &[Node], wanted: &[Node]) -> Option<()> {
        let with_dash = |item: &Node| Some(self.text[..item.span.start as usize].rfind('-')?..item.span.end as usize);
        let entries: Vec<Range<usize>> = items.iter().map(with_dash).collect::<Option<_>>()?;
        let whole = entries.first()?.start..entries.last()?.end;
        let (mut rest, mut surplus) = (wanted, items.len().saturating_sub(wanted.len()));
        for (old, entry) in items.iter().zip(entries) {
            match rest.split_first().filter(|(new, _)| surplus == 0 || is_same(old, new)) {
                Some((new, later)) => {
                    if self.change(old, new).is_none() {
                        self.put(entry.clone(), entry.start, &write::item(new));
                    }
                    rest = later;
                }
                None => {
                    self.remove(entry);
                    surplus -= 1;
                }
            }
        }
        rest.iter().for_each(|new| self.append(whole.clone(), &write::item(new)));
        Some(())
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    /// Lines after the first start in the column of `aligned_with`.
    fn put(&mut self, range: Range<usize>, aligned_with: usize, yaml: &str) {
        let margin = " ".repeat(aligned_with - self.line_start(aligned_with));
        self.edits.push(Edit { range, text: yaml.replace('\n', &format!("{}{margin}", self.newline)) });
    }

    fn append(&mut self, container: Range<usize>, entry: &str) {
        let end = self.line_end(container.end);
        self.put(end..end, container.start, &format!("\n{entry}"));
    }

    fn remove(&mut self, entry: Range<usize>) {
        let (start, end) = (self.line_start(entry.start), self.line_end(entry.end));
        let before =
            self.text[..start].strip_suffix(self.newline).filter(|_| self.text[start..entry.start].trim().is_empty());
        // The first entry after a dash, or in the text, leaves its place to the next.
        let range =
            before.map_or(entry.start..self.text.len() - self.text[end..].trim_start().len(), |it| it.len()..end);
        self.edits.push(Edit { range, text: String::new() });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const TEXT: &str = "\
# orders
type: object
required:
- id # first
- qty
properties:
  id: {type: string} # short
  qty:
    type: integer   # how many
    description: |
      Whole units.

anyOf:
  - title: a
    minimum: 1
";

    fn edited(text: &str, change: impl Fn(&mut Value)) -> Option<String> {
        let mut value = parse(text, 0).unwrap().to_value();
        change(&mut value);
        rewrite(text, &crate::parse(&value.to_string(), 0).unwrap().root)
    }

    #[test]
    fn only_the_lines_that_change_are_touched() {
        type Change = fn(&mut Value);
        let changes: [(Change, &str, &str); 8] = [
            (
                |it| it["properties"]["qty"]["type"] = json!(["integer", "null"]),
                "integer   #",
                "[integer, \"null\"]   #",
            ),
            (|it| it["properties"]["id"]["maxLength"] = 8.into(), "{type: string}", "{type: string, maxLength: 8}"),
            (
                |it| it["properties"]["no"] = json!({"enum": ["a b"]}),
                "units.\n",
                "units.\n  \"no\":\n    enum: [\"a b\"]\n",
            ),
            (|it| it["required"] = json!(["qty"]), "- id # first\n", ""),
            (|it| it["required"] = json!(["id", "qty", "at"]), "- qty\n", "- qty\n- at\n"),
            (|it| _ = it.as_object_mut().unwrap().shift_remove("required"), "required:\n- id # first\n- qty\n", ""),
            (
                |it| it["anyOf"] = json!([{"minimum": 1}, {"a": 1, "b": 2}]),
                "title: a\n    minimum: 1",
                "minimum: 1\n  - a: 1\n    b: 2",
            ),
            (|it| *it = it.to_string().replace("\"qty\":", "\"count\":").parse().unwrap(), "  qty:", "  count:"),
        ];
        for (change, before, after) in changes {
            let expected = TEXT.replace(before, after);
            assert_eq!(edited(TEXT, change).as_ref(), Some(&expected));
            assert_eq!(edited(&TEXT.replace('\n', "\r\n"), change), Some(expected.replace('\n', "\r\n")));
        }
    }

    #[test]
    fn an_edit_under_an_alias_stays_there_and_one_under_its_anchor_is_shared() {
        let text = "a: &a\n  x: 1\nb: *a\nc:\n  <<: *a\n";
        let at = |key: &str| edited(text, |it| it[key]["x"] = 2.into()).unwrap();
        assert_eq!(at("a"), text.replace('1', "2"));
        assert_eq!(at("b"), text.replace("b: *a", "b:\n  x: 2"));
        assert_eq!(at("c"), format!("{text}  x: 2\n"));
    }

    #[test]
    fn damaged_text_never_panics_and_most_of_what_parses_can_be_edited() {
        let scraps = [
            "", "\n", " ", "- ", ": ", "? ", "&a ", "*a", "!t ", "[", "}", "|", "'", "\"", "é", "#", "---\n", "\t",
            "\r",
        ];
        let (mut random, mut rewritten, mut parsed) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..3_000 {
            let mut text = TEXT.to_owned();
            for _ in 0..random.usize(1..4) {
                let from = text.floor_char_boundary(random.usize(..text.len()));
                text.replace_range(
                    from..text.ceil_char_boundary(from + random.usize(0..9)),
                    random.choice(scraps).unwrap(),
                );
            }
            if parse(&text, 0).is_ok_and(|root| root.as_object().is_some()) {
                let wanted = parse(TEXT, 0).unwrap().to_value();
                parsed += 1;
                rewritten += usize::from(edited(&text, |it| it.clone_from(&wanted)).is_some());
            }
        }
        assert!(parsed > 500 && rewritten * 10 > parsed * 8, "{rewritten} of {parsed}");
    }
}
