//! Names and numbers that no version has used.

use rustc_hash::FxHashSet;
use skew_format_kit::names;
use skew_model::Pair;

use crate::schema::{Enum, INTERNAL_NUMBERS, MAX_NUMBER, Message, Reservation, Schema};

/// One message as several versions have it.
pub(crate) struct Numbering<'a> {
    versions: Vec<&'a Message>,
    last: i32,
    taken_names: FxHashSet<String>,
}

impl<'a> Numbering<'a> {
    pub fn new(versions: Vec<&'a Message>) -> Self {
        let own = |message: &Message| message.fields.iter().rfind(|it| !it.is_extension).map(|it| it.number);
        let highest = versions.iter().filter_map(|it| own(it)).max().filter(|&it| it < MAX_NUMBER / 2);
        let reserved = versions.iter().flat_map(|it| &it.head.reserved).filter_map(|it| match &it.what {
            Reservation::Name(name) => Some(name.clone()),
            Reservation::Numbers(_) => None,
        });
        Numbering { last: highest.unwrap_or(0), taken_names: reserved.collect(), versions }
    }

    /// With the versions between the two.
    pub fn across(pair: &Pair<'a, Schema>, one: &'a Message, other: &'a Message) -> Self {
        let between = pair.between.iter().filter_map(|side| side.schema.message_like(&one.head));
        Numbering::new([one, other].into_iter().chain(between).collect())
    }

    pub fn number(&mut self) -> i32 {
        loop {
            let next = self.last + 1;
            let blocked_until = |message: &&Message| {
                let range = message.reserved_numbers.holding(next).or(message.extension_numbers.holding(next));
                range.map(|it| *it.end()).or(message.field(next).map(|_| next))
            };
            let internal = INTERNAL_NUMBERS.contains(&next).then_some(*INTERNAL_NUMBERS.end());
            let blocked = self.versions.iter().find_map(blocked_until).or(internal);
            self.last = blocked.unwrap_or(next);
            if blocked.is_none() {
                return next;
            }
        }
    }

    /// `wanted` itself if it is free, or else `wanted_v2` and so on.
    pub fn name(&mut self, wanted: &str) -> String {
        let is_free =
            |name: &str| !self.taken_names.contains(name) && self.versions.iter().all(|it| it.named(name).is_none());
        let name = if is_free(wanted) { wanted.into() } else { names::next_version(wanted, is_free) };
        self.taken_names.insert(name.clone());
        name
    }
}

/// The numbers above every value of these enums that none of them reserves.
pub(crate) fn free_values<'a>(enums: &'a [&Enum]) -> impl Iterator<Item = i32> + 'a {
    let highest = enums.iter().flat_map(|it| &it.values).map(|it| it.number).max().unwrap_or(0);
    let mut last = highest;
    std::iter::from_fn(move || {
        loop {
            let next = last.checked_add(1)?;
            let blocked = enums.iter().find_map(|it| it.reserved_numbers.holding(next));
            last = blocked.map_or(next, |range| *range.end());
            if blocked.is_none() {
                return Some(next);
            }
        }
    })
}
