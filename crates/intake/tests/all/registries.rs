use serde_json::{Value, json};
use skew_model::{FormatId, Mode, Policy};

use super::*;

fn answer(subject: &str, version: u32) -> Value {
    json!({"subject": subject, "version": version, "id": version, "deleted": false, "schema": ORDER.replace("id", &format!("f{version}"))})
}

fn proto(subject: &str, version: u32, imports: &[(&str, i64)]) -> Value {
    let references = imports
        .iter()
        .map(|(name, version)| json!({"name": format!("{name}.proto"), "subject": name, "version": version}));
    let schema = format!("message M{version} {{}} // {subject}");
    json!({"subject": subject, "version": version, "schemaType": "PROTOBUF", "deleted": false, "references": references.collect::<Value>(), "schema": schema})
}

fn topic() -> Vec<(Value, Value)> {
    let key = |kind: &str, subject: Value| json!({"keytype": kind, "subject": subject, "magic": 0});
    let schema_key =
        |subject, version: u32| json!({"keytype": "SCHEMA", "subject": subject, "version": version, "magic": 1});
    let schema = |subject, version| (schema_key(subject, version), answer(subject, version));
    let mode = |subject, mode: &str| (key("CONFIG", subject), json!({"compatibilityLevel": mode}));
    vec![
        (json!({"keytype": "NOOP", "magic": 0}), Value::Null),
        mode(Value::Null, "FULL"),
        schema("orders", 1),
        schema("orders", 2),
        schema("orders", 3),
        (schema_key("orders", 2), Value::Null),
        (key("CONFIG", json!("orders")), json!({"compatibilityLevel": "none", "compatibilityPolicy": "LENIENT"})),
        (key("MODE", json!("orders")), json!({"mode": "READONLY"})),
        schema("users", 1),
        (key("DELETE_SUBJECT", json!("users")), json!({"subject": "users", "version": 1})),
        schema("users", 2),
        mode(json!("users"), "FORWARD"),
        schema("gone", 1),
        (key("DELETE_SUBJECT", json!("gone")), json!({"subject": "gone", "version": 1})),
        (key("CLEAR_SUBJECT", json!("gone")), json!({"subject": "gone"})),
        (key("CONFIG", json!("users")), Value::Null),
    ]
}

#[test]
fn a_dump_is_replayed_however_it_was_printed() {
    let text = |value: &Value| if value.is_null() { String::new() } else { value.to_string() };
    type Printer<'a> = &'a dyn Fn(&Value, &Value) -> String;
    let printers: [Printer; 7] = [
        &|key, value| format!("{key}\t{value}\n"),
        &|key, value| format!("{key}-{value}\r\n"),
        &|key, value| format!("{key} {}\n", text(value)),
        &|key, value| format!("CreateTime:1700\tOffset:3\t{key}\t{value}\n"),
        &|key, value| format!("{key:#}\n{value:#}\n"),
        &|key, value| {
            format!("{:#}\n", json!({"topic": "_schemas", "key": text(key), "value": text(value), "offset": 1}))
        },
        &|key, value| {
            format!("{}\n", json!({"topic": "s", "key": text(key), "payload": value.as_object().map(|_| text(value))}))
        },
    ];
    for print in printers {
        let dump: String = topic().iter().map(|(key, value)| print(key, value)).collect();
        let opened = paste(dump + "Processed a total of 16 messages\n");
        let [orders, users] = &opened.reviews[..] else { panic!("{opened:?}") };
        assert_eq!(
            (names(orders), orders.mode, orders.policy),
            (vec!["v1".into(), "v3".into()], Mode::None, Policy::Lenient)
        );
        assert_eq!((users.mode, users.versions[0].deleted, users.versions[1].deleted), (Mode::Full, true, false));
        assert_eq!((opened.is_export, opened.mode_known.len(), opened.problems), (true, 2, vec![]));
        assert_eq!(opened.understood, "Read 4 versions of 2 subjects from a dump of the `_schemas` topic.");
    }
}

#[test]
fn a_dump_with_no_keys_cannot_place_its_modes() {
    let opened = paste(topic().iter().map(|(_, value)| format!("{value}\n")).collect::<String>());
    assert_eq!((opened.reviews.len(), opened.mode_known.len()), (3, 0));
    assert!(opened.problems.iter().any(|it| it.message.contains("with its keys")));
}

#[test]
fn a_list_is_ordered_by_number() {
    let mut deleted = answer("orders", 2);
    deleted["deleted"] = true.into();
    let opened = paste(json!([answer("orders", 10), deleted, answer("orders", 9)]).to_string());
    assert!(opened.is_export && opened.mode_known.is_empty());
    let review = only(opened);
    assert_eq!(names(&review), ["v2", "v9", "v10"]);
    assert_eq!(
        (review.subject.as_deref(), review.format, review.versions[0].deleted),
        (Some("orders"), Some(FormatId::Avro), true)
    );
    assert!(review.versions[2].text.contains("\n  \"fields\": [{\"name\": \"f10\""), "{}", review.versions[2].text);
}

#[test]
fn a_proposal_and_a_mode_join_the_registrys_history() {
    let list = json!([answer("orders", 1), answer("orders", 2)]).to_string();
    let opened =
        open_files(&[("list.json", &list), ("new.avsc", ORDER), ("config.json", r#"{"compatibilityLevel":"FULL"}"#)]);
    assert_eq!((opened.is_export, &opened.mode_known[..]), (false, &["orders".to_owned()][..]));
    let review = only(opened);
    assert_eq!((names(&review).join(" "), review.mode), ("v1 v2 new".into(), Mode::Full));
}

#[test]
fn two_answers_that_disagree_are_both_kept() {
    let (one, mut other) = (answer("orders", 1).to_string(), answer("orders", 1));
    other["schema"] = ORDER.into();
    assert_eq!(names(&only(open_files(&[("a", &one), ("b", &other.to_string())]))), ["v1", "v1 (2)"]);
    assert_eq!(names(&only(open_files(&[("a", &one), ("b", &one)]))), ["v1"]);
}

#[test]
fn references_resolve_transitively_and_survive_cycles() {
    let all = [
        proto("currency", 1, &[]),
        proto("currency", 2, &[("money", 1)]),
        proto("money", 1, &[("currency", -1)]),
        proto("money", 2, &[]),
        proto("orders", 1, &[("money", 1)]),
    ];
    let opened = paste(json!(all).to_string());
    let orders = &opened.reviews[0];
    assert_eq!((orders.subject.as_deref(), orders.format), (Some("orders"), Some(FormatId::Protobuf)));
    assert_eq!(
        json!(orders.versions[0].files),
        json!({"currency.proto": all[1]["schema"], "money.proto": all[2]["schema"]})
    );
}

#[test]
fn a_reference_stays_in_its_context() {
    let all = json!([proto("money", 1, &[]), proto(":.eu:money", 1, &[]), proto(":.eu:a", 1, &[("money", 1)])]);
    assert!(paste(all.to_string()).reviews[0].versions[0].files["money.proto"].ends_with(":.eu:money"));
}

#[test]
fn a_missing_reference_is_asked_for_and_a_file_can_supply_it() {
    let orders = proto("orders", 1, &[("money", 3)]).to_string();
    let problem = &paste(&orders).problems[0];
    assert!(
        problem.message.contains("/subjects/money/versions/3")
            && problem.missing_file.as_deref() == Some("money.proto")
    );
    let review = only(open_files(&[("orders.json", &orders), ("lib/money.proto", PROTO)]));
    assert_eq!((review.versions.len(), &*review.versions[0].files["money.proto"]), (1, PROTO));
}

#[test]
fn glue_answers_are_read() {
    let arn = "arn:aws:glue:eu-west-1:1:schema/shop/orders";
    let version = |number: u32| json!({"SchemaVersionId": "a", "SchemaDefinition": JSON_SCHEMA, "DataFormat": "JSON", "SchemaArn": arn, "VersionNumber": number});
    let schema = json!({"SchemaArn": arn, "Compatibility": "FULL_ALL"});
    let review = only(paste(format!("{:#}\n{:#}\n{schema:#}", version(2), version(1))));
    assert_eq!((names(&review).join(" "), review.subject.as_deref()), ("v1 v2".into(), Some("orders")));
    assert_eq!((review.format, review.mode), (Some(FormatId::JsonSchema), Mode::FullTransitive));
}

#[test]
fn an_answers_type_settles_the_format() {
    let text = json!({"schemaType": "JSON", "schema": r#"{"type": "string"}"#}).to_string();
    assert_eq!(only(paste(&text)).format, Some(FormatId::JsonSchema));
    assert_eq!(prepared(review_of(&[&text])).0.format, Some(FormatId::JsonSchema));
}

#[test]
fn a_damaged_record_spoils_only_its_own_version() {
    let [a, b, c] = [1, 2, 3].map(|version| proto("orders", version, &[]).to_string());
    let (cut, key) = (&b[..b.len() - 9], r#"{"keytype":"SCHEMA","subject":"orders","version":2}"#);
    for (text, line) in [
        (format!("{a}\n{cut}\n{c}\n"), 2),
        (format!("[{a},{},{c}]", b.replace("[]", "[")), 1),
        (format!("[{a},\n{c},\n{cut}"), 3),
        (format!("{{\"subject\":\"orders\",\"version\":2,\"schema\":7}}\n{a}\n{c}"), 1),
        (format!("{a}\n{key}\t{{\"sub\n{c}"), 2),
        (format!("{a}\n{c}\n{key}"), 3),
    ] {
        let opened = paste(&text);
        let empty: Vec<bool> = opened.reviews[0].versions.iter().map(|it| it.text.is_empty()).collect();
        assert_eq!(empty, [false, true, false], "{text}");
        let said = format!("line {line}, so `v2` of `orders` is empty");
        assert!(matches!(&opened.problems[..], [it] if it.message.contains(&said)), "{text}: {:?}", opened.problems);
    }
}

#[test]
fn a_cut_off_history_gets_no_verdict_but_an_export_goes_on() {
    let cut = format!("[{},\n{},", answer("orders", 1), answer("orders", 2));
    assert!(refusal(paste(&cut)).message.contains("cut off"));
    let opened = paste(format!("{cut}{},{{\"sub", answer("users", 1)));
    assert!(opened.reviews.len() == 2 && opened.problems[0].message.contains("line 2, which is left out"));
}

#[test]
fn answers_with_no_schema_say_what_they_are() {
    assert!(refusal(paste("[1,2,3]")).message.contains("version numbers"));
    assert!(
        refusal(paste(r#"{"error_code":40401,"message":"Subject not found."}"#)).message.contains("Subject not found")
    );
    assert!(refusal(paste(r#"{"compatibilityLevel":"FULL"}"#)).message.contains("no schema"));
    let list = json!([answer("orders", 1), answer("orders", 2)]).to_string();
    assert!(prepared(review_of(&[&list])).1[0].message.contains("list of 2 schemas"));
}

#[test]
fn references_cannot_multiply_an_export_without_bound() {
    let mut large = proto("large", 1, &[]);
    large["schema"] = format!("message A {{}} //{}", "x".repeat(1 << 20)).into();
    let users = (0..300).map(|index| proto(&format!("s{index}"), 1, &[("large", 1)]));
    let opened = paste(users.chain([large]).collect::<Value>().to_string());
    assert!(opened.reviews.len() == 255 && opened.problems[0].message.contains("256 MB"));
}

#[test]
fn what_the_registry_holds_is_marked_as_registered() {
    let (list, request) = (json!([answer("orders", 1), answer("orders", 2)]), json!({"schema": ORDER}));
    let review = only(open_files(&[("a", &list.to_string()), ("b", &request.to_string()), ("c.avsc", ORDER)]));
    assert_eq!(review.versions.iter().map(|it| it.registered).collect::<Vec<_>>(), [true, true, false, false]);
}

#[test]
fn a_proposal_joins_the_wanted_subject_or_the_one_with_its_name() {
    let mut key = answer("orders-key", 1);
    key["schema"] = ORDER.replace("Order", "Key").into();
    let export = file("export.json", json!([key, answer("orders-value", 1)]).to_string());
    let open = |proposal: &str, subject| {
        open_with(&[export.clone(), file("new.avsc", proposal)], &Options::default().subject(subject))
    };
    assert_eq!(only(open(ORDER, Some("orders-key"))).subject.as_deref(), Some("orders-key"));
    assert_eq!(only(open(ORDER, None)).subject.as_deref(), Some("orders-value"));
    assert!(refusal(open(&ORDER.replace("Order", "User"), None)).message.contains("`orders-key` and `orders-value`"));
    assert!(refusal(open(ORDER, Some("users"))).message.contains("`users`"));
}

#[test]
fn a_config_answer_may_stand_before_or_after_its_list() {
    let mut grouped = answer("orders", 1);
    grouped["metadata"] = json!({"properties": {"major": "2"}});
    let list = json!([grouped]);
    let config = json!({"normalize": true, "compatibilityGroup": "major", "compatibilityLevel": "FULL"});
    for text in [format!("{list}\n{config}"), format!("{config:#}\n{list:#}"), format!("{list}{config}")] {
        let review = only(paste(text));
        assert_eq!((review.mode, review.compatibility_group.as_deref()), (Mode::Full, Some("major")));
        assert_eq!(review.versions[0].metadata["major"], "2");
    }
}

#[test]
fn commands_and_headers_around_an_answer_are_passed_over() {
    let (list, config) = (json!([answer("orders", 1), answer("orders", 2)]), r#"{"compatibilityLevel":"FULL"}"#);
    let clean = only(paste(format!("{list}\n{config}")));
    for text in [
        format!("$ curl -s ${{R}}/schemas \\\n  -H 'Accept: */*'\n{list}me@box:~$ curl ${{R}}/config\n{config}%"),
        format!("HTTP/2 200\r\ncontent-type: application/json\r\nvary: Accept\r\n\r\n{list:#}\n{config}"),
        format!(
            "PS C:\\> curl.exe -v r\n* Connected\n> GET / HTTP/1.1\n< HTTP/1.1 200 OK\n<\n{{ [9 bytes data]\n{list}\n{config}"
        ),
        format!("{list}\n$ curl ${{R}}/config\n{config}"),
    ] {
        assert_eq!(only(paste(&text)), clean, "{text}");
    }
    let bare = only(paste(format!("curl $R/subjects/orders/versions/1/schema\n{ORDER}")));
    assert_eq!(bare.versions[0].text.trim(), ORDER);
}

#[test]
fn a_version_that_glue_rejected_is_left_out() {
    let version = |number: u32, status| json!({"SchemaDefinition": ORDER, "DataFormat": "AVRO", "VersionNumber": number, "Status": status});
    let opened = paste(format!("{}{}{}", version(1, "AVAILABLE"), version(2, "FAILURE"), version(3, "PENDING")));
    let review = &opened.reviews[0];
    assert_eq!(
        (names(review).join(" "), review.versions[0].registered, review.versions[1].registered),
        ("v1 v3".into(), true, false)
    );
    assert!(opened.problems[0].message.contains("`v2`"));
}

#[test]
fn pulsars_answers_are_read() {
    let later = ORDER.replace("id", "later");
    let rest = |version: u32, kind, text: &str| json!({"version": version, "type": kind, "timestamp": 1, "data": text, "properties": {}});
    let info =
        |text: &str| json!({"name": "orders", "schema": json(text), "type": "AVRO", "timestamp": 1, "properties": {}});
    for texts in [
        vec![rest(1, "AVRO", &later), rest(0, "AVRO", ORDER), rest(1, "AVRO", &later)],
        vec![json!({"getSchemaResponses": [rest(0, "JSON", ORDER), rest(1, "JSON", &later)]})],
        vec![json!({"version": 0, "schemaInfo": info(ORDER)}), json!({"version": 1, "schemaInfo": info(&later)})],
        vec![info(ORDER), json!({"type": "PROTOBUF", "schema": later, "properties": {}})],
    ] {
        let review = only(open(&texts.iter().map(|text| file("", format!("{text:#}"))).collect::<Vec<_>>()));
        let schemas: Vec<_> = review.versions.iter().map(|version| json(&version.text)).collect();
        assert_eq!((review.format, schemas), (Some(FormatId::Avro), vec![json(ORDER), json(&later)]));
        assert!(review.versions[0].registered);
    }
    let native = rest(0, "PROTOBUF_NATIVE", r#"{"fileDescriptorSet": "AA=="}"#);
    assert!(refusal(paste(native.to_string())).message.contains("PROTOBUF_NATIVE"));
    assert!(refusal(paste(rest(0, "STRING", "").to_string())).message.contains("STRING"));
    let without_schema = json!({"getSchemaResponses": [{"version": 0, "type": "AVRO"}]});
    assert!(refusal(paste(without_schema.to_string())).message.contains("damaged"));
}

#[test]
fn an_answer_is_known_by_its_keys_when_its_schema_looks_like_none() {
    let descriptor =
        json!([{"subject": "a", "version": 1, "deleted": false, "schema": "CgdvLnBy", "schemaType": "PROTOBUF"}]);
    let review = only(paste(descriptor.to_string()));
    assert_eq!((review.format, &*review.versions[0].text), (Some(FormatId::Protobuf), "CgdvLnBy"));
    assert_eq!(only(paste(r#"{"schemaType": "JSON", "schema": "true"}"#)).versions[0].text, "true");
}

#[test]
fn a_list_that_may_hide_something_is_warned_of() {
    let unmarked = json!([{"subject": "orders", "version": 1, "schemaType": "AVRO", "schema": ORDER}]);
    assert!(matches!(&paste(unmarked.to_string()).problems[..], [it] if it.message.contains("deleted")));
    let list = |entries| (0..entries).map(|index| answer(&format!("s{index}"), 1)).collect::<Value>().to_string();
    assert!(matches!(&paste(list(1000)).problems[..], [it] if it.message.contains("offset=1000")));
    assert_eq!(paste(list(999)).problems, []);
}

#[test]
fn a_version_number_may_have_a_point_and_a_rule_set_is_kept() {
    let entry = |version: f64, rules| serde_json::json!({"subject": "s", "version": version, "deleted": false, "schema": ORDER, "ruleSet": rules});
    let list = [entry(10.0, json(r#"{"domainRules": [{"name": "c"}]}"#)), entry(9.0, json(r#"{"domainRules": []}"#))];
    let review = only(paste(serde_json::to_string(&list).unwrap()));
    assert_eq!(names(&review), ["v9", "v10"]);
    assert_eq!(Vec::from_iter(review.versions.iter().map(|it| it.rule_set.is_some())), [false, true]);
}
