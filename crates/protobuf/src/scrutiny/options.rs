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
