//! Gives the same bytes to each real library and to Skew's model of it. `tests/clients/run` runs this.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use apache_avro::{Schema, reader::datum::GenericDatumReader, writer::datum::GenericDatumWriter};
use serde_json::{Value, json};
use skew_model::{Client, Format, Payload, Reading, Wire, Witness};

use crate::{
    common::Case,
    random::cases,
    recorded::{self, case_of, lines},
};

const DECODERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/clients/avro");

struct Trial {
    case: Case,
    messages: Vec<Vec<u8>>,
}

/// Random and recorded pairs, with random messages where there is a generator, and with Skew's own examples.
fn trials(client: Client) -> Vec<Trial> {
    let random = cases(600).map(|(case, writer, mut random)| {
        let mut messages = vec![Vec::new(); 5];
        messages.iter_mut().for_each(|bytes| random.message(&writer, &writer, 0, bytes));
        Trial { case, messages }
    });
    let recorded = lines(recorded::CLIENTS).map(|line| case_of(&line));
    let of_rules = skew_avro::Avro::default().rules().into_iter().filter(|rule| rule.id != "avro/too-large");
    let chosen = recorded.chain(of_rules.map(|rule| Case::new(rule.example.writer, rule.example.reader)));
    let mut trials: Vec<Trial> = random.chain(chosen.map(|case| Trial { case, messages: Vec::new() })).collect();
    for Trial { case, messages } in &mut trials {
        case.settings.client = Some(client);
        let examples = case.findings(Reading::Whole).into_iter().filter_map(|finding| finding.witness);
        let examples = examples.chain(case.avro.example(&case.pair(), None));
        messages.extend(examples.map(|example| hex::decode(example.hex.unwrap()).unwrap()));
    }
    trials
}

fn read(case: &Case, bytes: &[u8]) -> Witness {
    let message = case.avro.write(case.writer.side(0), &case.settings, Payload::Bare(bytes)).unwrap();
    case.avro.read(&case.pair(), &message)
}

/// For each trial, an object with `read` or `error` for each message.
fn run_decoder(program: &str, script: &str, client: Client, trials: &[Trial]) -> Vec<Value> {
    let mut command = Command::new(program);
    command.arg(format!("{DECODERS}/{script}")).arg(client.word()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let line = |Trial { case, messages }: &Trial| {
        let messages: Vec<String> = messages.iter().map(hex::encode).collect();
        json!({"writer": case.writer.source.main(), "reader": case.reader.source.main(), "messages": messages})
            .to_string()
    };
    let (input, mut stdin) = (trials.iter().map(line).collect::<Vec<_>>().join("\n"), child.stdin.take().unwrap());
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{script} failed");
    lines(str::from_utf8(&output.stdout).unwrap()).collect()
}

/// What apache-avro reads is encoded again under the reader's schema, so that Skew can show it in its own way.
fn read_in_rust(case: &Case, mut bytes: &[u8]) -> Result<Value, apache_avro::Error> {
    let texts = [&case.writer, &case.reader].map(|version| version.source.main());
    let (writer, reader) = (Schema::parse_str(texts[0])?, Schema::parse_str(texts[1])?);
    let decoder = GenericDatumReader::builder(&writer).maybe_reader_schema((texts[0] != texts[1]).then_some(&reader));
    let value = decoder.build()?.read_value(&mut bytes)?;
    let again = GenericDatumWriter::builder(&reader).validate(false).build()?.write_value_to_vec(value)?;
    Ok(case.avro.records(&case.reader.schema, &again, 1).pop().unwrap_or_default())
}

/// Skew names a branch where a union has several named ones. Most libraries give the bare value.
fn is_same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs))
            if ours.len() == theirs.len() && ours.keys().all(|it| theirs.contains_key(it)) =>
        {
            ours.iter().all(|(key, value)| is_same(value, &theirs[key]))
        }
        (Value::Object(branch), _) => {
            branch.len() == 1
                && branch.iter().all(|(name, value)| name.contains(char::is_uppercase) && is_same(value, theirs))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| is_same(ours, theirs))
        }
        (Value::Number(left), Value::Number(right)) => match (left.as_f64().unwrap(), right.as_f64().unwrap()) {
            _ if left.is_i64() && right.is_i64() => left == right,
            // Skew shows a float by its shortest digits, and the libraries widen it.
            (left, right) if left.fract() != 0.0 => left as f32 == right as f32,
            (left, right) => left == right,
        },
        _ => ours == theirs,
    }
}

/// avsc gives the stored value of a logical type, which Skew shows when the type is left out.
fn without_logical_types(case: &Case) -> Case {
    let [writer, reader] = [&case.writer, &case.reader].map(|it| it.source.main().replace("logicalType", "other"));
    Case { settings: case.settings.clone(), ..Case::new(&writer, &reader) }
}

fn compare(client: Client, outcomes: impl FnOnce(&[Trial]) -> Vec<Value>) {
    let trials = trials(client);
    let outcomes = outcomes(&trials);
    assert_eq!(outcomes.len(), trials.len());
    let (mut read_alike, mut failed_alike, mut stricter, mut wrong) = (0, 0, 0, Vec::new());
    for (Trial { case, messages }, outcomes) in trials.iter().zip(outcomes) {
        let plain = (client == Client::Avsc).then(|| without_logical_types(case));
        let pair_fails = case.avro.wire(&case.pair(), Reading::Whole) == Wire::Fails;
        for (bytes, theirs) in messages.iter().zip(outcomes.as_array().unwrap()) {
            let ours = read(plain.as_ref().unwrap_or(case), bytes);
            match (&ours.read, theirs.get("read")) {
                (Some(ours), Some(theirs)) if is_same(ours, theirs) => read_alike += 1,
                (None, None) => failed_alike += 1,
                // apache-avro converts some values that the specification doesn't, such as a small long to an int.
                // fastavro gets past an ambiguous alias if the fields come in one order.
                (None, Some(_))
                    if [Client::Rust, Client::Fastavro].contains(&client)
                        && pair_fails
                        && case.registry() == Ok(false) =>
                {
                    stricter += 1
                }
                _ => {
                    let [writer, reader] =
                        [&case.writer, &case.reader].map(|it| it.source.main().replace([' ', '\n'], ""));
                    let outcome = ours.read.map_or(ours.error.unwrap_or_default(), |it| it.to_string());
                    wrong.push(format!(
                        "{writer}\n{reader}\nwritten {}\nSkew {outcome}\n{client} {theirs}\n",
                        ours.written
                    ));
                }
            }
        }
    }
    println!(
        "{client}: {} pairs; {read_alike} messages read alike, {failed_alike} failed alike, {stricter} failed only in Skew",
        trials.len()
    );
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} messages differ, such as:\n{}", wrong.len(), wrong[..wrong.len().min(5)].join("\n"));
    assert!(read_alike > 1_000 && failed_alike > 500);
}

#[test]
#[ignore = "needs the library; tests/clients/run installs it"]
fn fastavro() {
    compare(Client::Fastavro, |trials| run_decoder("python3", "decode.py", Client::Fastavro, trials));
}

#[test]
#[ignore = "needs the library; tests/clients/run installs it"]
fn python_avro() {
    compare(Client::PythonAvro, |trials| run_decoder("python3", "decode.py", Client::PythonAvro, trials));
}

#[test]
#[ignore = "needs the library; tests/clients/run installs it"]
fn avsc() {
    compare(Client::Avsc, |trials| run_decoder("node", "decode.cjs", Client::Avsc, trials));
}

#[test]
fn rust() {
    let outcome = |case: &Case, bytes: &[u8]| match read_in_rust(case, bytes) {
        Ok(read) => json!({"read": read}),
        Err(error) => json!({"error": error.to_string().chars().take(200).collect::<String>()}),
    };
    let outcomes = |trial: &Trial| trial.messages.iter().map(|bytes| outcome(&trial.case, bytes)).collect();
    compare(Client::Rust, |trials| trials.iter().map(outcomes).collect());
}
