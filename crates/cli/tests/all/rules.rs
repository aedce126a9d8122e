//! The rule reference.

use std::{collections::BTreeMap, env, fs, path::Path};

use crate::sandbox::Sandbox;

#[test]
fn the_pages_in_docs_are_current() {
    let sandbox = Sandbox::new();
    let reference = sandbox.skew("rules").exits(0).stdout;
    let families = reference.lines().filter_map(|line| line.strip_prefix("# Rules: "));
    let page = |family| (format!("{family}.md"), sandbox.skew(&format!("rules {family}")).exits(0).stdout);
    let expected: BTreeMap<String, String> = families.map(page).collect();

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rules");
    if env::var_os("SKEW_UPDATE_RULES").is_some() {
        fs::create_dir_all(&folder).unwrap();
        expected.iter().for_each(|(name, page)| fs::write(folder.join(name), page).unwrap());
    }
    let advice = "docs/rules is out of date; run `SKEW_UPDATE_RULES=1 cargo test -p skew rules`";
    assert_eq!(fs::read_dir(&folder).expect(advice).count(), expected.len(), "{advice}");
    for (name, page) in expected {
        assert!(fs::read_to_string(folder.join(&name)).expect(advice).lines().eq(page.lines()), "{name}: {advice}");
    }
}

#[test]
fn one_rule_is_looked_up_by_its_id() {
    let sandbox = Sandbox::new();
    sandbox.skew("rules avro/missing-default").exits(0).says("Remedy").never_says("# Rules");
    sandbox.skew("rules avro/nonsense").exits(2).says("There is no rule");
}
