//! Confluent Schema Registry's comparison, quirks included. Only the differences that it rejects are kept.

mod content;
mod parts;

use std::rc::Rc;

use parts::{Branches, Part, View};
use rustc_hash::FxHashMap;
use skew_model::{Policy, Source};

use super::{
    Entry, Judge, Notes, Rules, Ruling, Stop,
    behaviours::Compared,
    matching::{counterparts, pairs_off},
    snake_case,
};
use crate::{
    base::{decimal::Decimal, types::Types},
    schema::{Keyword, Node, ROOT, parse::Loaded},
};

struct Confluent<'a> {
    writer: &'a Loaded,
    reader: &'a Loaded,
    /// The writer's and the reader's.
    sources: [&'a Source; 2],
    policy: Policy,
    /// A long union meets each branch of the other side, and is not listed anew for each.
    branches: FxHashMap<Sided, Rc<Branches>>,
}

/// A view, and whether it is of the writer's schema: under `not` the two change places.
type Sided = (bool, View);

pub fn compare([(writer, written), (reader, read)]: Compared, policy: Policy) -> Ruling {
    let rules = Confluent { writer, reader, sources: [written, read], policy, branches: FxHashMap::default() };
    let root = ((true, writer.view(ROOT)), (false, reader.view(ROOT)));
    Judge::rule(rules, root, writer.prints.len() + reader.prints.len())
}

impl<'a> Confluent<'a> {
    fn side(&self, sided: Sided) -> &'a Loaded {
        if sided.0 { self.writer } else { self.reader }
    }

    fn node(&self, sided: Sided) -> &'a Node {
        &self.side(sided).graph[sided.1.id]
    }

    /// Another node of the same side.
    fn at(&self, sided: Sided, id: usize) -> Sided {
        (sided.0, self.side(sided).view(id))
    }

    fn branches(&mut self, sided: Sided) -> Rc<Branches> {
        let side = self.side(sided);
        self.branches.entry(sided).or_insert_with(|| side.branches(sided.1).into()).clone()
    }

    fn holds_bytes(&self, sided: Sided) -> bool {
        let source = self.sources[usize::from(!sided.0)];
        self.node(sided).keyword("connect.type").is_some_and(|it| source.slice(it.value) == "\"bytes\"")
    }
}

impl Rules for Confluent<'_> {
    type View = Sided;

    fn compare(judge: &mut Judge<Self>, writer: Sided, reader: Sided) -> Result<Vec<Entry<Sided>>, Stop> {
        let rules = &judge.rules;
        let [writer, reader] = [writer, reader].map(|it| (it.0, rules.side(it).followed(it.1)));
        let mut notes = Notes::new(writer.1.id, reader.1.id);
        if rules.side(writer).print(writer.1) != rules.side(reader).print(reader.1) {
            judge.nodes(&mut notes, writer, reader)?;
        }
        Ok(notes.entries)
    }
}

impl Judge<Confluent<'_>> {
    fn nodes(&mut self, notes: &mut Notes<Sided>, writer: Sided, reader: Sided) -> Result<(), Stop> {
        let (written, read) = (self.rules.node(writer), self.rules.node(reader));
        match (writer.1.part, reader.1.part) {
            (old, new) if old.combinator().is_some() && new.combinator().is_some() => {
                self.combined(notes, writer, reader)?
            }
            _ if self.one_branch_passes(writer, reader)? => {}
            (Part::Typed(old), Part::Typed(new)) if old.meets(new) => self.typed(notes, writer, reader, (old, new))?,
            (Part::Enum, Part::Enum) => {
                let sets = written.values.as_ref().zip(read.values.as_ref());
                if let Some((old, new)) = sets.filter(|(old, new)| old.missing_from(new).next().is_some()) {
                    notes.refuse(
                        if new.missing_from(old).next().is_none() {
                            "ENUM_ARRAY_NARROWED"
                        } else {
                            "ENUM_ARRAY_CHANGED"
                        },
                        "enum",
                    );
                }
            }
            (Part::Const, Part::Const) if written.constant != read.constant => {
                notes.refuse("ENUM_ARRAY_CHANGED", "const")
            }
            (Part::Not, Part::Not) => {
                if let Some((old, new)) = written.slot("not").zip(read.slot("not"))
                    && !self.passes(self.rules.at(reader, new), self.rules.at(writer, old))?
                {
                    notes.refuse("NOT_TYPE_EXTENDED", "not");
                }
            }
            (Part::Reference, Part::Reference) => _ = self.descend(notes, None, writer, reader)?,
            (Part::Metaschema, Part::Metaschema) if metaschema(written) != metaschema(read) => {
                notes.refuse("TYPE_CHANGED", "$ref")
            }
            (old, new) if old == new => {}
            (Part::Literal(false), _) | (_, Part::Empty | Part::Literal(true)) => {}
            _ if self.rules.holds_bytes(writer) && self.rules.holds_bytes(reader) => {}
            _ => notes.refuse("TYPE_CHANGED", "type"),
        }
        Ok(())
    }

    /// Where only one side is combined.
    fn one_branch_passes(&mut self, writer: Sided, reader: Sided) -> Result<bool, Stop> {
        if writer.1.part.combinator().or(reader.1.part.combinator()).is_none() {
            return Ok(false);
        }
        let [old, new] = [writer, reader].map(|it| self.rules.branches(it));
        let offers_a_choice = new.all.len() == 1 || reader.1.part.combinator() != Some("allOf");
        let promises_each = old.all.len() == 1 || writer.1.part.combinator() == Some("allOf");
        let choices = new.all.iter().take_while(|_| offers_a_choice).map(|&branch| (writer, (reader.0, branch)));
        let promises = old.all.iter().take_while(|_| promises_each).map(|&branch| ((writer.0, branch), reader));
        for (writer, reader) in choices.chain(promises) {
            if self.passes(writer, reader)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn combined(&mut self, notes: &mut Notes<Sided>, writer: Sided, reader: Sided) -> Result<(), Stop> {
        let [was, is] = [writer, reader].map(|it| it.1.part.combinator().unwrap_or_default());
        let keyword = match reader.1.part {
            Part::Combinator(word) => word,
            Part::Implicit if self.rules.node(reader).has("enum") => "enum",
            _ => "type",
        };
        let [old, new] = [writer, reader].map(|it| self.rules.branches(it));
        let extends = is == "anyOf"
            || (old.all.len() == 1 && (new.all.len() == 1 || is == "oneOf"))
            || (was == "allOf" && new.all.len() == 1);
        if was != is && !extends {
            notes.refuse("COMBINED_TYPE_CHANGED", keyword);
            return Ok(());
        }
        let (old_prints, new_prints) = (&old.prints, &new.prints);
        let (old, new) = (&old.distinct, &new.distinct);
        if new.len() > old.len() && is == "allOf" {
            notes.refuse("PRODUCT_TYPE_EXTENDED", keyword);
        } else if new.len() < old.len() && was != "allOf" {
            notes.refuse("SUM_TYPE_NARROWED", keyword);
        }
        let mut fits = |from: usize, to: usize| self.passes((writer.0, old[from]), (reader.0, new[to]));
        let paired = match old.len() <= new.len() {
            true => pairs_off(old_prints, new_prints, fits)?,
            false => pairs_off(new_prints, old_prints, |to, from| fits(from, to))?,
        };
        if !paired {
            let edited = counterparts(old_prints, new_prints).into_iter().map(|(from, to)| (old[from], new[to]));
            let alike = edited.filter(|(old, new)| old.part == new.part).map(|it| ((writer.0, it.0), (reader.0, it.1)));
            self.refuse_branches(notes, ("COMBINED_TYPE_SUBSCHEMAS_CHANGED", keyword), alike)?;
        }
        Ok(())
    }

    fn typed(
        &mut self,
        notes: &mut Notes<Sided>,
        writer: Sided,
        reader: Sided,
        (old, new): (Types, Types),
    ) -> Result<(), Stop> {
        let (written, read) = (self.rules.node(writer), self.rules.node(reader));
        match new {
            Types::OBJECT => self.objects(notes, writer, reader)?,
            Types::ARRAY => self.arrays(notes, writer, reader)?,
            Types::STRING => match (&written.pattern, &read.pattern) {
                (None, Some(_)) => notes.refuse("PATTERN_ADDED", "pattern"),
                (Some(old), Some(new)) if old.source != new.source => notes.refuse("PATTERN_CHANGED", "pattern"),
                _ => {}
            },
            Types::INTEGER if old == Types::NUMBER => notes.refuse("TYPE_NARROWED", "type"),
            _ => {}
        }
        bounds(notes, written, read, new);
        Ok(())
    }
}

fn metaschema(node: &Node) -> Option<&str> {
    node.metaschema.as_ref().map(|it| it.address.as_str())
}

fn bounds(notes: &mut Notes<Sided>, written: &Node, read: &Node, family: Types) {
    let least_contained = |node: &Node| (node.draft.is_modern() && node.has("contains")).then_some(Decimal::ONE);
    let limit = |node: &Node, word| node.number(word).or(least_contained(node).filter(|_| word == "minContains"));
    let implied = Keyword::named("minContains").filter(|it| !read.has(it.word));
    for keyword in read.numbers.iter().map(|it| it.0).chain(implied).filter(|it| it.family.meets(family)) {
        let Some(new) = limit(read, keyword.word) else { continue };
        let change = match (keyword.word, limit(written, keyword.word)) {
            (_, None) => "ADDED",
            ("multipleOf", Some(old)) if old.is_multiple_of(new) => continue,
            ("multipleOf", Some(old)) if new.is_multiple_of(old) => "EXPANDED",
            ("multipleOf", _) => "CHANGED",
            // Confluent tests the old exclusive bound against the new `maximum`, apparently by mistake.
            ("exclusiveMaximum", Some(old)) if read.number("maximum").is_some_and(|maximum| old <= maximum) => continue,
            (_, Some(old)) if keyword.is_upper_bound() && new < old => "DECREASED",
            (_, Some(old)) if !keyword.is_upper_bound() && new > old => "INCREASED",
            _ => continue,
        };
        notes.refuse(format!("{}_{change}", snake_case(keyword.word).to_uppercase()), keyword.word);
    }
}
