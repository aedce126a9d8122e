//! Names, namespaces and aliases.

use std::rc::Rc;

use skew_json_text::Node;
use skew_model::{Span, text::code};

use super::{Parse, Parser};
use crate::schema::{Alias, Kind, Name, quirks::Quirk, short};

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
    let rule = "use letters, digits and `_`, and don't start with a digit";
    if name.is_empty() {
        format!("This {what} can't be empty.")
    } else {
        format!("The {what} {} is not valid: {rule}.", code(name))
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
    /// Checks a name without dots. `quirk` is for one that only lenient parsers accept.
    pub(super) fn identifier(&mut self, what: &str, name: &str, span: Span, quirk: Quirk) -> Parse<()> {
        if is_strict(name) {
            return Ok(());
        }
        if !is_lenient(name) {
            return self.fail(span, &complaint(what, name));
        }
        self.warn_invalid(quirk, span, &format!("The {what} {} has letters outside ASCII.", code(name)));
        Ok(())
    }

    pub(super) fn name(&mut self, node: &Node, kind: &str, enclosing: Option<&str>) -> Parse<Rc<Name>> {
        let Some((spelled, span)) = node.get("name").and_then(|name| Some((name.as_str()?, name.span))) else {
            return self.fail(super::types::head(node), &format!("This {kind} needs a `name`."));
        };
        let namespace = node.get("namespace").filter(|namespace| namespace.as_str().is_some());
        let around = namespace.and_then(Node::as_str).or(enclosing);
        let full = qualify(spelled, around);
        self.identifier("name", short(spelled), span, Quirk::InvalidName)?;
        if spelled.starts_with('.') {
            self.note(Quirk::LeadingDot, span);
        }
        if Kind::primitive(&full).is_some() {
            return self.fail(span, &format!("The name {} is taken by a primitive type.", code(&full)));
        }
        if around == Some("") && enclosing.is_some() && !spelled.contains('.') {
            self.emptied.insert(full.clone(), qualify(spelled, enclosing));
        }
        let mut name = Name::new(full, span);
        name.doc = doc(node);
        if let Some(space) = name.namespace().filter(|&it| Some(it) != enclosing && !it.split('.').all(is_strict)) {
            let span = namespace.filter(|_| !spelled.contains('.')).map_or(span, |namespace| namespace.span);
            self.warn_invalid(Quirk::InvalidName, span, &complaint("namespace", space));
        }
        for (alias, span) in self.aliases(node)? {
            if !is_strict(short(&alias)) {
                self.warn_invalid(Quirk::InvalidAlias, span, &complaint("alias", &alias));
            }
            let full = qualify(&alias, name.namespace());
            let relies_on_dotted_name = matches!(kind, "enum" | "fixed") && full != qualify(&alias, around);
            name.aliases.push(Alias { full, spelled: alias, relies_on_dotted_name });
        }
        Ok(Rc::new(name))
    }

    /// Without repeats.
    pub(super) fn aliases(&self, node: &Node) -> Parse<Vec<(Rc<str>, Span)>> {
        let Some(list) = node.get("aliases") else { return Ok(Vec::new()) };
        let wrong = |span| self.error(span, "The `aliases` must be a list of names, such as `[\"old_name\"]`.");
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
