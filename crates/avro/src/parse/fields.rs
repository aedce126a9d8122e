//! A record's fields.

use rustc_hash::FxHashSet;
use serde_json::Value;
use skew_json_text::Node;
use skew_model::text::code;

use super::{Origin, Parse, Parser, hints, names, types::props};
use crate::schema::{
    Field, Kind, Name, Props, TypeId,
    defaults::{Defaults, Fallback, has_valid_default, special_number},
    quirks::Quirk,
};

const RESERVED: &[&str] = &["name", "type", "default", "doc", "aliases", "order"];

impl Parser<'_> {
    pub(super) fn fields(&mut self, nodes: &[Node], record: &Name) -> Parse<Vec<Field>> {
        let mut fields = Vec::with_capacity(nodes.len());
        let mut seen = FxHashSet::with_capacity_and_hasher(nodes.len(), Default::default());
        for node in nodes {
            let Some((name, span)) = node.get("name").and_then(|name| Some((name.as_str()?, name.span))) else {
                return self.fail(node.span, "A field is an object with a `name` and a `type`.");
            };
            self.identifier("field name", name, span, Quirk::NonAsciiFieldName)?;
            if !seen.insert(name) {
                return self
                    .fail(span, &format!("The record {} has two fields named {}.", code(&record.full), code(name)));
            }
            let Some(type_node) = node.get("type") else {
                return self.fail(span, &format!("The field {} needs a `type`.", code(name)));
            };
            let ty = self.ty(type_node, record.namespace())?;
            fields.push(self.field(node, name, span, ty)?);
        }
        let mut aliases = FxHashSet::default();
        for field in &fields {
            if aliases.contains(&field.name) {
                self.note(Quirk::AliasOfSibling, field.name_span);
            }
            aliases.extend(&field.aliases);
        }
        Ok(fields)
    }

    fn field(&mut self, node: &Node, name: &str, name_span: skew_model::Span, ty: TypeId) -> Parse<Field> {
        let name: std::rc::Rc<str> = name.into();
        let mut field = Field {
            declared: name.clone(),
            name,
            aliases: self.aliases(node)?.into_iter().map(|(alias, _)| alias).collect(),
            ty,
            default: node.get("default").map(|default| self.default(default, ty)).transpose()?,
            fallback: Fallback::None,
            quirks: Vec::new(),
            doc: names::doc(node),
            props: self.field_props(node)?,
            span: node.span,
            name_span,
        };
        if node.get("default").is_some_and(|it| it.as_str().is_some())
            && field.default.as_ref().is_some_and(Value::is_number)
        {
            field.quirks.push(Quirk::NumberAsText);
        }
        if let Some(misplaced) = node.member("logicalType").filter(|_| self.types[ty].logical.is_none()) {
            self.warn(misplaced.span, hints::misplaced_logical_type(self.syntax(name_span)));
        }
        // References come in any order, so only the main text can be blamed for a use that precedes its definition.
        let in_order = self.origin == Origin::Json && node.span.file == 0 && !self.mentions.is_empty();
        let is_scalar = field.default.as_ref().is_some_and(|default| !default.is_object());
        if in_order && is_scalar && !has_valid_default(&mut Defaults::new(&self.types), &field) {
            self.early_defaults.insert(name_span);
        }
        Ok(field)
    }

    fn default(&self, node: &Node, ty: TypeId) -> Parse<Value> {
        let is_real = matches!(self.types[ty].kind, Kind::Float | Kind::Double);
        let Some(text) = node.as_str().filter(|_| is_real).map(str::trim) else { return Ok(node.to_value()) };
        if special_number(text).is_some() {
            return Ok(text.into());
        }
        let number = text.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(text).parse::<f64>().ok();
        let number = number.filter(|number| number.is_finite()).map(Value::from);
        number.ok_or_else(|| self.error(node.span, &format!("The default {} is not a number.", code(text))))
    }

    fn field_props(&mut self, node: &Node) -> Parse<Props> {
        let mut props = props(node, &|key| RESERVED.contains(&key));
        if let Some(order) = node.get("order") {
            let spelled = order.as_str().unwrap_or_default();
            let word = spelled.to_ascii_lowercase();
            if !["ascending", "descending", "ignore"].contains(&word.as_str()) {
                return self.fail(order.span, "The `order` must be `ascending`, `descending` or `ignore`.");
            }
            if word != spelled {
                self.note_layout(Quirk::UpperCaseOrder, order.span);
            }
            if word != "ascending" {
                props.push(("order".into(), word.into()));
            }
        }
        Ok(props)
    }
}
