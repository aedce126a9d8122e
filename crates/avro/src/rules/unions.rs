//! A writer's type that no branch of the reader's union takes.

use skew_model::{Example, Rule, Wire, text::code};

use super::{Check, Scene, Scope, order};
use crate::{
    issue::Issue,
    schema::{Kind, Ty},
};

pub static MISSING_BRANCH: Check = Check {
    rule: Rule {
        id: "avro/missing-branch",
        explanation: "The writer can send a type for which the reader's union has no branch. Named types match by \
            name or alias. Java's decoder may fall back on any record whose fields fit, which can drop all the data; \
            Skew counts that as failing.",
        remedy: "Add the branch to the reader, or an alias if the type was renamed.",
        example: Example {
            writer: order!(r#"{"name": "reference", "type": ["null", "string", "long"]}"#),
            reader: order!(r#"{"name": "reference", "type": ["null", "string"]}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { r, w, reader, writer, .. } = *scene;
        let written = if matches!(writer.kind, Kind::Null) { "null".into() } else { code(writer.words()) };
        let aside = match renamed_to(reader, writer) {
            _ if writer.label() != writer.declared_label() => {
                format!(" An alias in {r} renames it to {} everywhere.", code(writer.label()))
            }
            Some(branch) => format!(" If {} is the same type, it needs an alias.", code(branch.short_name())),
            None => String::new(),
        };
        format!("{w} can write {written}{}, and {r}'s union has no branch for it.{aside}", scene.within())
    },
};

pub static NAMESPACE_IN_UNION: Check = Check {
    rule: Rule {
        id: "avro/namespace-in-union",
        explanation: "An enum or fixed type in a union has moved to another namespace. Registries compare the short \
            name and pass it, but Java's decoder looks for the full name unless the two unions are otherwise the same.",
        remedy: "Add the writer's full name to the reader's `aliases`.",
        example: Example {
            writer: order!(r#"{"name": "size", "type": {"type": "enum", "name": "shop.Size", "symbols": ["S", "L"]}}"#),
            reader: order!(
                r#"{"name": "size", "type": ["null", {"type": "enum", "name": "store.Size", "symbols": ["S", "L"]}]}"#
            ),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let wanted = code(namesake(scene.reader, scene.writer).map_or("", |branch| branch.get().label()));
        let (written, within) = (code(scene.writer.label()), scene.within());
        format!(
            "{} writes {written}{within}, and {}'s union has {wanted}. In a union, Java's decoder needs the full name.",
            scene.w, scene.r
        )
    },
};

fn namesake<'t>(union: Ty<'t>, writer: Ty) -> Option<Ty<'t>> {
    let mut called = union.branches_called(writer.short_name()).iter().map(|&at| union.branch(at));
    called.find(|branch| branch.same_kind(&writer) && branch.short_name() == writer.short_name())
}

/// The branch that the writer's type has probably become: its namesake, or else the only one of its kind that the
/// writer does not have. Large unions are not searched.
pub fn renamed_to<'t>(union: Ty<'t>, writer: Ty) -> Option<Ty<'t>> {
    const MOST_BRANCHES: usize = 8;
    writer.name.as_ref()?;
    namesake(union, writer).or_else(|| {
        let is_new = |branch: &Ty| writer.graph.named(branch.label()).is_none();
        let mut new = union.branches().filter(|branch| branch.same_kind(&writer) && is_new(branch));
        (union.branch_ids().len() <= MOST_BRANCHES).then(|| new.next().filter(|_| new.next().is_none()))?
    })
}

pub fn no_branch(union: Ty, writer: Ty) -> Issue {
    let has_moved = !writer.is_record() && namesake(union, writer).is_some();
    Issue::new(if has_moved { &NAMESPACE_IN_UNION } else { &MISSING_BRANCH }, Wire::Fails, union, writer)
}
