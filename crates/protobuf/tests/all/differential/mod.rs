//! Skew against `protoc` and the real runtimes. `tests/clients/protobuf/run` installs them and runs the ignored tests.

mod compiler;
mod prost_reader;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use fastrand::Rng;
use prost::Message as _;
use prost_reflect::{Cardinality, DynamicMessage, MessageDescriptor, ReflectMessage};
use serde_json::{Value, json};
use skew_model::{Client, Format, Message, Wire, Witness};

use crate::{generate, oracle, support::History};

const ROOT: &str = "test.M0";

struct Case {
    writer: String,
    reader: String,
    messages: Vec<Vec<u8>>,
}

impl Case {
    fn new(rng: &mut Rng, [writer, reader]: [String; 2]) -> Case {
        let descriptor = root(&writer);
        let messages = (0..6).map(|_| oracle::random_message(rng, descriptor.clone()).encode_to_vec()).collect();
        Case { writer, reader, messages }
    }

    fn history(&self, client: Client) -> History {
        History::new(&[&self.writer, &self.reader])
            .adjusted(|it| (it.client, it.message) = (Some(client), Some(ROOT.into())))
    }
}

fn root(text: &str) -> MessageDescriptor {
    oracle::compile(text).get_message_by_name(ROOT).unwrap()
}

fn run(program: &str, script: &str, cases: &[Case]) -> Vec<Value> {
    let path = format!("{}/../../tests/clients/protobuf/{script}", env!("CARGO_MANIFEST_DIR"));
    let case =
        |it: &Case| json!({"schema": it.reader, "messages": it.messages.iter().map(hex::encode).collect::<Vec<_>>()});
    let pipe = Stdio::piped;
    let mut child = Command::new(program).arg(path).stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
    let written =
        child.stdin.take().unwrap().write_all(Value::from_iter(cases.iter().map(case)).to_string().as_bytes());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && written.is_ok(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// What a runtime read from each message, encoded again. `None` where it failed.
type Reads = Vec<Option<Vec<u8>>>;

fn reads(answer: &Value) -> Reads {
    answer["reads"].as_array().unwrap().iter().map(|it| Some(hex::decode(it.as_str()?).unwrap())).collect()
}

fn read_by_skew(history: &History, bytes: &[u8]) -> Witness {
    history.ask(|format, pair| format.read(pair, &Message { bytes: bytes.into(), type_name: Some(ROOT.into()) }))
}

/// prost cannot leave a required field unset.
fn as_json(mut message: DynamicMessage) -> Value {
    for field in message.descriptor().fields().filter(|it| it.cardinality() == Cardinality::Required) {
        message.get_field_mut(&field);
    }
    serde_json::to_value(message).unwrap()
}

/// Each message must fail or read alike, and none may fail where Skew's answer for the two versions says otherwise.
fn compare(client: Client, cases: &[Case], real: impl IntoIterator<Item = Reads>) {
    let (mut failed, mut compared) = (0, 0);
    for (case, real) in cases.iter().zip(real) {
        let (history, reader) = (case.history(client), root(&case.reader));
        let wire = history.wire();
        for (bytes, real) in case.messages.iter().zip(real) {
            let ours = read_by_skew(&history, bytes);
            let context = format!("{client}: {wire}, {ours:#?}\n{}{}", case.writer, case.reader);
            assert_eq!(ours.error.is_some(), real.is_none(), "{context}");
            // The oracle packs a list even where the schema says not to.
            assert!(real.is_some() || wire == Wire::Fails || case.writer.contains("packed = false"), "{context}");
            failed += usize::from(real.is_none());
            // The oracle cannot hold a string that is not UTF-8.
            if let Some(real) = real.and_then(|bytes| DynamicMessage::decode(reader.clone(), bytes.as_slice()).ok()) {
                let ours = DynamicMessage::deserialize(reader.clone(), ours.read.unwrap()).unwrap();
                assert_eq!(as_json(ours), as_json(real), "{context}");
                compared += 1;
            }
        }
    }
    println!("{client}: {failed} messages failed in both, and {compared} read alike");
    assert!(failed > 40 && compared > 800, "{failed} failed and {compared} were compared");
}

/// Random changes, and then random writers for readers that have every kind of field.
fn cases(seed: u64) -> Vec<Case> {
    let mut rng = Rng::with_seed(seed);
    let mut pairs: Vec<_> = (0..200).map(|_| generate::pair(&mut rng)).collect();
    pairs.extend((0..200).map(|at| prost_reader::pair(&mut rng, at)));
    pairs.into_iter().map(|pair| Case::new(&mut rng, pair)).collect()
}

#[test]
#[ignore = "needs tests/clients/protobuf/run"]
fn python_reads_as_its_model_does() {
    let cases = cases(21);
    compare(Client::PythonProtobuf, &cases, run("python3", "decode.py", &cases).iter().map(reads));
}

#[test]
#[ignore = "needs tests/clients/protobuf/run"]
fn protobufjs_reads_as_its_model_does() {
    let cases = cases(22);
    compare(Client::Protobufjs, &cases, run("node", "decode.cjs", &cases).iter().map(reads));
}

#[test]
fn prost_reads_as_its_model_does() {
    let mut rng = Rng::with_seed(23);
    let pairs: Vec<_> = (0..300).map(|at| prost_reader::pair(&mut rng, at)).collect();
    let cases: Vec<_> = pairs.into_iter().map(|pair| Case::new(&mut rng, pair)).collect();
    let real =
        cases.iter().enumerate().map(|(at, case)| case.messages.iter().map(|it| prost_reader::read(at, it)).collect());
    compare(Client::Prost, &cases, real);
}
