//! The one matcher of renamed fields. The formats' findings and the engine's change list both come from it.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::names::Spelled;

/// Among many fields, a word in common is likely a coincidence.
const MOST_WORD_COMPARISONS: usize = 64;

/// How many fields may come or go beside a guessed rename. With more, the record was rewritten.
const MOST_SPARE_FIELDS: usize = 2;

/// A field that only one of two versions of a record has.
#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    pub name: &'a str,
    pub aliases: Vec<&'a str>,
    /// Its type in any spelling that is the same for equal types.
    pub kind: String,
    /// How many of the fields that both versions have come before it.
    pub position: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Alias,
    /// The names differ only in case or separators.
    Spelling,
    /// The names differ only in a unit at the end.
    Stem,
    /// They have one type and a word in common. Beside other candidates, one name has all the words of the other.
    Word,
    /// Only the sort of type agrees, with the position or a word. Or one name is the other's plural.
    Position,
}

impl Evidence {
    /// A guess is a question for the user. The others are taken as real.
    pub fn is_guess(self) -> bool {
        matches!(self, Evidence::Stem | Evidence::Word | Evidence::Position)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rename {
    /// Indexes into the two lists.
    pub lost: usize,
    pub gained: usize,
    pub evidence: Evidence,
}

/// Pairs the fields that are one field under two names, by the best evidence first. Swapping the lists gives the same
/// pairs, so a reader and a writer can stand for either.
pub fn find(lost: &[Candidate], gained: &[Candidate]) -> Vec<Rename> {
    if lost.is_empty() || gained.is_empty() {
        return Vec::new();
    }
    let [lost, gained] = [lost, gained].map(|side| Vec::from_iter(side.iter().map(|it| (it, Spelled::new(it.name)))));
    let mut matcher = Matcher { lost: lost.iter().enumerate().collect(), gained: gained.iter().enumerate().collect() };
    let mut renames = matcher.by_alias();
    renames.extend(matcher.by_key(Evidence::Spelling, |(_, name)| name.spelling()));
    renames.extend(matcher.by_key(Evidence::Stem, |(_, name)| name.stem()));
    renames.extend(matcher.by_word(Evidence::Word, |kind| kind));
    renames.extend(matcher.by_key(Evidence::Position, |(_, name)| name.singular()));
    renames.extend(matcher.by_word(Evidence::Position, stored_family));
    let is_only_swap = matcher.lost.len() == 1 && matcher.gained.len() == 1;
    renames.extend(
        matcher.by_key(Evidence::Position, |(it, _)| (it.kind.as_str(), (!is_only_swap).then_some(it.position))),
    );
    renames.extend(matcher.by_key(Evidence::Position, |(it, _)| (type_family(&it.kind), it.position)));
    renames
}

/// The same for types that a field keeps its values in when it is widened or made optional.
pub fn type_family(kind: &str) -> &str {
    let required = kind.strip_prefix("optional ").or(kind.strip_prefix("null or ")).or(kind.strip_suffix(" or null"));
    match required.unwrap_or(kind) {
        "int" | "long" | "float" | "double" | "integer" => "number",
        other => other,
    }
}

/// As [`type_family`], with Avro's logical types taken for the plain ones that they refine.
fn stored_family(kind: &str) -> &str {
    const NUMBERS: [&str; 5] = ["decimal(", "big-decimal", "time-", "timestamp-", "local-timestamp-"];
    match type_family(kind) {
        "uuid" => "string",
        family if family == "date" || NUMBERS.iter().any(|start| family.starts_with(start)) => "number",
        family => family,
    }
}

type Entry<'a> = (&'a Candidate<'a>, Spelled<'a>);

/// The candidates that are still unpaired, with their indexes.
struct Matcher<'a> {
    lost: Vec<(usize, &'a Entry<'a>)>,
    gained: Vec<(usize, &'a Entry<'a>)>,
}

impl<'a> Matcher<'a> {
    fn by_alias(&mut self) -> Vec<Rename> {
        let claims = |claimants: &[(usize, &Entry)], named: &[(usize, &Entry)]| -> Vec<(usize, usize)> {
            if claimants.iter().all(|(_, (it, _))| it.aliases.is_empty()) {
                return Vec::new();
            }
            let by_name: FxHashMap<&str, usize> = named.iter().map(|&(index, (it, _))| (it.name, index)).collect();
            let claim = |it: &Candidate| it.aliases.iter().find_map(|alias| by_name.get(alias).copied());
            claimants.iter().filter_map(|&(index, (it, _))| Some((index, claim(it)?))).collect()
        };
        let mut pairs = claims(&self.lost, &self.gained);
        pairs.extend(claims(&self.gained, &self.lost).into_iter().map(|(gained, lost)| (lost, gained)));
        self.take(Evidence::Alias, pairs)
    }

    fn by_word(&mut self, evidence: Evidence, type_key: fn(&str) -> &str) -> Vec<Rename> {
        if self.lost.len() * self.gained.len() > MOST_WORD_COMPARISONS {
            return Vec::new();
        }
        let (mut alike, is_only_swap) = (Vec::new(), self.lost.len() == 1 && self.gained.len() == 1);
        for &(lost, (was, old_name)) in &self.lost {
            let is_like = |(now, name): &Entry| {
                type_key(&was.kind) == type_key(&now.kind)
                    && if is_only_swap { old_name.shares_a_word(name) } else { old_name.nests_with(name) }
            };
            alike.extend(self.gained.iter().filter(|(_, it)| is_like(it)).map(|&(gained, _)| (lost, gained)));
        }
        let has_no_rival =
            |pair: &&(usize, usize)| alike.iter().all(|it| it == *pair || it.0 != pair.0 && it.1 != pair.1);
        self.take(evidence, alike.iter().filter(has_no_rival).copied().collect())
    }

    /// Fields with an equal key pair off in order. If one side has more of them, that can only be a guess.
    fn by_key<K: Eq + Hash>(&mut self, evidence: Evidence, key: impl Fn(&'a Entry<'a>) -> K) -> Vec<Rename> {
        // Usually one side has few fields, and only their keys can match.
        let is_swapped = self.gained.len() < self.lost.len();
        let (few, many) = if is_swapped { (&self.gained, &self.lost) } else { (&self.lost, &self.gained) };
        if few.is_empty() {
            return Vec::new();
        }
        let mut groups: FxHashMap<K, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        few.iter().for_each(|&(index, it)| groups.entry(key(it)).or_default().0.push(index));
        for &(index, it) in many {
            groups.get_mut(&key(it)).into_iter().for_each(|group| group.1.push(index));
        }
        let most_spare = if evidence.is_guess() { MOST_SPARE_FIELDS } else { 0 };
        let groups = groups.into_values().filter(|(few, many)| few.len().abs_diff(many.len()) <= most_spare);
        let pairs = groups.flat_map(|(few, many)| few.into_iter().zip(many));
        let mut pairs: Vec<_> = pairs.map(|(few, many)| if is_swapped { (many, few) } else { (few, many) }).collect();
        pairs.sort_unstable();
        self.take(evidence, pairs)
    }

    fn take(&mut self, evidence: Evidence, pairs: Vec<(usize, usize)>) -> Vec<Rename> {
        if pairs.is_empty() {
            return Vec::new();
        }
        let mut lost_left: FxHashMap<_, _> = self.lost.iter().copied().collect();
        let mut gained_left: FxHashMap<_, _> = self.gained.iter().copied().collect();
        let mut renames = Vec::new();
        for (lost, gained) in pairs {
            if gained_left.contains_key(&gained) && lost_left.remove(&lost).is_some() {
                gained_left.remove(&gained);
                renames.push(Rename { lost, gained, evidence });
            }
        }
        self.lost.retain(|(index, _)| lost_left.contains_key(index));
        self.gained.retain(|(index, _)| gained_left.contains_key(index));
        renames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each field is `name:kind:position`, with any alias after another colon.
    fn found(lost: &str, gained: &str) -> Vec<(usize, usize, Evidence)> {
        fn field(text: &str) -> Candidate<'_> {
            let parts: Vec<&str> = text.split(':').collect();
            let position = parts[2].parse().unwrap();
            Candidate { name: parts[0], kind: parts[1].into(), position, aliases: parts[3..].to_vec() }
        }
        let (lost, gained): (Vec<_>, Vec<_>) =
            (lost.split(' ').map(field).collect(), gained.split(' ').map(field).collect());
        let forwards: Vec<_> = find(&lost, &gained).iter().map(|it| (it.lost, it.gained, it.evidence)).collect();
        let backwards = find(&gained, &lost);
        assert!(backwards.iter().all(|it| forwards.contains(&(it.gained, it.lost, it.evidence))));
        assert_eq!(backwards.len(), forwards.len());
        forwards
    }

    #[test]
    fn case_and_separators_make_a_real_rename_whatever_the_type() {
        let renames = found("user_id:int:0 user_name:string:0", "note:int:0 USERNAME:string:1 userId:long:1");
        assert_eq!(renames, [(0, 2, Evidence::Spelling), (1, 1, Evidence::Spelling)]);
    }

    #[test]
    fn an_alias_wins_over_a_likeness() {
        assert_eq!(found("zip:int:0", "ZIP:int:0 postal_code:string:3:zip"), [(0, 1, Evidence::Alias)]);
    }

    #[test]
    fn a_wider_type_in_the_same_place_or_a_plural_makes_a_guess() {
        assert_eq!(found("qty:int:1", "quantity:long:1"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("qty:int:1", "units:long:1"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("qty:int:1", "weight:double:3"), []);
        assert_eq!(found("category:string:0", "categories:array:2"), [(0, 0, Evidence::Position)]);
    }

    #[test]
    fn a_word_in_common_makes_a_guess() {
        assert_eq!(found("email:string:1", "contactEmails:string:4"), [(0, 0, Evidence::Word)]);
        assert_eq!(found("qty:int:1", "quantity:long:4"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("created:long:1", "created_at:timestamp-millis:4"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("amt:decimal(10,2):1", "amount:decimal(18,2):1"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("customer:string:1", "customer_id:uuid:1"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("count:long:1", "shipped_at:timestamp-millis:1"), []);
        assert_eq!(found("email:string:1", "email_verified:boolean:4"), []);
    }

    #[test]
    fn another_new_field_hides_no_rename() {
        assert_eq!(found("email:string:1", "phone:string:1 email_address:string:1"), [(0, 1, Evidence::Word)]);
        assert_eq!(found("qty:int:0 fax:string:1", "qty_ordered:int:2"), [(0, 0, Evidence::Word)]);
        assert_eq!(found("zip:string:1", "postal_code:string:1 note:string:1"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("zip:int:0", "a:int:0 b:int:0 c:int:0 d:int:0"), []);
        assert_eq!(found("user_id:int:0", "order_id:int:2 paid:boolean:2"), []);
    }

    #[test]
    fn a_unit_or_a_position_makes_a_guess() {
        assert_eq!(found("wait_ms:int:0", "wait_seconds:long:2"), [(0, 0, Evidence::Stem)]);
        assert_eq!(found("zip:string:1", "postal_code:string:1 note:string:4"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("zip:string:1", "postal_code:string:4"), [(0, 0, Evidence::Position)]);
        assert_eq!(found("zip:string:1", "weight:int:1"), []);
    }
}
