//! JSON pointers as plain strings, which is how example messages and `$ref`s hold them.

use std::borrow::Cow;

use jsonptr::Token;

/// Adds one step, an object's key or an array's index, to a pointer.
pub fn push(pointer: &mut String, key: &str) {
    pointer.push('/');
    pointer.push_str(Token::new(key).encoded());
}

/// The pointer to `key` inside the value at `base`.
pub fn child(base: &str, key: &str) -> String {
    let mut pointer = base.to_owned();
    push(&mut pointer, key);
    pointer
}

/// The key that each step names. A `~` that starts no escape stands for itself, as it does for registries.
pub fn keys(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer.split('/').skip(1).map(|step| match Token::from_encoded(step) {
        Ok(token) if step.contains('~') => Cow::Owned(token.decoded().into_owned()),
        _ => Cow::Borrowed(step),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_survive_a_round_trip() {
        let names = ["plain", "a/b", "~1", "", "é~/"];
        let pointer = names.iter().fold(String::new(), |base, key| child(&base, key));
        assert_eq!(pointer, "/plain/a~1b/~01//é~0~1");
        assert_eq!(keys(&pointer).collect::<Vec<_>>(), names);
    }

    #[test]
    fn a_stray_tilde_stays() {
        assert_eq!(keys("/a~b/c~").collect::<Vec<_>>(), ["a~b", "c~"]);
        assert_eq!(keys("").count(), 0);
    }
}
