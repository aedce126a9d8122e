//! Sample events as a format: a shape is inferred, and then judged as a JSON Schema is.

mod convert;
pub mod edits;
mod infer;
mod migration;

use skew_model::{
    Admission, Conversion, Edit, ExpandContract, Field, Finding, Format, FormatId, Message, Misfit, Pair, Parsed,
    Payload, Problem, Reading, Remedy, Rule, Scrutiny, Settings, Side, Source, Variation, Wire, Witness,
};

use crate::{
    analysis::{self, Cause, Issue, Rename, messages},
    rules,
    schema::{Graph, ROOT, outline::outline, scrutiny::scrutiny},
};

/// One or several JSON events for each version: one after another, or in one array.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JsonSample;

/// A missing field whose value the writer has elsewhere may have moved, which no matcher of names can see.
fn issues(pair: &Pair<Graph>, reading: Reading) -> Vec<Issue> {
    let mut issues = analysis::issues(pair, reading);
    let moves =
        if issues.is_empty() { Vec::new() } else { migration::Differences::of(pair, &[]).guessed_renames(pair) };
    for issue in
        issues.iter_mut().filter(|it| matches!(it.cause, Cause::Missing | Cause::Absent) && it.rename.is_none())
    {
        let from = moves.iter().find(|it| it.1 == issue.path()).and_then(|it| pair.writer.schema.find(ROOT, &it.0));
        issue.rename = from.map(|(from, _)| Rename { from, is_guess: true });
    }
    issues
}

impl Format for JsonSample {
    type Schema = Graph;

    fn id(&self) -> FormatId {
        FormatId::JsonSample
    }

    fn has_registry(&self) -> bool {
        false
    }

    fn rules(&self) -> Vec<&'static Rule> {
        rules::SAMPLES.rules()
    }

    fn parse(&self, source: &Source, _: &Settings) -> Parsed<Graph> {
        let events = match infer::events(source.main()) {
            Ok(events) => events,
            Err(error) => return Parsed::failed(error.into_problem(source)),
        };
        let mut inference = infer::Inference::default();
        inference.add(&events.iter().collect::<Vec<_>>(), "");
        let mut problems = inference.warnings(source);
        if let Some(member) = events[0].member("$schema").filter(|_| events[0].get("properties").is_some()) {
            let message = "This looks like a JSON Schema, but Skew reads it as an event. If it is a schema, choose the \
                           format \"JSON Schema\" (`json-schema`).";
            problems.insert(0, Problem::warning(message).at(source, member.span));
        }
        Parsed { schema: Graph::new(inference.nodes, true).ok(), problems }
    }

    fn admission(&self, _: Side<Graph>, _: &Settings) -> Admission {
        Admission::Admitted
    }

    /// No registry takes an earlier version back unchecked here.
    fn same(&self, _: &Pair<Graph>) -> bool {
        false
    }

    fn registry(&self, pair: &Pair<Graph>) -> Result<bool, String> {
        self.wire(pair, Reading::Whole)
            .can_read()
            .ok_or_else(|| "These samples are nested too deeply to compare.".into())
    }

    fn wire(&self, pair: &Pair<Graph>, reading: Reading) -> Wire {
        analysis::wire(pair, reading)
    }

    fn findings(&self, pair: &Pair<Graph>, reading: Reading) -> Vec<Finding> {
        let mut findings = rules::findings(pair, &issues(pair, reading));
        findings.iter_mut().for_each(|finding| finding.refuses = reading == Reading::Whole && finding.wire.breaks());
        findings
    }

    fn example(&self, pair: &Pair<Graph>, through: Option<&str>) -> Option<Witness> {
        messages::example_through(pair, through)
    }

    fn remedies(&self, pair: &Pair<Graph>, finding: &Finding) -> Vec<Remedy> {
        rules::remedies(pair, finding, issues(pair, Reading::Whole))
    }

    fn outline(&self, side: Side<Graph>, _: &Settings) -> Vec<Field> {
        outline(side.schema, side.source)
    }

    fn scrutiny(&self, edit: Edit, settings: &Settings) -> Scrutiny {
        scrutiny(edit, settings)
    }

    fn has_path(&self, shape: &Graph, _: &Settings, path: &str) -> bool {
        shape.find(ROOT, path).is_some()
    }

    fn write(&self, writer: Side<Graph>, settings: &Settings, payload: Payload) -> Result<Message, Misfit> {
        messages::write(writer.schema, settings, payload)
    }

    fn read(&self, pair: &Pair<Graph>, message: &Message) -> Witness {
        messages::read(pair, message)
    }

    fn expand_contract(&self, pair: &Pair<Graph>, renamed: &[(String, String)]) -> Vec<ExpandContract> {
        migration::expand_contract(pair, renamed)
    }

    fn variations(&self, side: Side<Graph>, _: &Settings) -> Vec<Variation> {
        edits::variations(side)
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let senders = match settings.undeclared_properties {
            true => "Producers may also send fields that their samples do not show, with any value.",
            false => "Skew assumes that producers send only the fields and types that their samples show.",
        };
        let inferred = "Skew infers each version's shape from its samples: a field that is in all of them is required, one \
                        that some lack is optional, and objects are open. More samples make a better guess.";
        vec![inferred.into(), senders.into()]
    }

    fn conversions(&self, shape: &Graph) -> Vec<Conversion> {
        convert::conversions(shape)
    }
}
