//! Apache Avro's own IDL files, each against the JSON that its compiler gives.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use skew_json_text::Node;
use skew_model::{Format, Pair, Settings, Side, Source};

use crate::{AvroIdl, definitions::Definitions, linked::Linked};

fn read_all(folder: &Path, prefix: &str, files: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            read_all(&entry.path(), &format!("{name}/"), files);
        } else {
            files.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
}

/// All that a protocol says, wherever it happens to define each type.
fn protocol(source: &Source) -> Value {
    let linked = Linked::new(source).unwrap();
    let definitions = Definitions::of(&linked.types);
    let header: BTreeMap<_, _> = linked.main.header.iter().map(|it| (&it.key, it.value.to_value())).collect();
    let types: BTreeMap<_, _> = definitions.all.iter().map(|it| (&it.name, definitions.plain(it))).collect();
    let messages: BTreeMap<_, _> = linked.messages.iter().map(|it| (&it.key, it.value.to_value())).collect();
    json!({"header": header, "types": types, "messages": messages})
}

fn schema(source: &Source) -> Option<Value> {
    let linked = Linked::new(source).unwrap();
    let definitions = Definitions::of(&linked.types);
    let namespace = linked.main.namespace.as_ref().and_then(Node::as_str).unwrap_or_default();
    let all_types = || linked.types.iter().map(|it| definitions.mention(it, "")).collect();
    let root = linked.main.main.as_ref().map_or_else(all_types, |main| definitions.mention(main, namespace));
    definitions.inline(root, &mut Default::default(), 0)
}

#[test]
#[ignore = "needs Apache Avro's `lang/java/idl/src/test/idl` folder in $AVRO_IDL_TESTS"]
fn all_of_apaches_pairs_match() {
    let corpus = PathBuf::from(env::var_os("AVRO_IDL_TESTS").expect("AVRO_IDL_TESTS is set"));
    let outputs = fs::read_dir(corpus.join("output")).unwrap();
    let (mut files, mut matched) = (BTreeMap::new(), 0);
    read_all(&corpus.join("input"), "", &mut files);
    read_all(&corpus.join("putOnClassPath"), "", &mut files);
    for output in outputs.map(|entry| entry.unwrap().path()) {
        let is_schema = output.extension().unwrap() == "avsc";
        let name = format!("{}{}.avdl", output.file_stem().unwrap().display(), if is_schema { "_schema" } else { "" });
        let sources = [Source::new(&files[&name], &files), Source::alone(&fs::read_to_string(&output).unwrap())];
        if is_schema {
            assert_eq!(schema(&sources[0]).unwrap(), schema(&sources[1]).unwrap(), "{name}");
        } else {
            assert_eq!(protocol(&sources[0]), protocol(&sources[1]), "{name}");
        }
        let format = AvroIdl::default();
        let roots = format.parse(&sources[0], &Settings::default()).schema.map(|it| format.roots(&it));
        assert!(roots.is_some() || protocol(&sources[1])["types"] == json!({}), "{name}");
        for root in roots.unwrap_or_default().into_iter().filter(|_| !is_schema) {
            let settings = Settings { message: Some(root), ..Settings::default() };
            let schemas = sources.each_ref().map(|source| format.parse(source, &settings).schema.unwrap());
            let side = |index: usize| Side { index, name: "", source: &sources[index], schema: &schemas[index] };
            assert!(format.same(&Pair::new(side(0), side(1), &settings)), "{name}: {:?}", settings.message);
        }
        matched += 1;
    }
    assert_eq!(matched, 18);
}
