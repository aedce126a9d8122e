//! Ideas for removing a finding. Each is tried on both sides, since either may be the one that changed.

mod declarations;
mod fields;

use skew_model::{Finding, Pair, Reading, Remedy, Role, Side};

use super::draft::Draft;
use crate::{
    findings::{self, Site},
    rules::{defaults, enums, json, needs, numbers, oneofs, refusals, required, strict, unknown},
    schema::Schema,
    wire::{trial::Trials, walk::Walk},
};

/// A finding as one side sees it: `here` is to be edited, and `there` is what it must agree with.
#[derive(Clone, Copy)]
struct View<'a> {
    pair: &'a Pair<'a, Schema>,
    side: Side<'a, Schema>,
    other: Side<'a, Schema>,
    here: Site<'a>,
    there: Site<'a>,
}

impl<'a> View<'a> {
    fn draft(self) -> Draft<'a> {
        Draft::new(self.side, self.here.message.map_or(0, |it| it.head.span.file))
    }
}

/// A button's label, and the edit.
type Idea = for<'a> fn(View<'a>) -> Option<(String, Draft<'a>)>;

fn ideas(rule: &str) -> &'static [Idea] {
    use declarations as d;
    use fields as f;
    let is = |rules: &[&skew_model::Rule]| rules.iter().any(|it| it.id == rule);
    if is(&[&numbers::RENUMBERED, &refusals::NUMBER_CHANGED]) {
        &[f::restore_numbers, f::restore, f::make_it_a_new_field]
    } else if is(&[&numbers::REUSED]) {
        &[f::take_a_new_number, f::restore]
    } else if is(&[&numbers::NOT_RESERVED]) {
        &[f::reserve, f::bring_back]
    } else if is(&[&required::MISSING, &refusals::REQUIRED_CHANGED]) {
        &[f::make_optional, f::restore_numbers, f::restore, f::bring_back]
    } else if is(&[&oneofs::MERGED, &oneofs::UNKNOWN_CASE, &refusals::ONEOF_CHANGED]) {
        &[f::bring_back, f::leave_oneof, f::rejoin_oneof]
    } else if is(&[&enums::UNKNOWN_VALUE, &enums::RENUMBERED, &json::VALUE_RENAMED]) {
        &[d::restore_values, f::restore]
    } else if is(&[&enums::REUSED]) {
        &[d::take_new_values, f::restore]
    } else if is(&[&json::FIELD_RENAMED]) {
        &[f::keep_json_name, f::restore]
    } else if is(&[&strict::UNKNOWN, &needs::NEVER_WRITTEN]) {
        &[f::bring_back, d::restore_values]
    } else if is(&[&refusals::PACKAGE]) {
        &[d::restore_package]
    } else if is(&[&refusals::MESSAGE_REMOVED]) {
        &[d::rename_back, d::bring_back_message]
    } else if is(&[&defaults::CHANGED]) {
        &[f::restore, d::restore_values, f::add_beside]
    } else if is(&[&refusals::TYPE_CHANGED]) {
        &[d::rename_back, f::restore, f::add_beside, f::make_it_a_new_field]
    } else if is(&[&unknown::MISSING_TYPE, &unknown::NOT_COMPARED]) {
        &[]
    } else {
        &[f::add_beside, f::restore, f::make_it_a_new_field]
    }
}

pub(crate) fn remedies<'a>(pair: &'a Pair<'a, Schema>, finding: &Finding, trials: &'a Trials) -> Vec<Remedy> {
    let reading = match finding.rule.as_str() {
        rule if rule == strict::UNKNOWN.id => Reading::Strict,
        rule if rule == needs::NEVER_WRITTEN.id => Reading::Path(&finding.path),
        _ => Reading::Whole,
    };
    let all = findings::list(pair, &Walk::new(pair, reading, trials), reading);
    let Some(found) = all.iter().find(|it| it.finding.rule == finding.rule && it.finding.path == finding.path) else {
        return Vec::new();
    };
    let views = [
        (Role::Reader, View { pair, side: pair.reader, other: pair.writer, here: found.reader, there: found.writer }),
        (Role::Writer, View { pair, side: pair.writer, other: pair.reader, here: found.writer, there: found.reader }),
    ];
    let attempts =
        views.into_iter().flat_map(|(role, view)| ideas(&finding.rule).iter().map(move |idea| (role, idea(view))));
    let remedy = |(role, idea): (Role, Option<(String, Draft)>)| {
        let (title, draft) = idea?;
        Some(Remedy::new(title, role, draft.file, draft.finish()?))
    };
    attempts.filter_map(remedy).collect()
}
