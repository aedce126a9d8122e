use fastrand::Rng;

use super::*;

#[test]
fn damaged_idl_gives_a_schema_or_an_error() {
    const PIECES: [&str; 20] = [
        "\"", "\\", "{", "}", "<", ">", "(", ",", ";", "?", "@", "`", "/**", "*/", "//", "é", "=", "-", "null",
        "record ",
    ];
    let (mut random, mut survivors) = (Rng::with_seed(7), 0);
    for _ in 0..1500 {
        let mut text = ORDERS.to_owned();
        for _ in 0..random.usize(1..3) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..9));
            text.replace_range(start..end, if random.bool() { random.choice(PIECES).unwrap() } else { "" });
        }
        let source = orders(&text);
        let Parsed { schema, problems } = parse(&source, &Settings::default());
        assert_eq!(schema.is_none(), problems.iter().any(Problem::is_error), "{text}");
        survivors += usize::from(schema.is_some());
        if schema.is_some() && survivors % 10 == 0 {
            for variation in ask(&source, &source, &Settings::default(), |format, pair| {
                format.variations(pair.reader, pair.settings)
            }) {
                assert!(parse(&orders(&variation.text), &Settings::default()).schema.is_some(), "{}", variation.text);
            }
        }
    }
    assert!(survivors > 50);
}
