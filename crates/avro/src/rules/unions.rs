//! A writer's type that no branch of the reader's union gets, or that the wrong one does.

use skew_model::{Example, Rule, Wire, text::code};

use super::{Check, Scene, Scope, names, order, read_by, types};
use crate::{
    issue::Issue,
    schema::{Kind, Ty},
};

pub static CHECKS: &[&Check] = &[&MISSING_BRANCH, &NAMESPACE_IN_UNION, &WRONG_BRANCH];

pub static MISSING_BRANCH: Check = Check {
    rule: Rule {
        id: "avro/missing-branch",
        explanation: "The writer can send a type for which the reader's union has no branch. Named types match by \
            name or alias. Java's decoder may use any record whose fields fit, which can drop all the data, so Skew \
            counts that as failing.",
        remedy: "Add the branch to the reader, or an alias if the type was renamed.",
        example: Example {
            writer: order!(r#"{"name": "reference", "type": ["null", "string", "long"]}"#),
            reader: order!(r#"{"name": "reference", "type": ["null", "string"]}"#),
            ..Example::PLAIN
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { r, reader, writer, .. } = *scene;
        let aside = match renamed_to(reader, writer) {
            _ if writer.label() != writer.declared_label() => {
                format!(" An alias in {r} renames it to {} everywhere.", code(writer.label()))
            }
            Some(branch) => format!(" If {} is the same type, it needs an alias.", code(branch.short_name())),
            None => String::new(),
        };
        format!("{}, but the union in {r} has no branch for that.{aside}", scene.can_be(&types::value_of(writer)))
    },
    fixes: &[names::add_type_alias, types::widen, types::add_beside],
};

pub static NAMESPACE_IN_UNION: Check = Check {
    rule: Rule {
        id: "avro/namespace-in-union",
        explanation: "An enum or fixed type in a union has moved to another namespace. Registries compare the short \
            name and accept it, but Java's decoder looks for the full name unless the two unions are otherwise the same.",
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
        let opening = scene.can_be(&code(scene.writer.label()));
        format!("{opening}, but the union in {} has {wanted}. In a union, Java needs the full name to match.", scene.r)
    },
    fixes: &[names::add_type_alias, types::widen, types::add_beside],
};

pub static WRONG_BRANCH: Check = Check {
    rule: Rule {
        id: "avro/wrong-branch",
        explanation: "The consumer's library takes the first branch of the union that can hold the value, not the one \
            that was written. One record arrives as another, or a string as bytes.",
        remedy: "Reorder the branches, or give each record a required field that the others don't have.",
        example: Example {
            writer: order!(r#"{"name": "body", "type": "string"}"#),
            reader: order!(r#"{"name": "body", "type": ["bytes", "string"]}"#),
            ..read_by!(Fastavro)
        },
    },
    scope: Scope::Use,
    say: |scene| {
        let Scene { r, reader, writer, library, .. } = *scene;
        let taken = scene.resolver.taken_branch(reader, writer).map_or("", |at| reader.branch(at).get().label());
        let (opening, library, taken) = (scene.can_be(&code(writer.label())), library.name, code(taken));
        format!("{opening}, but {library} reads that as {taken}, the first branch in {r} that can hold it.")
    },
    fixes: &[types::add_beside],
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

/// Whether a library's choice of `taken` is not the branch that the specification has in mind. A number is the same
/// in any branch.
pub fn is_wrong_branch(writer: Ty, taken: usize, intended: Option<usize>) -> bool {
    intended != Some(taken)
        && (writer.name.is_some() || matches!(writer.kind, Kind::String | Kind::Bytes | Kind::Map(_)))
}
