//! gRPC methods. A client writes requests and reads responses, and a server does the opposite, so either version may
//! be the writer of both. Whether a removed method is still called is a question for [`scrutiny`](crate::scrutiny).

use rustc_hash::{FxHashMap, FxHashSet};
use skew_model::{Example, Pair, Remedy, Rule, Span, Wire, text::code};

use super::{Check, Detail, Issue, Proof, RaisedFor, Scene, unknown};
use crate::{
    edit::{Draft, View, fixes},
    roots,
    schema::{Body, Method, Schema, qualify},
    wire::{Scope, trial::Trials, walk::Walk},
};

pub(super) static CHECKS: &[&Check] = &[&MESSAGE_CHANGED, &STREAM_READ_AS_ONE, &PATH_CHANGED, &NO_UPGRADE_ORDER];

/// A file whose service has one method.
macro_rules! service {
    ($head:literal, $method:literal) => {
        concat!("syntax = \"proto3\";\n", $head, "\n\nservice Orders {\n  rpc ", $method, ";\n}\n")
    };
}

pub(crate) static MESSAGE_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/rpc-message-changed",
        explanation: "A method sends another message type, and the other side still decodes it as the old one.",
        remedy: "Restore the type, and add a new method for the new one.",
        example: Example {
            writer: service!("\nmessage A { string id = 1; }\nmessage B { int64 total = 1; }", "Get(A) returns (A)"),
            reader: service!("\nmessage A { string id = 1; }\nmessage B { int64 total = 1; }", "Get(A) returns (B)"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_message_changed,
    fixes: &[restore_method],
};

pub(crate) static STREAM_READ_AS_ONE: Check = Check {
    rule: Rule {
        id: "protobuf/rpc-stream-changed",
        explanation: "One side of a call sends a stream, and the other expects exactly one message.",
        remedy: "Restore the method, and add a new one for the stream.",
        example: Example {
            writer: service!("\nmessage Order { string id = 1; }", "Get(Order) returns (stream Order)"),
            reader: service!("\nmessage Order { string id = 1; }", "Get(Order) returns (Order)"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_stream,
    fixes: &[restore_method],
};

pub(crate) static PATH_CHANGED: Check = Check {
    rule: Rule {
        id: "protobuf/rpc-package-changed",
        explanation: "A call names its service with the package, so a server with another package answers \
                      `UNIMPLEMENTED`.",
        remedy: "Restore the package, or serve both packages until every client is upgraded.",
        example: Example {
            writer: service!("package shop;\n\nmessage Order { string id = 1; }", "Get(Order) returns (Order)"),
            reader: service!("package store;\n\nmessage Order { string id = 1; }", "Get(Order) returns (Order)"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_path_changed,
    fixes: &[fixes::restore_package],
};

pub(crate) static NO_UPGRADE_ORDER: Check = Check {
    rule: Rule {
        id: "protobuf/rpc-upgrade-order",
        explanation: "Servers read requests and clients read responses. A change that harms both in the same direction \
                      needs each side to be upgraded before the other.",
        remedy: "Upgrade both sides before either sends the new values, or split the change in two.",
        example: Example {
            writer: service!("\nmessage Order { int32 total = 1; }", "Put(Order) returns (Order)"),
            reader: service!("\nmessage Order { int64 total = 1; }", "Put(Order) returns (Order)"),
            ..Example::PLAIN
        },
    },
    scope: RaisedFor::Whole,
    say: say_no_order,
    fixes: &[],
};

/// The requests or the responses of a method that both versions have.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub reader: &'a Method,
    pub writer: &'a Method,
    pub is_request: bool,
}

impl<'a> Call<'a> {
    /// The reader's and the writer's.
    pub fn bodies(self) -> [&'a Body; 2] {
        [self.reader, self.writer].map(|it| if self.is_request { &it.request } else { &it.response })
    }

    pub fn scope<'p>(self, pair: &'p Pair<'p, Schema>) -> Option<Scope<'p>> {
        let [reader, writer] = self.bodies().map(|it| it.message);
        Some(Scope {
            pair,
            reader: &pair.reader.schema.messages[reader?],
            writer: &pair.writer.schema.messages[writer?],
        })
    }

    pub fn keeps_its_type(self) -> bool {
        let [reader, writer] = self.bodies();
        reader.type_name == writer.type_name
    }

    /// Such as "request of `Orders.Get`".
    pub fn part(self) -> String {
        format!("{} of {}", if self.is_request { "request" } else { "response" }, code(&self.reader.name))
    }

    fn issue(self, check: &'static Check, wire: Wire, proof: Option<Proof<'a>>) -> Issue<'a> {
        let issue = Issue::new(check, wire).with(Detail::Call(self));
        let proof = proof.unwrap_or(Proof::Without(None));
        Issue { proof, spans: self.bodies().map(|it| it.span), path: Some(self.reader.name.clone()), ..issue }
    }
}

/// A review that follows one message follows no service.
pub(crate) fn calls<'a>(pair: &Pair<'a, Schema>) -> Vec<Call<'a>> {
    let writers: FxHashMap<&str, &Method> = pair.writer.schema.methods().map(|it| (it.name.as_str(), it)).collect();
    let readers = pair.reader.schema.methods().filter(|_| roots::chosen(pair.settings).is_none());
    let methods = readers.filter_map(|reader| Some((reader, *writers.get(reader.name.as_str())?)));
    methods.flat_map(|(reader, writer)| [true, false].map(|is_request| Call { reader, writer, is_request })).collect()
}

/// `walk` has judged the messages that the calls keep.
pub(crate) fn check<'a>(
    pair: &'a Pair<'a, Schema>,
    calls: &[Call<'a>],
    walk: &Walk<'a>,
    trials: &'a Trials,
) -> Vec<Issue<'a>> {
    let undelivered = |call: Call<'a>, check, reason| {
        call.issue(check, Wire::Fails, call.scope(pair).map(|scope| Proof::Undelivered(scope, reason)))
    };
    let mut issues = Vec::new();
    if let Some(&call) =
        calls.first().filter(|_| pair.reader.schema.main().package != pair.writer.schema.main().package)
    {
        let spans = [pair.reader, pair.writer].map(|side| side.schema.main().package_span);
        let issue = undelivered(call, &PATH_CHANGED, "the server has no service with this name");
        issues.push(Issue { spans, path: Some("package".into()), ..issue });
    }
    let mut reported = FxHashSet::default();
    for &call in calls {
        let [reader, writer] = call.bodies();
        let is_judged = |scope: Scope| walk.seen.contains(&(scope.reader.id, scope.writer.id));
        let of_stream = (writer.streams && !reader.streams)
            .then(|| undelivered(call, &STREAM_READ_AS_ONE, "exactly one message is expected, and this is a second"));
        let of_type = match call.scope(pair) {
            Some(scope) if is_judged(scope) && shares_a_field(scope) || call.keeps_its_type() => None,
            Some(scope) => message_changed(call, scope, trials),
            None => Some(call.issue(&unknown::MISSING_TYPE, Wire::Unknown, None)),
        };
        let is_new = |issue: &Issue| reported.insert((issue.check.rule.id, &call.reader.name, issue.wire));
        issues.extend(of_stream.into_iter().chain(of_type).filter(is_new));
    }
    if walk.wire() == Wire::Safe && issues.is_empty() {
        issues.extend(no_upgrade_order(pair, calls, trials));
    }
    issues
}

fn shares_a_field(scope: Scope) -> bool {
    let keeps_its_name = |field| scope.link_from(field).is_some_and(|it| it.reader.name == it.writer.name);
    scope.writer.fields.iter().any(keeps_its_name) || scope.writer.fields.is_empty() && scope.reader.fields.is_empty()
}

/// One issue for the whole message: its worst.
fn message_changed<'a>(call: Call<'a>, scope: Scope<'a>, trials: &'a Trials) -> Option<Issue<'a>> {
    let walk = Walk::below([scope], trials);
    let worst = walk.issues.iter().rev().max_by_key(|(_, issue)| issue.wire).filter(|(_, it)| it.wire > Wire::Safe);
    match worst {
        Some((Some(node), issue)) if issue.wire.breaks() || shares_a_field(scope) => {
            let (root, route) = walk.route(*node);
            let proof = Proof::Elsewhere(root, route, issue.proof.clone().into());
            Some(call.issue(&MESSAGE_CHANGED, issue.wire, Some(proof)))
        }
        None if shares_a_field(scope) => None,
        _ => Some(call.issue(&MESSAGE_CHANGED, Wire::Unknown, None)),
    }
}

/// This direction is safe, which would suggest upgrading readers first. But each side of a call is a reader, so that
/// cannot be done if the other direction harms both requests and responses.
fn no_upgrade_order<'a>(pair: &'a Pair<'a, Schema>, calls: &[Call<'a>], trials: &Trials) -> Option<Issue<'a>> {
    let between: Vec<_> = pair.between.iter().rev().copied().collect();
    let backwards = Pair { reader: pair.writer, writer: pair.reader, between: &between, ..*pair };
    let first_harmed = |is_request: bool| {
        let calls = calls.iter().filter(|it| it.is_request == is_request);
        let turned = |call: &Call<'a>| Call { reader: call.writer, writer: call.reader, ..*call };
        let gains_a_stream = |call: &&Call<'a>| matches!(call.bodies().map(|it| it.streams), [true, false]);
        let walk = Walk::below(calls.clone().filter_map(|call| turned(call).scope(&backwards)), trials);
        let harm =
            walk.issues.iter().find(|(_, it)| it.wire > Wire::Safe && it.wire != Wire::Unknown && !it.is_guess());
        let root = harm.and_then(|(node, _)| Some(walk.route((*node)?).0.writer.id));
        let sends_root = |call: &&Call<'a>| root.is_some() && call.bodies()[0].message == root;
        calls.clone().find(sends_root).or_else(|| calls.clone().find(gains_a_stream)).copied()
    };
    let (request, response) = (first_harmed(true)?, first_harmed(false)?);
    Some(request.issue(&NO_UPGRADE_ORDER, Wire::Unknown, None).with(Detail::Calls(request, response)))
}

fn signature_change(Scene { reading, writing, detail, .. }: &Scene) -> String {
    let Detail::Call(call) = detail else { return String::new() };
    let [now, was] = call.bodies().map(|it| code(it.declared_as()));
    format!("The {} is {was} in {writing} and {now} in {reading}.", call.part())
}

fn receivers(Scene { reading, detail, .. }: &Scene) -> String {
    let is_request = matches!(detail, Detail::Call(call) if call.is_request);
    format!("{} on {reading}", if is_request { "Servers" } else { "Clients" })
}

fn say_message_changed(scene: &Scene) -> String {
    let effect = match scene.wire {
        Wire::Fails => "can't decode some of these messages",
        Wire::Misreads => "read wrong values from it, with no error",
        Wire::Lossy => "lose some of its values",
        Wire::Unknown | Wire::Safe => "may not get the values that they expect",
    };
    format!("{} {} {effect}.", signature_change(scene), receivers(scene))
}

fn say_stream(scene: &Scene) -> String {
    format!("{} {} can't handle a stream with no message or several.", signature_change(scene), receivers(scene))
}

fn say_path_changed(Scene { pair, reading, writing, detail, .. }: &Scene) -> String {
    let method = if let Detail::Call(call) = detail { call.reader.name.as_str() } else { "" };
    let [served, called] = [pair.reader, pair.writer].map(|side| code(qualify(&side.schema.main().package, method)));
    format!("Clients on {writing} call {called}, but servers on {reading} have {served}. Every call fails.")
}

fn say_no_order(Scene { reading, writing, detail, .. }: &Scene) -> String {
    let Detail::Calls(request, response) = detail else { return String::new() };
    format!(
        "The {} needs servers to move from {writing} to {reading} first, and the {} needs clients to move first. \
         Upgrade both before either sends what {writing} can't read.",
        request.part(),
        response.part()
    )
}

fn restore_method(view: &View) -> Option<Remedy> {
    let find = |schema: &'_ Schema| schema.methods().position(|it| it.name == view.path);
    let ours = view.side.schema.methods().nth(find(view.side.schema)?)?;
    let theirs = view.other.schema.methods().nth(find(view.other.schema)?)?;
    let mut draft = Draft::new(view.side, 0);
    let signature = |method: &Method| Span { end: method.response.span.end, ..method.span };
    draft.replace(signature(ours), view.other.source.slice(signature(theirs)));
    for message in [theirs.request.message, theirs.response.message].into_iter().flatten() {
        draft.bring_type(view.other, &view.other.schema.messages[message].head);
    }
    view.remedy(format!("Declare {} as {} does", code(&ours.name), view.other.name), draft)
}
