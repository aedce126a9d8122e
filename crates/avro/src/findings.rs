//! Joins the registry's reasons with the decoder's, and puts each into words with its witness.

use skew_format_kit::{
    findings::{Join, Ranked, add_examples},
    renames::Evidence,
};
use skew_model::{Finding, Pair, Reading, Role, Span, Wire};

use crate::{
    clients::BranchChoice,
    issue::{Holder, Issue, Place, Placed, Step, join},
    message::witness::WitnessBuilder,
    paths,
    registry::{Behaviour, Checker},
    rules::{Scene, Scope, enums, fields, limits, renames, types},
    schema::{Field, Schema, Ty, TypeId},
    wire::Resolver,
};

/// An issue, and who has it: the decoder, the registry or both.
pub struct Judged {
    pub found: Placed,
    pub refuses: bool,
    on_wire: bool,
}

impl Ranked for Judged {
    fn wire(&self) -> Wire {
        self.found.issue.wire
    }

    fn is_rejected(&self) -> bool {
        self.refuses
    }
}

type Identity = (&'static str, TypeId, TypeId, Option<usize>, Option<Holder>);

fn identity(Placed { issue, place }: &Placed) -> Identity {
    let holder = place.holder.filter(|_| issue.check.scope == Scope::Use);
    (issue.check.rule.id, issue.reader, issue.writer, issue.field, holder)
}

/// The worst first. Without a checker, the registry is left out.
pub fn judge<'a>(
    pair: &Pair<'a, Schema>,
    resolver: &Resolver,
    checker: Option<Checker<'a>>,
    reading: Reading,
) -> Vec<Judged> {
    let mut all = Join::default();
    for found in resolver.issues(reading) {
        let subject = identity(&found);
        all.push(Judged { found, refuses: false, on_wire: true }, [subject]);
    }
    let rejections = checker.map(|mut it| it.rejections(&pair.reader.schema.graph, &pair.writer.schema.graph));
    for mut found in rejections.unwrap_or_default() {
        let (subject, code) = (identity(&found), found.issue.code);
        if let Some(twin) = all.claim(&subject, |_| true) {
            (twin.refuses, twin.found.issue.code) = (true, code);
            continue;
        }
        // A type that is used both inside and outside a union has a different code in each place.
        let twin = all.first(&subject).map(|twin| twin.found.issue);
        if twin.is_none_or(|twin| twin.code != code) {
            found.issue = Issue { code, ..twin.unwrap_or(found.issue) };
            all.push(Judged { found, refuses: true, on_wire: twin.is_some() }, None);
        }
    }
    all.finish()
}

/// One for each of `judged`, with no witnesses. `is_accepted` is for a pair that the registry passes.
pub fn findings(pair: &Pair<Schema>, resolver: &Resolver, judged: &[Judged], is_accepted: bool) -> Vec<Finding> {
    let decodes = judged.iter().all(|it| it.found.issue.wire < Wire::Fails);
    let may_pick_another =
        is_accepted && resolver.library.branch == BranchChoice::Closest && pair.reader.schema.aliases.is_none();
    let describe = |judged: &Judged| {
        let mut finding = describe(pair, resolver, judged);
        if may_pick_another && is_hidden_by_another_branch(&judged.found) {
            finding.message += " The registry finds another branch that matches, but Java's decoder uses this one.";
        }
        if !judged.on_wire && decodes {
            finding.message += " The registry rejects this, but real messages would still be read.";
        }
        finding
    };
    judged.iter().map(describe).collect()
}

pub fn add_witnesses(findings: &mut [Finding], judged: &[Judged], builder: &WitnessBuilder) {
    add_examples(findings, |index, finding| {
        let witness = builder.witness(&Some(&judged[index]).filter(|it| it.on_wire)?.found);
        if witness.is_none() && finding.wire != Wire::Unknown {
            finding.message += " There is no example message, because even the smallest would be too large.";
        }
        witness
    });
}

/// Whether the registry's check has this rule too, and the issue lies in a branch that the decoder chose.
fn is_hidden_by_another_branch(Placed { issue, place }: &Placed) -> bool {
    let shared = [&fields::MISSING_DEFAULT, &types::TYPE_MISMATCH, &types::FIXED_SIZE, &enums::MISSING_SYMBOL];
    shared.into_iter().any(|check| issue.is(check)) && place.route.iter().flatten().any(|&step| step == Step::Choice)
}

fn path_of(resolver: &Resolver, Placed { issue, place }: &Placed) -> String {
    let field = issue.field.map(|at| &resolver.reader.at(issue.reader).fields()[at].name);
    let name = field.or(issue.source.map(|at| &resolver.writer.at(issue.writer).fields()[at].declared));
    name.map_or_else(|| place.path.clone(), |name| join(&place.path, name))
}

/// The first issue with a finding's rule and path.
pub fn issue_of(finding: &Finding, resolver: &Resolver, judged: Vec<Judged>) -> Option<Placed> {
    let mut issues = judged.into_iter().map(|it| it.found);
    issues.find(|it| it.issue.check.rule.id == finding.rule && path_of(resolver, it) == finding.path)
}

/// The issue of a rename that the review declares. No comparison finds it, and the engine names the two fields.
pub fn declared_rename(pair: &Pair<Schema>, finding: &Finding) -> Option<Placed> {
    let from = finding.guessed_from.as_ref().filter(|from| pair.declared.contains(from))?;
    let (reader, field) = paths::field_at(pair.reader.schema.graph.root(), &finding.path)?;
    let (writer, source) = paths::field_at(pair.writer.schema.graph.root(), from)?;
    let issue = Issue::new(&renames::HIDDEN_RENAME, finding.wire, reader, writer);
    Some(Placed { issue: Issue { field: Some(field), source: Some(source), ..issue }, place: Place::default() })
}

fn describe(pair: &Pair<Schema>, resolver: &Resolver, judged: &Judged) -> Finding {
    let Placed { issue, place } = &judged.found;
    let (reader, writer) = (resolver.reader.at(issue.reader), resolver.writer.at(issue.writer));
    let (field, source) = (issue.field.map(|at| &reader.fields()[at]), issue.source.map(|at| &writer.fields()[at]));
    let path = path_of(resolver, &judged.found);
    let (r, w, writer_is_newer) = (pair.reader.name, pair.writer.name, pair.writer.index > pair.reader.index);
    let scene = Scene {
        r,
        w,
        writer_is_newer,
        resolver,
        library: resolver.library,
        reader,
        writer,
        issue: *issue,
        place,
        path: &path,
    };
    let holder = place.holder.filter(|_| issue.check.scope == Scope::Use);
    let spot = |ty: Ty, field: Option<&Field>, holder: Option<(TypeId, usize)>| -> Span {
        let field = field.or(holder.map(|(record, at)| &ty.at(record).fields()[at]));
        field.map_or(ty.head(), |field| field.name_span)
    };
    let rejected = resolver.rejected.filter(|_| issue.is(&limits::SCHEMA_REJECTED));
    let cause_in = |role: Role| rejected.filter(|it| it.0 == role).map(|(_, found)| found.span);
    let reader_span = cause_in(Role::Reader).unwrap_or_else(|| spot(reader, field, holder.map(|it| it.reader)));
    let writer_span = cause_in(Role::Writer).unwrap_or_else(|| spot(writer, source, holder.map(|it| it.writer)));
    let is_lower_case = Behaviour::of(pair.settings.registry).has_lower_case_codes;
    let code = |code: &str| if is_lower_case { code.to_ascii_lowercase() } else { code.to_owned() };
    Finding {
        code: issue.code.map(code),
        refuses: judged.refuses,
        reader_at: Some(pair.reader.locate(reader_span)),
        writer_at: Some(pair.writer.locate(writer_span)),
        guessed_from: source
            .filter(|_| issue.rename.is_some_and(Evidence::is_guess))
            .map(|it| join(&place.writer_path, &it.declared)),
        ..Finding::new(&issue.check.rule, pair, issue.wire, &path, (issue.check.say)(&scene))
    }
}
