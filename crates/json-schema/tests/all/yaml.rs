//! Schemas written in YAML.

use serde_json::json;
use skew_json_schema::JsonSchema;
use skew_model::{Format, Reading, Source, Wire};

use crate::support::{Case, object, problems, schemas};

const ORDER: &str = "\
# Größe
type: object
required: [qty]
properties:
  qty:
    type: integer # how many
";

#[test]
fn findings_the_outline_and_fixes_are_on_the_yaml_lines() {
    let case = schemas(ORDER.replace("integer", "number"), ORDER);
    let finding = &case.findings()[0];
    let at = finding.reader_at.as_ref().unwrap();
    assert_eq!((finding.wire, at.line, at.column, at.end_column), (Wire::Fails, 6, 5, 18));
    assert_eq!(case.fixes(finding, Reading::Whole)[0].edits[0].text, ORDER.replace("integer", "number"));
    let reader = case.pair().reader;
    assert_eq!(reader.locate(case.format.outline(reader, &case.settings)[1].span).line, 5);
}

#[test]
fn yaml_and_json_of_one_schema_are_the_same_version() {
    let json = json!({"type": "object", "required": ["qty"], "properties": {"qty": {"type": "integer"}}});
    let case = schemas(json, ORDER);
    assert!(case.format.same(&case.pair()) && case.findings().is_empty());
}

#[test]
fn variations_and_migrations_keep_the_comments() {
    let case = schemas(ORDER.replace("integer", "string"), ORDER);
    let variations = case.format.variations(case.pair().reader, &case.settings).into_iter().map(|it| it.text);
    let drafts = case.format.migrations(&case.pair(), &[]).into_iter().flat_map(|it| [it.expand, it.contract]);
    let texts: Vec<String> = variations.chain(drafts.map(|texts| texts[&0].clone())).collect();
    assert!(texts.len() >= 12, "{texts:#?}");
    for text in texts {
        assert!(text.starts_with("# Größe\ntype: object\n"), "{text}");
        assert_eq!(problems::<JsonSchema>(&Source::alone(&text)), []);
    }
}

#[test]
fn a_referenced_file_may_be_yaml_and_its_mistakes_are_on_its_own_lines() {
    let main = object(json!({"order": {"$ref": "order.yaml"}}), &[]).to_string();
    let source = |text: &str| Source::new(&main, &[("order.yaml".into(), text.into())].into());
    let case = Case::<JsonSchema>::of_sources([source(&ORDER.replace("integer", "string")), source(ORDER)]);
    let at = case.findings().remove(0).reader_at.unwrap();
    assert_eq!((at.file.as_deref(), at.line), (Some("order.yaml"), 6));
    for (mistake, says) in [("whole", "`type`"), ("a: b", "not valid YAML")] {
        let problem = problems::<JsonSchema>(&source(&ORDER.replace("integer", mistake))).remove(0);
        assert!(problem.message.contains(says) && problem.line == Some(6) && problem.file.is_some(), "{problem:?}");
    }
}
