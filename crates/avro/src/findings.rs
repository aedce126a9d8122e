//! Joins the registry's reasons with the decoder's, and puts each into words with its witness.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use skew_model::{Finding, Pair, Reading, Registry, Span, Wire, limits::WITNESSES_PER_PAIR};

use crate::{
    issue::{Holder, Issue, Placed, Step, join},
    message::witness::Bench,
    registry::Checker,
    rules::{Scene, Scope, enums, fields, types},
    schema::{Field, Schema, Ty, TypeId},
    wire::Resolver,
};

/// Each witness of a very wide record is as large as the record, so such a pair gets fewer.
const WITNESS_VALUES_PER_PAIR: usize = 100_000;

/// An issue, and who has it: the decoder, the registry or both.
pub struct Judged {
    pub found: Placed,
    pub refuses: bool,
    on_wire: bool,
}

type Identity = (*const u8, TypeId, TypeId, Option<usize>, Option<Holder>);

fn identity(Placed { issue, place }: &Placed) -> Identity {
    let holder = place.holder.filter(|_| issue.check.scope == Scope::Use);
    (std::ptr::from_ref(issue.check).cast(), issue.reader, issue.writer, issue.field, holder)
}

/// The worst first. Without a checker, the registry is left out.
pub fn judge<'a>(
    pair: &Pair<'a, Schema>,
    resolver: &Resolver,
    checker: Option<Checker<'a>>,
    reading: Reading,
) -> Vec<Judged> {
    let on_wire = resolver.issues(reading).into_iter().map(|found| Judged { found, refuses: false, on_wire: true });
    let mut all: Vec<Judged> = on_wire.collect();
    let refusals = checker.map(|mut it| it.refusals(&pair.reader.schema.graph, &pair.writer.schema.graph));
    let positions: FxHashMap<Identity, usize> =
        all.iter().enumerate().map(|(at, it)| (identity(&it.found), at)).collect();
    for mut refusal in refusals.unwrap_or_default() {
        match positions.get(&identity(&refusal)).map(|&at| &mut all[at]) {
            Some(twin) if !twin.refuses => (twin.refuses, twin.found.issue.code) = (true, refusal.issue.code),
            Some(twin) if twin.found.issue.code == refusal.issue.code => {}
            // A type that is used both inside and outside a union has a different code in each place.
            Some(twin) => {
                refusal.issue = Issue { code: refusal.issue.code, ..twin.found.issue };
                all.push(Judged { found: refusal, refuses: true, on_wire: true });
            }
            None => all.push(Judged { found: refusal, refuses: true, on_wire: false }),
        }
    }
    all.sort_by_key(|it| Reverse((it.found.issue.wire, it.refuses)));
    all
}

/// One for each of `judged`, with no witnesses.
pub fn findings(pair: &Pair<Schema>, resolver: &Resolver, judged: &[Judged], reading: Reading) -> Vec<Finding> {
    let decodes = judged.iter().all(|it| it.found.issue.wire < Wire::Fails);
    let passes = reading == Reading::Whole
        && pair.settings.registry == Registry::Confluent
        && !judged.iter().any(|it| it.refuses);
    let describe = |judged: &Judged| {
        let mut finding = describe(pair, resolver, judged);
        if passes && pair.reader.schema.aliases.is_none() && is_hidden_by_another_branch(&judged.found) {
            finding.message += " The registry is satisfied by another branch, but Java's decoder takes this one.";
        }
        if !judged.on_wire && decodes {
            finding.message += " Java's decoder reads it all the same.";
        }
        finding
    };
    judged.iter().map(describe).collect()
}

pub fn add_witnesses(findings: &mut [Finding], judged: &[Judged], bench: &Bench) {
    let mut values = 0;
    for (finding, judged) in findings.iter_mut().zip(judged).take(WITNESSES_PER_PAIR) {
        if judged.on_wire && values < WITNESS_VALUES_PER_PAIR {
            finding.witness = bench.witness(&judged.found);
            values += finding.witness.as_ref().map_or(0, |witness| witness.bytes.len() + witness.marks.len());
            if finding.witness.is_none() && finding.wire != Wire::Unknown {
                finding.message += " The smallest message that shows this is too large to build.";
            }
        }
    }
}

/// Whether the registry's check has this rule too, and the issue lies in a branch that the decoder chose.
fn is_hidden_by_another_branch(Placed { issue, place }: &Placed) -> bool {
    let shared = [&fields::MISSING_DEFAULT, &types::TYPE_MISMATCH, &types::FIXED_SIZE, &enums::MISSING_SYMBOL];
    shared.into_iter().any(|check| issue.is(check)) && place.route.iter().flatten().any(|&step| step == Step::Choice)
}

pub fn describe(pair: &Pair<Schema>, resolver: &Resolver, judged: &Judged) -> Finding {
    let Placed { issue, place } = &judged.found;
    let (reader, writer) = (resolver.reader.at(issue.reader), resolver.writer.at(issue.writer));
    let (field, source) = (issue.field.map(|at| &reader.fields()[at]), issue.source.map(|at| &writer.fields()[at]));
    let name = field.map(|field| &field.name).or(source.map(|source| &source.declared));
    let path = name.map_or_else(|| place.path.clone(), |name| join(&place.path, name));
    let (r, w, writer_is_newer) = (pair.reader.name, pair.writer.name, pair.writer.index > pair.reader.index);
    let scene = Scene { r, w, writer_is_newer, reader, writer, issue: *issue, place, path: &path };
    let holder = place.holder.filter(|_| issue.check.scope == Scope::Use);
    let spot = |ty: Ty, field: Option<&Field>, holder: Option<(TypeId, usize)>| -> Span {
        let field = field.or(holder.map(|(record, at)| &ty.at(record).fields()[at]));
        field.map_or(ty.head(), |field| field.name_span)
    };
    let code = |code: &str| match pair.settings.registry {
        Registry::Confluent => code.to_owned(),
        Registry::Karapace => code.to_ascii_lowercase(),
    };
    Finding {
        code: issue.code.map(code),
        refuses: judged.refuses,
        reader_at: Some(pair.reader.locate(spot(reader, field, holder.map(|it| it.reader)))),
        writer_at: Some(pair.writer.locate(spot(writer, source, holder.map(|it| it.writer)))),
        guessed_from: source.filter(|_| fields::is_guess(&scene)).map(|it| join(&place.writer_path, &it.declared)),
        ..Finding::new(&issue.check.rule, pair, issue.wire, &path, (issue.check.say)(&scene))
    }
}
