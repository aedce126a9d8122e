//! Makes up a small message that reaches one place, and avoids trouble elsewhere as far as the writer allows.

use skew_model::Wire;

use super::{Datum, MOST_DEPTH, MOST_VALUES, plausible, render};
use crate::{
    issue::Step,
    rules,
    schema::{Field, Kind, Ty, defaults::Defaults},
    wire::Resolver,
};

/// Where a message must go, and what it holds there.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub route: &'a [Step],
    pub end: End<'a>,
}

#[derive(Clone, Copy)]
pub enum End<'a> {
    /// A value that shows what the reader does to it.
    Revealing,
    /// A real value, and not the default of either of these fields.
    Unlike(Option<Defaulted<'a>>, Option<Defaulted<'a>>),
}

/// A field, with its record.
pub type Defaulted<'a> = (Ty<'a>, &'a Field);

pub struct Sampler<'a> {
    resolver: &'a Resolver<'a>,
    /// How many more values may go on what could be left empty.
    spare: usize,
    values: usize,
}

/// A place to fill: the writer's type, what reads it if anything does, and the name of the field that it lies in.
#[derive(Clone, Copy)]
struct Slot<'a> {
    writer: Ty<'a>,
    reader: Option<Ty<'a>>,
    name: &'a str,
    depth: usize,
    /// It must hold something: no null, and no empty array or map.
    full: bool,
    /// It must hold the second of two different values.
    other: bool,
}

impl<'a> Sampler<'a> {
    /// `None` if the smallest such message is beyond the limits.
    pub fn message(resolver: &'a Resolver<'a>, aim: Option<Aim>, spare: usize) -> Option<Datum> {
        let (writer, reader) = (resolver.writer.root(), Some(resolver.reader.root()));
        let slot = Slot { writer, reader, name: "", depth: 0, full: aim.is_none(), other: false };
        Sampler { resolver, spare, values: 0 }.fill(slot, aim)
    }

    fn fill(&mut self, mut slot: Slot<'a>, aim: Option<Aim>) -> Option<Datum> {
        if slot.depth > MOST_DEPTH || self.values + slot.writer.facts().smallest? as usize > MOST_VALUES {
            return None;
        }
        slot.reader = self.chosen_reader(slot);
        let next = aim.and_then(|aim| {
            let at = aim.route.iter().position(|&step| step != Step::Choice)?;
            Some((aim.route[at], Aim { route: &aim.route[at + 1..], ..aim }))
        });
        match (aim.map(|aim| aim.end), next) {
            (Some(End::Unlike(first, second)), None) => return self.unlike(slot, [first, second]),
            (Some(End::Revealing), None) => {
                if let Some(revealing) =
                    slot.reader.and_then(|reader| plausible::revealing(self.resolver.library, reader, slot.writer))
                {
                    return Some(revealing);
                }
            }
            _ => {}
        }
        self.values += if let Kind::Fixed(size) = slot.writer.kind { 1 + size / 16 } else { 1 };
        match slot.writer.kind {
            Kind::Record(_) => self.record(slot, next),
            Kind::Union(_) => self.branch(slot, next),
            Kind::Array(_) | Kind::Map(_) => self.collection(slot, next),
            _ => Some(scalar(slot)),
        }
    }

    fn unlike(&mut self, slot: Slot<'a>, fields: [Option<Defaulted>; 2]) -> Option<Datum> {
        let shown = |(record, field): Defaulted| {
            let datum = Defaults::new(&record.graph.types).value(field).ok()?;
            Some(render::json(record.at(field.ty), &datum))
        };
        let first = self.fill(Slot { full: true, ..slot }, None)?;
        let second = self.fill(Slot { full: true, other: true, ..slot }, None)?;
        // The first field's default matters more, and a boolean cannot avoid both.
        let clashes = |datum: &Datum| fields.map(|it| it.and_then(shown) == Some(render::json(slot.writer, datum)));
        Some(if clashes(&second) < clashes(&first) { second } else { first })
    }

    fn record(&mut self, slot: Slot<'a>, next: Option<(Step, Aim)>) -> Option<Datum> {
        let mut values = Vec::with_capacity(slot.writer.fields().len());
        for (source, field) in slot.writer.fields().iter().enumerate() {
            let reader = slot
                .reader
                .and_then(|reader| Some(reader.field_type(self.resolver.field_for(reader, slot.writer, source)?)));
            let aim = next.filter(|(step, _)| matches!(*step, Step::Field { writer, .. } if writer == source));
            let writer = slot.writer.at(field.ty);
            let inner = Slot { writer, reader, name: &field.declared, depth: slot.depth + 1, full: false, ..slot };
            values.push(self.fill(inner, aim.map(|(_, aim)| aim))?);
        }
        Some(Datum::Record(values))
    }

    fn branch(&mut self, slot: Slot<'a>, next: Option<(Step, Aim)>) -> Option<Datum> {
        let readers = slot.reader.map(|reader| self.resolver.branch_readers(reader, slot.writer));
        let option = |at| Slot { writer: slot.writer.branch(at), reader: readers.as_ref().map(|of| of(at)), ..slot };
        let position = match next {
            Some((Step::Branch(position), _)) => position,
            _ => {
                let smallest = slot.writer.facts().smallest?;
                let rank = |&at: &usize| {
                    let size = option(at).writer.facts().smallest.unwrap_or(u32::MAX);
                    let is_wanted = slot.full || self.can_spare(slot, size);
                    // Beyond the first levels only the smallest branch will do, so that recursion ends.
                    let is_deep = !slot.full && slot.depth > if option(at).writer.facts().recursive { 3 } else { 12 };
                    let is_too_large = size >= smallest && (is_deep || size as usize > MOST_VALUES / 8);
                    let is_null = matches!(option(at).writer.kind, Kind::Null);
                    (is_too_large, slot.full && is_null, self.harm(option(at)), is_null || !is_wanted, size)
                };
                (0..slot.writer.branch_ids().len()).min_by_key(rank)?
            }
        };
        let inner = option(position);
        if next.is_none() {
            self.spare = self.spare.saturating_sub(inner.writer.facts().smallest? as usize);
        }
        let depth = slot.depth + usize::from(render::branch_key(slot.writer, position).is_some());
        Some(Datum::Branch(position, Box::new(self.fill(Slot { depth, ..inner }, next.map(|(_, aim)| aim))?)))
    }

    fn collection(&mut self, slot: Slot<'a>, next: Option<(Step, Aim)>) -> Option<Datum> {
        let writer = slot.writer.at(slot.writer.element()?);
        let reader = slot.reader.and_then(|reader| Some(reader.at(reader.element()?)));
        let inner = Slot { writer, reader, depth: slot.depth + 1, ..slot };
        let size = writer.facts().smallest;
        let is_welcome =
            size.is_some_and(|size| slot.full || self.can_spare(slot, size) && self.harm(inner).0 == Wire::Safe);
        let element = if next.is_some() || is_welcome {
            self.spare = self.spare.saturating_sub(size? as usize);
            Some(self.fill(inner, next.map(|(_, aim)| aim))?)
        } else {
            None
        };
        Some(match slot.writer.kind {
            Kind::Map(_) => Datum::Map(element.map(|value| ("main".into(), value)).into_iter().collect()),
            _ => Datum::Array(element.into_iter().collect()),
        })
    }

    /// Whether to fill in something optional. A type that leads back to itself would only repeat what is there.
    fn can_spare(&self, slot: Slot, size: u32) -> bool {
        size as usize <= self.spare && slot.depth < if slot.writer.facts().recursive { 2 } else { 6 }
    }

    /// The worst that can happen to a value here. A mismatch at the top is certain, so it ranks below a failure
    /// further down, which the value may still avoid.
    fn harm(&self, slot: Slot<'a>) -> (Wire, bool) {
        let Some(reader) = slot.reader else { return (Wire::Safe, false) };
        let worst = self.resolver.effects(reader, slot.writer).worst();
        if worst == Wire::Safe || slot.writer.is_union() {
            return (worst, false);
        }
        match self
            .chosen_reader(slot)
            .filter(|&reader| rules::mismatches(self.resolver.library, reader, slot.writer).next().is_none())
        {
            None => (worst, true),
            Some(_) if slot.writer.element().is_some() && !slot.full => (Wire::Safe, false),
            Some(_) => (worst, false),
        }
    }

    fn chosen_reader(&self, slot: Slot<'a>) -> Option<Ty<'a>> {
        match slot.reader? {
            union if union.is_union() && !slot.writer.is_union() => {
                self.resolver.meant_branch(union, slot.writer).map(|at| union.branch(at))
            }
            reader => Some(reader),
        }
    }
}

fn scalar(slot: Slot) -> Datum {
    if let (Kind::Enum(written), Some(Kind::Enum(known))) = (&slot.writer.kind, slot.reader.map(|it| &it.get().kind)) {
        let mut shared = (0..written.symbols.len()).filter(|&at| known.positions.contains_key(&written.symbols[at]));
        let first = shared.next();
        if let Some(position) = shared.next().filter(|_| slot.other).or(first) {
            return Datum::Symbol(position);
        }
    }
    plausible::scalar(&slot.writer, slot.name, slot.other)
}
