//! What a comparison yields before it is put into words, and the way from the root to it.

use skew_format_kit::renames::Evidence;
use skew_model::{Wire, text::code};

use crate::{
    rules::{Check, names},
    schema::{Graph, Ty, TypeId},
};

/// Schemas within the limits lead to far fewer pairs of types, unless their cycles are built to mesh badly.
pub const MOST_PAIRS: usize = 400_000;

/// What a rule has against one reader's type and one writer's.
#[derive(Clone, Copy)]
pub struct Issue {
    pub check: &'static Check,
    pub wire: Wire,
    pub reader: TypeId,
    pub writer: TypeId,
    /// The field of the reader's record that it concerns.
    pub field: Option<usize>,
    /// The field of the writer's record that it concerns.
    pub source: Option<usize>,
    /// Why it takes `field` for `source` renamed, which a review may overrule.
    pub rename: Option<Evidence>,
    /// The registry's name for it.
    pub code: Option<&'static str>,
}

impl Issue {
    pub fn new(check: &'static Check, wire: Wire, reader: Ty, writer: Ty) -> Self {
        let (reader, writer) = (reader.id, writer.id);
        Issue { check, wire, reader, writer, field: None, source: None, rename: None, code: None }
    }

    pub fn is(&self, check: &Check) -> bool {
        self.check == check
    }
}

/// From a pair of types to a pair inside them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Field {
        reader: usize,
        writer: usize,
    },
    /// Into a branch of the writer's union.
    Branch(usize),
    /// Into an array's items or a map's values.
    Element,
    /// Into a branch of the reader's union.
    Choice,
}

/// One level of a comparison.
#[derive(Default)]
pub struct Inspection<'a> {
    pub issues: Vec<Issue>,
    /// Each with its reader and its writer.
    pub below: Vec<(Step, Ty<'a>, Ty<'a>)>,
    /// Whether `below` may leave out a field or a branch that both sides have alike.
    pub differing_only: bool,
    /// Whether only the worst outcome is wanted, so that a record that fails need not be searched for renames.
    pub verdict_only: bool,
}

impl Inspection<'_> {
    pub fn of_differences() -> Self {
        // Room enough that most comparisons allocate once.
        Inspection { issues: Vec::new(), below: Vec::with_capacity(16), differing_only: true, verdict_only: false }
    }

    pub fn clear(&mut self) {
        self.issues.clear();
        self.below.clear();
    }
}

/// A reader's field and the writer's field that fills it, each as its record and its position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Holder {
    pub reader: (TypeId, usize),
    pub writer: (TypeId, usize),
}

/// Where a pair of types lies in a message.
#[derive(Clone, Default)]
pub struct Place {
    pub path: String,
    pub writer_path: String,
    /// `None` if it lies too deep for any witness.
    pub route: Option<Vec<Step>>,
    /// The innermost field.
    pub holder: Option<Holder>,
}

#[derive(Clone)]
pub struct Placed {
    pub issue: Issue,
    pub place: Place,
}

impl Place {
    /// Whether the writer's type here is another record than the reader's, and only one of the branches that it can send.
    pub fn is_other_branch(&self, reader: Ty, writer: Ty) -> bool {
        let is_branch = matches!(self.route.as_deref(), Some([.., Step::Branch(_)]));
        is_branch && reader.is_record() && writer.is_record() && !names::match_by_specification(reader, writer)
    }
}

pub fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}.{name}") }
}

/// Every step that a search has taken, each with the one before it.
#[derive(Default)]
pub struct Trail(Vec<Crumb>);

struct Crumb {
    before: Option<usize>,
    step: Step,
    reader: TypeId,
    writer: TypeId,
}

impl Trail {
    /// Records a step out of `reader` and `writer`, which were reached by `before`.
    pub fn add(&mut self, before: Option<usize>, step: Step, reader: Ty, writer: Ty) -> Option<usize> {
        self.0.push(Crumb { before, step, reader: reader.id, writer: writer.id });
        Some(self.0.len() - 1)
    }

    /// Only the end of a very long way is spelled out, or a long chain of types would take quadratic space.
    pub fn place(&self, last: Option<usize>, reader: &Graph, writer: &Graph) -> Place {
        const MOST_STEPS: usize = 360;
        const STEPS_SHOWN_OF_MORE: usize = 8;
        let backwards = std::iter::successors(last, |&crumb| self.0[crumb].before).map(|crumb| &self.0[crumb]);
        let mut crumbs: Vec<&Crumb> = backwards.take(MOST_STEPS + 1).collect();
        let mut place = Place::default();
        if crumbs.len() > MOST_STEPS {
            crumbs.truncate(STEPS_SHOWN_OF_MORE);
            (place.path, place.writer_path) = ("…".into(), "…".into());
        } else {
            place.route = Some(crumbs.iter().rev().map(|crumb| crumb.step).collect());
        }
        for crumb in crumbs.iter().rev() {
            if let Step::Field { reader: field, writer: source } = crumb.step {
                place.path = join(&place.path, &reader.at(crumb.reader).fields()[field].name);
                place.writer_path = join(&place.writer_path, &writer.at(crumb.writer).fields()[source].declared);
                place.holder = Some(Holder { reader: (crumb.reader, field), writer: (crumb.writer, source) });
            }
        }
        place
    }
}

/// " in `lines`", or nothing at the root.
pub fn within(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!(" in {}", code(path)) }
}
