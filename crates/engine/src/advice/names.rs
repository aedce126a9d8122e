//! A mode in each registry's own words, with the command that sets it.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use skew_model::{Mode, ModeName};

const OUTSIDE_A_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(super) fn of(mode: Mode, subject: &str) -> Vec<ModeName> {
    let segment = utf8_percent_encode(subject, OUTSIDE_A_SEGMENT);
    let glue = mode.name().replace("_TRANSITIVE", "_ALL");
    let pulsar = if mode == Mode::None { "ALWAYS_COMPATIBLE" } else { mode.name() };
    // Glue compares back to a checkpoint, which must be given with the mode.
    let checkpoint = if mode.is_transitive() { "VersionNumber=1" } else { "LatestVersion=true" };
    let glue_id =
        shell_quote(&serde_json::json!({"RegistryName": "default-registry", "SchemaName": subject}).to_string());
    let confluent = format!(
        "curl -X PUT -H 'Content-Type: application/vnd.schemaregistry.v1+json' \
         -d '{{\"compatibility\":\"{mode}\"}}' \"$REGISTRY/config/{segment}\""
    );
    let apicurio = format!(
        "curl -X POST -H 'Content-Type: application/json' -d '{{\"ruleType\":\"COMPATIBILITY\",\"config\":\"{mode}\"}}' \
         \"$REGISTRY/apis/registry/v3/groups/default/artifacts/{segment}/rules\""
    );
    let topic = shell_quote(&format!("persistent://public/default/{subject}"));
    let names = [
        ("Confluent", mode.name(), confluent.clone()),
        ("Karapace", mode.name(), confluent),
        ("Apicurio", mode.name(), apicurio),
        (
            "AWS Glue",
            &glue,
            format!(
                "aws glue update-schema --schema-id {glue_id} --compatibility {glue} --schema-version-number {checkpoint}"
            ),
        ),
        (
            "Pulsar",
            pulsar,
            format!("pulsar-admin topicPolicies set-schema-compatibility-strategy --strategy {pulsar} {topic}"),
        ),
    ];
    names.map(|(registry, name, request)| ModeName { registry: registry.into(), name: name.into(), request }).into()
}

fn shell_quote(word: &str) -> String {
    format!("'{}'", word.replace(char::is_control, " ").replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_cannot_add_to_a_command() {
        let names = of(Mode::FullTransitive, "a'; $(b)\n");
        assert!(names[0].request.ends_with("\"$REGISTRY/config/a%27%3B%20%24%28b%29%0A\""));
        assert_eq!(names[3].name, "FULL_ALL");
        assert!(names[4].request.ends_with(r"'persistent://public/default/a'\''; $(b) '"));
    }
}
