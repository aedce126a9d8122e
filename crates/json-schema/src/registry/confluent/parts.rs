//! Confluent sees each schema as one node of one kind. Keywords of several kinds make an implicit `allOf`.

use rustc_hash::FxHashSet;

use crate::{
    base::{
        graph::{Id, Print, print},
        types::Types,
    },
    registry::matching::Prints,
    schema::{Node, parse::Loaded},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub id: Id,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Literal(bool),
    Empty,
    Reference,
    Metaschema,
    Enum,
    Const,
    Not,
    Conditional,
    Typed(Types),
    /// `allOf`, `anyOf` or `oneOf`, as written.
    Combinator(&'static str),
    TypeList,
    Implicit,
}

impl Part {
    /// The combinator that it is or amounts to.
    pub fn combinator(self) -> Option<&'static str> {
        match self {
            Part::Combinator(word) => Some(word),
            Part::TypeList => Some("anyOf"),
            Part::Implicit => Some("allOf"),
            _ => None,
        }
    }
}

/// A combinator's branches.
pub struct Branches {
    /// As written, repeats included.
    pub all: Vec<View>,
    pub distinct: Vec<View>,
    /// Of `distinct`.
    pub(super) prints: Prints,
}

fn parts(node: &Node) -> Vec<Part> {
    let present = [
        ("enum", Part::Enum),
        ("allOf", Part::Combinator("allOf")),
        ("anyOf", Part::Combinator("anyOf")),
        ("oneOf", Part::Combinator("oneOf")),
        ("not", Part::Not),
        ("const", Part::Const),
    ];
    let mut parts: Vec<Part> = present.into_iter().filter(|it| node.has(it.0)).map(|it| it.1).collect();
    parts.extend(node.types.first().map(|&only| if node.lists_types { Part::TypeList } else { Part::Typed(only) }));
    let idle =
        |word| node.draft.is_modern() && (word == "format" || (word == "properties" && node.properties.is_empty()));
    let spoken_of = Types::union(node.assertions().filter(|it| !idle(it.word)).map(|it| it.family));
    let typed = Types::union(node.types.iter().copied());
    let families = [Types::ARRAY, Types::OBJECT, Types::NUMBER, Types::STRING].into_iter();
    parts.extend(families.filter(|&family| spoken_of.meets(family) && !typed.meets(family)).map(Part::Typed));
    parts.extend(["if", "then", "else"].iter().any(|word| node.has(word)).then_some(Part::Conditional));
    parts.extend(node.references().next().map(|_| Part::Reference));
    parts.extend(node.metaschema.as_ref().map(|_| Part::Metaschema));
    parts
}

impl Loaded {
    pub(super) fn view(&self, id: Id) -> View {
        let part = match (self.graph[id].literal, &parts(&self.graph[id])[..]) {
            (Some(literal), _) => Part::Literal(literal),
            (_, []) => Part::Empty,
            (_, [only]) => *only,
            _ => Part::Implicit,
        };
        View { id, part }
    }

    /// One hop.
    pub(super) fn followed(&self, view: View) -> View {
        let target = self.graph[view.id].references().next().filter(|_| view.part == Part::Reference);
        target.map_or(view, |id| self.view(id))
    }

    pub(super) fn print(&self, view: View) -> Print {
        self.prints[view.id] ^ print(&view.part)
    }

    fn all_branches(&self, View { id, part }: View) -> Vec<View> {
        let node = &self.graph[id];
        let spliced = |branch: View| match branch.part {
            Part::Implicit if node.draft.is_modern() => self.all_branches(branch),
            _ => vec![branch],
        };
        match part {
            Part::Combinator(word) => {
                node.list(word).into_iter().flatten().flat_map(|&it| spliced(self.view(it))).collect()
            }
            Part::TypeList => node.types.iter().map(|&types| View { id, part: Part::Typed(types) }).collect(),
            Part::Implicit => parts(&self.graph[id]).into_iter().map(|part| View { id, part }).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn branches(&self, view: View) -> Branches {
        let (all, mut seen) = (self.all_branches(view), FxHashSet::default());
        let distinct: Vec<View> = all.iter().copied().filter(|&view| seen.insert(self.print(view))).collect();
        Branches { prints: distinct.iter().map(|&view| self.print(view)).collect(), all, distinct }
    }
}
