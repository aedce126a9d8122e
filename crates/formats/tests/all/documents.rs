//! YAML, AsyncAPI and OpenAPI, from the files to the fixes.

use skew_engine::Engine;
use skew_model::{FormatId, InputFile, Opened, Problem, Report, Review, ServiceRole, Status, Version, Wire};

fn open(files: &[(&str, &str)]) -> Opened {
    let files =
        Vec::from_iter(files.iter().map(|(path, text)| InputFile { path: (*path).into(), bytes: (*text).into() }));
    skew_intake::split_subjects(skew_intake::open(&files))
}

fn loaded(mut review: Review) -> Result<Engine, Problem> {
    let prepared = skew_intake::prepare(&mut review);
    if let Some(error) = prepared.problems.into_iter().find(Problem::is_error) {
        return Err(error);
    }
    let mut engine = skew_formats::engine(prepared.engine, review.format);
    engine.load(review);
    Ok(engine)
}

fn pasted(old: &str, new: &str) -> Result<Engine, Problem> {
    loaded(Review::new(vec![Version::new(old), Version::new(new)]))
}

/// The line that the worst change points at, and the newest text after each fix for it.
fn line_and_fixes(engine: &Engine) -> (String, Vec<String>) {
    let report = engine.report();
    let change = report.changes.first().unwrap_or_else(|| panic!("{:?}", report.problems));
    let text = &engine.review().versions[change.version].text;
    let line = text.lines().nth(change.at.as_ref().unwrap().line as usize - 1).unwrap().trim().to_owned();
    let key = &change.findings[0];
    let fixes = engine.fixes(key.reader, key.writer, &key.rule, &key.path).into_iter();
    (line, fixes.flat_map(|fix| fix.edits).filter(|edit| edit.version == 1).map(|edit| edit.text).collect())
}

fn directions(report: &Report) -> (Option<Wire>, Option<Wire>) {
    (report.wire[1][0], report.wire[0][1])
}

const ORDER: &str = "# An order\ntype: record\nname: Order\nfields:\n  - name: id  # ours\n    type: string\n";

#[test]
fn avro_in_yaml_gets_its_finding_and_its_fix_on_its_own_lines() {
    let new = format!("{ORDER}  - name: depot\n    type: string # né\n");
    for line_break in ["\n", "\r\n"] {
        let (line, fixes) = line_and_fixes(&pasted(ORDER, &new.replace('\n', line_break)).unwrap());
        assert_eq!(line, "- name: depot");
        assert!(fixes.contains(&format!("{new}    default: \"\"\n")), "{fixes:#?}");
    }
}

#[test]
fn a_removed_field_comes_back_as_a_block() {
    let old = format!("{ORDER}  - name: depot\n    type: string\n");
    let (line, fixes) = line_and_fixes(&pasted(&old, ORDER).unwrap());
    assert_eq!((line.as_str(), fixes.contains(&old)), ("- name: depot", true), "{fixes:#?}");
}

#[test]
fn json_schema_in_yaml_is_edited_in_the_style_that_it_has() {
    let schema = |required: &str| {
        format!("type: object\nrequired:{required}\nproperties:\n  id: {{type: string}}\n  qty: {{type: integer}}\n")
    };
    for (old, new) in
        [(" [id]", " [id, qty]"), ("\n- id # key", "\n- id # key\n- qty"), ("\n  - id", "\n  - qty\n  - id")]
    {
        let (_, fixes) = line_and_fixes(&pasted(&schema(old), &schema(new)).unwrap());
        assert!(fixes.contains(&schema(old)), "{fixes:#?}");
    }
}

#[test]
fn a_syntax_error_has_its_line() {
    let report = pasted(ORDER, &format!("{ORDER} - oops: [\n")).unwrap().report();
    assert_eq!((report.assessment.status, report.problems[0].line), (Status::Invalid, Some(7)));
}

fn asyncapi_3(money: &str, note: &str) -> String {
    format!(
        "asyncapi: 3.0.0
channels:
  orders:
    messages:
      placed: {{$ref: '#/components/messages/Placed'}}
      noted:
        name: Noted
        payload: {{type: {note}}}
operations:
  announce:
    action: send
    channel: {{$ref: '#/channels/orders'}}
    messages: [{{$ref: '#/channels/orders/messages/placed'}}]
  bill: {{action: receive, channel: {{$ref: '#/channels/orders'}}}}
components:
  messages:
    Placed:
      payload: {{$ref: '#/components/schemas/Order'}}
  schemas:
    Order:
      type: object
      properties:
        total: {{$ref: '#/components/schemas/Money'}}
        parent: {{$ref: '#/components/schemas/Order'}}
    Money:
      type: object
      properties:
        amount:
          type: {money}
"
    )
}

#[test]
fn the_only_subject_that_changed_needs_no_picking() {
    let (old, new) = (asyncapi_3("number", "string"), asyncapi_3("integer", "string"));
    let engine = pasted(&old, &new).unwrap();
    assert_eq!(
        (engine.review().message.as_deref(), directions(&engine.report())),
        (Some("Placed"), (Some(Wire::Fails), Some(Wire::Safe)))
    );
    let (line, fixes) = line_and_fixes(&engine);
    assert_eq!((line.as_str(), fixes.contains(&old)), ("amount:", true), "{fixes:#?}");
    let version = engine.version(1);
    let services = Vec::from_iter(version.services.iter().map(|it| (it.name.as_str(), it.role)));
    assert_eq!(services, [("announce", ServiceRole::Producer), ("bill", ServiceRole::Consumer)]);
    assert_eq!(version.roots, ["Placed", "Noted"]);
}

#[test]
fn one_subject_never_answers_for_several_that_changed() {
    let (old, new) = (asyncapi_3("integer", "string"), asyncapi_3("number", "boolean"));
    assert!(pasted(&old, &new).err().unwrap().message.contains("`Placed` and `Noted`"));
    let statuses = open(&[("v1.yaml", &old), ("v2.yaml", &new)])
        .reviews
        .into_iter()
        .map(|it| loaded(it).unwrap().assessment().status);
    assert_eq!(Vec::from_iter(statuses), [Status::Ordered, Status::Rejected]);
}

fn asyncapi_2(schema_format: &str, payload: &str) -> String {
    format!(
        "asyncapi: '2.6.0'\nchannels:\n  orders:\n    subscribe:\n      message:\n        schemaFormat: {schema_format}\n        payload: {payload}\n"
    )
}

#[test]
fn a_protobuf_payload_is_traced_line_by_line() {
    let document = |kind: &str| {
        let lines =
            ["syntax = \"proto3\";", "", "message Order {", "  string id = 1;", &format!("  {kind} qty = 2;"), "}"];
        let block: String = lines
            .iter()
            .map(|line| if line.is_empty() { "\n".into() } else { format!("\n          {line}") })
            .collect();
        asyncapi_2("application/vnd.google.protobuf;version=3", &format!("|{block}"))
    };
    let engine = pasted(&document("int64"), &document("int32")).unwrap();
    assert_eq!(engine.report().format, FormatId::Protobuf);
    let (line, fixes) = line_and_fixes(&engine);
    assert_eq!((line.as_str(), fixes.contains(&document("int64"))), ("int32 qty = 2;", true), "{fixes:#?}");
}

#[test]
fn a_payload_in_another_file_is_asked_for_and_then_followed() {
    let document = asyncapi_2("application/vnd.apache.avro;version=1.9.0", "{$ref: './order.yaml'}");
    let asked = pasted(&document, &document).unwrap().report();
    assert_eq!(asked.problems[0].missing_file.as_deref(), Some("order.yaml"));
    let changed = ORDER.replace("string", "long");
    let files = [
        ("v1/api.yaml", &*document),
        ("v1/order.yaml", ORDER),
        ("v2/api.yaml", &document),
        ("v2/order.yaml", &changed),
    ];
    let report = loaded(open(&files).reviews.remove(0)).unwrap().report();
    let at = report.changes[0].at.as_ref().unwrap();
    assert_eq!((report.assessment.status, at.file.as_deref(), at.line), (Status::Rejected, Some("order.yaml"), 5));
}

#[test]
fn a_payload_format_that_is_not_read_is_named() {
    let document = asyncapi_2("application/raml+yaml;version=1.0", "{type: string}");
    assert!(pasted(&document, &document).unwrap().report().problems[0].message.contains("raml"));
}

fn openapi(version: &str, schemas: &str) -> String {
    format!(r#"{{"openapi": "{version}", "paths": {{}}, "components": {{"schemas": {{{schemas}}}}}}}"#)
}

#[test]
fn openapi_3_0_honours_nullable() {
    let note = |nullable| openapi("3.0.3", &format!(r#""Note": {{"type": "string", "nullable": {nullable}}}"#));
    assert_eq!(directions(&pasted(&note(true), &note(false)).unwrap().report()), (Some(Wire::Fails), Some(Wire::Safe)));
}

#[test]
fn a_fix_for_openapi_3_0_writes_only_types_that_it_has() {
    let note = |version, kind: &str| {
        openapi(version, &format!(r#""Note": {{"type": "object", "properties": {{"a": {{{kind}}}}}}}"#))
    };
    let string = r#""type": "string""#;
    let fixes = |old: String, version| line_and_fixes(&pasted(&old, &note(version, string)).unwrap()).1;
    let lists_types = |fixes: Vec<String>| fixes.iter().any(|text| text.contains(r#""type": ["#));
    for old in [r#""type": "integer""#, r#""type": "string", "nullable": true"#] {
        assert!(!lists_types(fixes(note("3.0.3", old), "3.0.3")), "{old}");
    }
    assert!(lists_types(fixes(note("3.1.0", r#""type": "integer""#), "3.1.0")));
    let from_3_1 = fixes(note("3.1.0", r#""type": ["string", "null"]"#), "3.0.3");
    assert_eq!(from_3_1[0], note("3.0.3", r#""type": "string", "nullable": true"#));
}

#[test]
fn a_keyword_that_starts_to_count_is_judged_and_not_asked_about() {
    let schemas = r##""A": {"$ref": "#/components/schemas/B", "maxLength": 3}, "B": {"type": "string"}"##;
    let versions = ["3.0.3", "3.1.0"].map(|version| Version::new(openapi(version, schemas)));
    let report = loaded(Review { message: Some("A".into()), ..Review::new(versions.into()) }).unwrap().report();
    assert_eq!(directions(&report).0, Some(Wire::Fails));
    assert!(report.changes.iter().all(|it| it.answers.is_empty()), "{:#?}", report.changes);
}

#[test]
fn added_and_removed_subjects_are_listed_and_a_removal_is_never_safe() {
    let (old, new) = (openapi("3.1.0", r#""A": {}, "B": {}"#), openapi("3.1.0", r#""A": {}, "C": {}"#));
    let opened = open(&[("v1.json", &old), ("v2.json", &new)]);
    let subjects = Vec::from_iter(opened.reviews.iter().map(|it| (it.subject.as_deref().unwrap(), it.versions.len())));
    assert_eq!(subjects, [("A", 2), ("C", 1)]);
    assert!(opened.problems[0].message.contains("`B`") && opened.problems[1].message.contains("`C`"));
    assert!(pasted(&old, &new).is_err());
}

#[test]
fn a_subject_that_needs_a_file_asks_for_it_before_one_is_picked() {
    let document = openapi("3.1.0", r#""A": {}, "B": {"$ref": "money.json"}"#);
    assert_eq!(pasted(&document, &document).err().unwrap().missing_file.as_deref(), Some("money.json"));
}

/// Each subject that is not safe after an edit to `old`, with the path of its worst change.
fn concerns(old: &str, (from, to): (&str, &str)) -> Vec<String> {
    assert!(old.contains(from), "{from}");
    let reports = open(&[("v1.yaml", old), ("v2.yaml", &old.replace(from, to))]).reviews.into_iter().map(|review| {
        let engine = loaded(review).unwrap();
        (engine.review().message.clone().unwrap(), engine.report())
    });
    let concerns = reports.filter(|(_, report)| report.assessment.status != Status::Safe);
    concerns.map(|(name, it)| format!("{name} {:?} {}", it.assessment.status, it.changes[0].path)).collect()
}

const SHOP: &str = "openapi: 3.0.3
info: {title: Shop}
paths:
  /orders:
    get:
      summary: Lists
      parameters: [{name: q, in: query}]
      responses:
        '200': {schema: {$ref: '#/components/schemas/Order'}}
        default: {$ref: '#/components/responses/Bad'}
components:
  responses:
    Bad: {schema: {properties: {description: {type: boolean}}}}
  schemas:
    Order: {type: object, properties: {id: {type: string}}}
    User: {type: integer}
";

#[test]
fn a_change_outside_the_schemas_needs_review_and_says_where() {
    for (edit, place) in [
        (("/orders", "/sales"), "paths./orders"),
        (("in: query", "in: query, required: true"), "paths./orders.get.parameters.query.q"),
        (("[{name", "[{name: r, in: query, required: true}, {name"), "paths./orders.get.parameters.query.r"),
        (("schemas/Order", "schemas/User"), "paths./orders.get.responses.200.schema"),
        (("boolean", "number"), "#/components/responses/Bad.schema.properties.description"),
    ] {
        assert_eq!(concerns(SHOP, edit), [format!("rest-of-document NeedsReview {place}")]);
    }
    let events = asyncapi_3("number", "string");
    let headers = ("    Placed:\n", "    Placed:\n      headers: {type: object}\n");
    assert_eq!(concerns(&events, headers), ["Placed NeedsReview message.headers"]);
    let address = ("  orders:\n", "  orders:\n    address: sales\n");
    assert_eq!(concerns(&events, address), ["rest-of-document NeedsReview channels.orders"]);
    let moved = pasted(&events, &events.replace(address.0, address.1)).unwrap();
    assert_eq!(moved.assessment().status, Status::NeedsReview);
}

#[test]
fn ordinary_edits_to_an_openapi_document_are_safe() {
    for edit in [
        ("Shop", "Store"),
        ("Lists", "Finds"),
        ("3.0.3", "3.1.0"),
        ("paths:\n", "paths:\n  /users: {get: {responses: {}}}\n"),
        ("    get:\n", "    delete: {responses: {}}\n    get:\n"),
        ("[{name", "[{name: page, in: query}, {name"),
        ("{id:", "{note: {type: string}, id:"),
    ] {
        assert_eq!(concerns(SHOP, edit), [""; 0], "{edit:?}");
    }
    assert_eq!(concerns(SHOP, ("{type: string}", "{type: number}")), ["Order Rejected id"]);
}

#[test]
fn the_last_subject_is_checked_although_the_others_were_removed() {
    let edit = ("{type: string}}}\n    User: {type: integer}", "{type: number}}}");
    assert_eq!(concerns(SHOP, edit), ["Order Rejected id"]);
}

#[test]
fn a_payload_that_changes_its_format_is_an_error_in_the_new_version() {
    let [old, new] =
        ["application/schema+json", "application/vnd.apache.avro"].map(|it| asyncapi_2(it, "{type: string}"));
    assert_eq!(pasted(&old, &new).err().unwrap().version, Some(1));
}

fn statuses(files: &[(&str, &str)]) -> Vec<Status> {
    open(files).reviews.into_iter().map(|review| loaded(review).unwrap().assessment().status).collect()
}

#[test]
fn files_that_share_a_name_are_kept_apart() {
    let document = openapi("3.1.0", r#""O": {"prefixItems": [{"$ref": "./a/x.yaml"}, {"$ref": "b/x.yaml"}]}"#);
    let status = |kind| {
        let versions = [("v1", "type: string"), ("v2", kind)].map(|(folder, kind)| {
            let pointer = "type: array\nitems: {$ref: ./kind.yaml}";
            let texts = [("api.json", &*document), ("a/x.yaml", pointer), ("b/x.yaml", pointer)];
            let texts = texts.into_iter().chain([("a/kind.yaml", "type: string"), ("b/kind.yaml", kind)]);
            Vec::from_iter(texts.map(|(name, text)| (format!("{folder}/{name}"), text)))
        });
        statuses(&Vec::from_iter(versions.iter().flatten().map(|(name, text)| (name.as_str(), *text))))
    };
    assert_eq!(["type: string", "type: integer"].map(status), [[Status::Safe], [Status::Rejected]]);
}

#[test]
fn keywords_beside_a_later_ref_count() {
    let document = |kind: &str| {
        let middle = format!(r##"{{"$ref": "#/x/base", "properties": {{"n": {{"type": "{kind}"}}}}}}"##);
        let rest = format!(r#""x": {{"middle": {middle}, "base": {{"type": "object"}}}}, "paths""#);
        openapi("3.1.0", r##""O": {"$ref": "#/x/middle"}"##).replace(r#""paths""#, &rest)
    };
    assert!(
        statuses(&[("v1.json", &document("integer")), ("v2.json", &document("string"))]).contains(&Status::Rejected)
    );
}

#[test]
fn an_addition_that_overrides_something_needs_review() {
    let inherited = SHOP.replace("    get:\n", "    parameters: [{name: r, in: query}]\n    get:\n");
    for edit in [
        ("[{name: q", "[{name: r, in: query, schema: {type: integer}}, {name: q"),
        ("summary: Lists", "servers: [{url: b}]"),
    ] {
        assert_eq!(concerns(&inherited, edit).len(), 1, "{edit:?}");
    }
    assert_eq!(concerns(SHOP, ("paths:", "servers: [{url: b}]\npaths:")), [""; 0]);
}

#[test]
fn a_component_may_allow_any_value() {
    let document = openapi("3.0.3", r#""Any": {"description": "Any value"}"#);
    assert_eq!(pasted(&document, &document).unwrap().assessment().status, Status::Safe);
}

#[test]
fn closing_an_object_is_not_offered_where_it_would_forbid_another_part() {
    let titles = |schema: &dyn Fn(&str) -> String| {
        let engine = pasted(&schema(""), &schema(r#", "c": {"type": "string"}"#)).unwrap();
        let fixes =
            engine.report().findings.into_iter().map(|it| engine.fixes(it.reader, it.writer, &it.rule, &it.path));
        String::from_iter(fixes.flatten().map(|fix| fix.title))
    };
    let part = |more: &str| format!(r#"{{"type": "object", "properties": {{"b": {{}}{more}}}}}"#);
    assert!(titles(&part).contains("Close"));
    let whole =
        |more: &str| format!(r#"{{"allOf": [{{"type": "object", "properties": {{"a": {{}}}}}}, {}]}}"#, part(more));
    assert!(!titles(&whole).contains("Close"));
}
