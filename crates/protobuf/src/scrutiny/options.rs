//! What a changed option means. One that is not listed here needs review.

use skew_model::{Scrutiny, text::code};

use crate::parse;

/// They change generated code or documentation, and no message.
const CODE_ONLY: &[&str] = &[
    "deprecated",
    "debug_redact",
    "optimize_for",
    "ctype",
    "jstype",
    "lazy",
    "unverified_lazy",
    "no_standard_descriptor_accessor",
    "idempotency_level",
    "java_package",
    "java_outer_classname",
    "java_multiple_files",
    "java_generate_equals_and_hash",
    "java_generic_services",
    "go_package",
    "cc_enable_arenas",
    "cc_generic_services",
    "py_generic_services",
    "objc_class_prefix",
    "csharp_namespace",
    "swift_prefix",
    "php_class_prefix",
    "php_namespace",
    "php_metadata_namespace",
    "ruby_package",
    "features.enforce_naming_style",
    "features.default_symbol_visibility",
    "features.(pb.cpp).string_type",
    "features.(pb.go).api_level",
    "features.(pb.go).strip_enum_prefix",
    "features.(pb.java).nest_in_file_class",
    "(confluent.file_meta).doc",
    "(confluent.message_meta).doc",
    "(confluent.field_meta).doc",
    "(confluent.enum_meta).doc",
    "(confluent.enum_value_meta).doc",
];

/// Like features, these are worked into the fields and enums that the rules compare.
const JUDGED: &[&str] = &["packed", "allow_alias"];

const VALIDATION: &[&str] = &["(buf.validate.", "(validate."];

/// Parts of the names of the validation rules that a zero or an empty value always passes.
const PASSED_BY_ZERO: &[&str] = &[".max_", ".defined_only", ".unique", ".items.", ".keys.", ".values.", ".example"];

pub(super) const UTF8: &str = "features.utf8_validation";

/// The first of a field's options that may reject a message without the field.
pub(super) fn rule_against_absence(options: &[(String, String)], reads_as_zero: bool) -> Option<&str> {
    let rules = || options.iter().filter(|(name, _)| VALIDATION.iter().any(|start| name.starts_with(start)));
    let is_on = |value: &str| !["false", "IGNORE_UNSPECIFIED"].contains(&value);
    let sets = |(name, value): &(String, String), word| name.contains(word) && is_on(value);
    let checks_zero = reads_as_zero && !rules().any(|it| sets(it, ".ignore"));
    let may_fail = |rule: &&(String, String)| {
        sets(rule, "required") || checks_zero && is_on(&rule.1) && !PASSED_BY_ZERO.iter().any(|it| rule.0.contains(it))
    };
    rules().find(may_fail).map(|(name, _)| name.as_str())
}

pub(super) fn changed_utf8() -> Scrutiny {
    Scrutiny::Question(
        "One version fails on a string that is not UTF-8, and the other may write one. Do all producers write only UTF-8?"
            .into(),
    )
}

pub(super) fn is_harmless(name: &str) -> bool {
    CODE_ONLY.contains(&name)
}

pub(super) fn changed(name: &str, subject: &str) -> Scrutiny {
    if is_harmless(name) || JUDGED.contains(&name) || parse::is_feature(name) {
        Scrutiny::Judged
    } else if VALIDATION.iter().any(|start| name.starts_with(start)) {
        Scrutiny::Question(format!(
            "Skew doesn't run validation rules such as {}. Do the messages of each version pass the other's rules for \
             {subject}?",
            code(name)
        ))
    } else {
        Scrutiny::Unjudged
    }
}
