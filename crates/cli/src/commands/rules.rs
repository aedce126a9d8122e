//! `skew rules`: the rule reference, which `docs/rules` holds a copy of.

use std::{collections::BTreeMap, fmt::Write};

use anyhow::{Result, bail};
use serde_json::Value;
use skew_model::{
    Example, Reading, Rule, Settings,
    text::{self, code},
};

use crate::screen;

pub fn run(wanted: Option<&str>) -> Result<()> {
    let mut families: BTreeMap<&str, BTreeMap<&str, &Rule>> = BTreeMap::new();
    for rule in skew_formats::ALL.iter().flat_map(|backend| (backend.new)().rules()) {
        families.entry(rule.id.split('/').next().unwrap_or_default()).or_default().insert(rule.id, rule);
    }
    let mut page = String::new();
    for (family, rules) in &families {
        if let Some(rule) = wanted.and_then(|id| rules.get(id)) {
            write_rule(&mut page, rule)?;
        } else if wanted.is_none_or(|wanted| wanted == *family) {
            writeln!(page, "# Rules: {family}\n\nThis page is the output of `skew rules {family}`.\n")?;
            rules.keys().try_for_each(|id| writeln!(page, "- [`{id}`](#{})", id.replace('/', "")))?;
            page.push('\n');
            rules.values().try_for_each(|rule| write_rule(&mut page, rule))?;
        }
    }
    if let Some(wanted) = wanted.filter(|_| page.is_empty()) {
        bail!(
            "There is no rule {}. Give a rule's id, or one of {}.",
            code(wanted),
            text::list(families.keys().map(code))
        );
    }
    screen::print_document(page.trim_end())
}

fn write_rule(page: &mut String, rule: &Rule) -> Result<()> {
    let Example { writer, reader, between, .. } = rule.example;
    writeln!(page, "## `{}`\n\n{}\n\n**Remedy.** {}\n", rule.id, rule.explanation, rule.remedy)?;
    let conditions = conditions(&rule.example)?;
    if !conditions.is_empty() {
        writeln!(page, "The example needs {}.\n", text::list(conditions))?;
    }
    for (role, text) in [("Writer", Some(writer)), ("A version between them", between), ("Reader", Some(reader))] {
        let Some(text) = text.map(str::trim) else { continue };
        let language = if text.starts_with(['{', '[', '"']) { "json" } else { "" };
        writeln!(page, "{role}:\n```{language}\n{text}\n```")?;
    }
    page.push('\n');
    Ok(())
}

fn conditions(example: &Example) -> Result<Vec<String>> {
    let mut settings = Settings::default();
    let plain = serde_json::to_value(&settings)?;
    (example.adjust)(&mut settings);
    let Value::Object(adjusted) = serde_json::to_value(&settings)? else { bail!("Settings are not an object.") };
    let changed = adjusted.iter().filter(|(key, value)| plain[key] != **value);
    let reading = match example.reading {
        Reading::Whole => None,
        Reading::Strict => Some("a `strict` consumer".into()),
        Reading::Path(path) => Some(format!("a consumer that needs {}", code(path))),
    };
    Ok(changed.map(|(key, value)| code(format!("{key} = {value}"))).chain(reading).collect())
}
