//! Names, namespaces and aliases.

use std::rc::Rc;

use skew_json_text::Node;
use skew_model::{Span, text::code};

use super::{Parse, Parser};
use crate::schema::{Alias, Kind, Name, Objection, short};

fn is_strict(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Java's lenient rule takes the letters and digits of any script.
fn is_lenient(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|it| it == '_' || it.is_alphanumeric() && it.len_utf16() == 1)
}

fn complaint(what: &str, name: &str) -> String {
    let rule = "use letters, digits and `_`, and do not start with a digit";
    if name.is_empty() {
        format!("A {what} cannot be empty.")
    } else {
        format!("{} is not a valid {what}: {rule}.", code(name))
    }
}

pub fn qualify(name: &str, namespace: Option<&str>) -> Rc<str> {
    match (name.rsplit_once('.'), namespace) {
        (Some(("", bare)), _) => bare.into(),
        (None, Some(namespace)) if !namespace.is_empty() => format!("{namespace}.{name}").into(),
        _ => name.into(),
    }
}

pub fn doc(node: &Node) -> Option<Rc<str>> {
    node.get("doc").and_then(Node::as_str).map(Rc::from)
}

impl Parser<'_> {
    /// Checks a name without dots. Returns whether strict parsers take it.
    pub(super) fn identifier(&mut self, what: &str, name: &str, span: Span) -> Parse<bool> {
        if is_strict(name) {
            return Ok(true);
        }
        if !is_lenient(name) {
            return self.fail(span, &complaint(what, name));
        }
        self.lenient_only(span, &format!("The {what} {} has letters outside ASCII.", code(name)));
        Ok(false)
    }

    pub(super) fn karapace_checks_name(&mut self, name: &str, span: Span) {
        self.object(Objection::StrictKarapace, span, &format!("Karapace refuses the name {}.", code(name)));
    }

    pub(super) fn name(&mut self, node: &Node, kind: &str, enclosing: Option<&str>) -> Parse<Rc<Name>> {
        let Some((spelled, span)) = node.get("name").and_then(|name| Some((name.as_str()?, name.span))) else {
            return self.fail(super::types::head(node), &format!("This {kind} needs a `name`."));
        };
        let namespace = node.get("namespace").filter(|namespace| namespace.as_str().is_some());
        let full = qualify(spelled, namespace.and_then(Node::as_str).or(enclosing));
        if !self.identifier("name", short(spelled), span)? || spelled.starts_with('.') {
            self.karapace_checks_name(spelled, span);
        }
        if Kind::primitive(&full).is_some() {
            return self.fail(span, &format!("{} is a primitive type, so it cannot be a name.", code(&full)));
        }
        let mut name = Name::new(full, span);
        name.doc = doc(node);
        if let Some(space) = name.namespace().filter(|&it| Some(it) != enclosing && !it.split('.').all(is_strict)) {
            let span = namespace.filter(|_| !spelled.contains('.')).map_or(span, |namespace| namespace.span);
            self.lenient_only(span, &complaint("namespace", space));
            self.karapace_checks_name(space, span);
        }
        for (alias, span) in self.aliases(node)? {
            if !is_strict(short(&alias)) {
                self.lenient_only(span, &complaint("alias", &alias));
            }
            let full = qualify(&alias, name.namespace());
            name.aliases.push(Alias { full, spelled: alias });
        }
        Ok(Rc::new(name))
    }

    /// Without repeats.
    pub(super) fn aliases(&self, node: &Node) -> Parse<Vec<(Rc<str>, Span)>> {
        let Some(list) = node.get("aliases") else { return Ok(Vec::new()) };
        let wrong = |span| self.error(span, "`aliases` must be a list of names, such as `[\"old_name\"]`.");
        let (mut aliases, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for item in list.as_array().ok_or_else(|| wrong(list.span))? {
            let alias = item.as_str().ok_or_else(|| wrong(item.span))?;
            if seen.insert(alias) {
                aliases.push((alias.into(), item.span));
            }
        }
        Ok(aliases)
    }
}
