//! The shape of a rule: what it is, how it is worded and how it is fixed.

use std::{fmt, ptr};

use skew_model::{Remedy, Rule};

/// What one format's rules are given. Implement it on the format's type.
pub trait Rules: 'static {
    /// What the format's comparison must know about a rule, or `()`.
    type Scope: 'static;
    /// One occurrence of a rule, with all that its sentence may draw on.
    type Scene<'a>;
    /// The same occurrence, with the texts that a fix may edit.
    type Editor<'a>;
}

/// One idea for removing a finding, or `None` where it doesn't apply. The engine checks each.
pub type Fix<F> = fn(&<F as Rules>::Editor<'_>) -> Option<Remedy>;

/// A rule with its sentence and its fixes. Declare it as a `static` beside the code that raises it.
pub struct Check<F: Rules> {
    pub rule: Rule,
    pub scope: F::Scope,
    pub say: fn(&F::Scene<'_>) -> String,
    /// The best first.
    pub fixes: &'static [Fix<F>],
}

impl<F: Rules> Check<F> {
    pub fn remedies(&self, editor: &F::Editor<'_>) -> Vec<Remedy> {
        self.fixes.iter().filter_map(|fix| fix(editor)).collect()
    }
}

/// Each check is declared once, so two are equal when they are the same `static`.
impl<F: Rules> PartialEq for Check<F> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl<F: Rules> Eq for Check<F> {}

impl<F: Rules> fmt::Debug for Check<F> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.rule.id)
    }
}

/// A format's checks, as one list from each of its files of rules.
pub struct Catalogue<F: Rules>(pub &'static [&'static [&'static Check<F>]]);

impl<F: Rules> Catalogue<F> {
    pub fn checks(&self) -> impl Iterator<Item = &'static Check<F>> + use<F> {
        self.0.iter().copied().flatten().copied()
    }

    /// For [`Format::rules`](skew_model::Format::rules).
    pub fn rules(&self) -> Vec<&'static Rule> {
        self.checks().map(|check| &check.rule).collect()
    }

    pub fn by_id(&self, id: &str) -> Option<&'static Check<F>> {
        self.checks().find(|check| check.rule.id == id)
    }
}

#[cfg(test)]
mod tests {
    use skew_model::{Example, Role};

    use super::*;

    struct Words;

    impl Rules for Words {
        type Scope = ();
        type Scene<'a> = &'a str;
        type Editor<'a> = &'a str;
    }

    static SHOUTING: Check<Words> = Check {
        rule: Rule { id: "words/shouting", explanation: "", remedy: "", example: Example::PLAIN },
        scope: (),
        say: |word| format!("`{word}` is too loud."),
        fixes: &[drop_exclamation, |word| Some(Remedy::new("Lower it", Role::Writer, 0, word.to_lowercase()))],
    };

    fn drop_exclamation(word: &&str) -> Option<Remedy> {
        Some(Remedy::new("Drop it", Role::Writer, 0, word.strip_suffix('!')?.into()))
    }

    #[test]
    fn a_rule_id_leads_to_its_sentence_and_the_fixes_that_apply() {
        static ALL: Catalogue<Words> = Catalogue(&[&[], &[&SHOUTING]]);
        let check = ALL.by_id("words/shouting").unwrap();
        let titles = |word| check.remedies(&word).into_iter().map(|it| it.title).collect::<Vec<_>>();
        assert_eq!((check, (check.say)(&"HEY").as_str()), (&SHOUTING, "`HEY` is too loud."));
        assert_eq!(titles("HEY!"), ["Drop it", "Lower it"]);
        assert_eq!(titles("HEY"), ["Lower it"]);
    }
}
