//! Prints `ts/package/types.d.ts`: the JSON that `check` and `plan` take and give, as TypeScript.
//!
//! It reads the source of `skew-model` with serde's own attribute parser. So the model, which is published and linked
//! into every download, needs no second set of derives. What it can't translate stops it with the type's name.

mod declarations;
mod words;

use std::{fs, path::Path};

use declarations::Declarations;

const HEADER: &str = "// Generated from the types in crates/model by `./dev types`. Do not edit.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
";

/// These and every type that they hold are written.
const ROOTS: [&str; 3] = ["Review", "Report", "Plan"];

fn main() {
    print!("{}", typescript());
}

fn typescript() -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../model/src");
    let paths = fs::read_dir(folder).expect("the model's source").map(|entry| entry.expect("a file").path());
    let sources = paths.filter(|path| path.is_file()).map(|path| fs::read_to_string(path).expect("a source file"));
    HEADER.to_owned() + &Declarations::read(sources).write(&ROOTS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_package_has_the_current_types() {
        let committed = include_str!("../../../ts/package/types.d.ts");
        assert!(committed == typescript(), "ts/package/types.d.ts is out of date: run `./dev types`");
    }

    #[test]
    fn serde_attributes_are_followed() {
        let source = r#"
            /// A `Parcel`, as in [`Van`](crate::Van).
            #[derive(Serialize)]
            pub struct Parcel {
                #[serde(flatten)] pub size: Size,
                #[serde(rename = "type")] pub kind: Option<Kind>,
                #[serde(skip_serializing_if = "Option::is_none")] pub route: Option<Vec<Option<(u8, bool)>>>,
                #[serde(skip)] pub cache: Cache,
            }
            pub struct Size { pub by_side: BTreeMap<String, f64> }
            #[serde(tag = "is", rename_all = "kebab-case")]
            pub enum Kind { FlatPack, Boxed { layers: u8 } }"#;
        let expected = r#"
/** A `Parcel`, as in `Van`. */
export interface Parcel extends Size {
  type: Kind | null;
  route?: ([number, boolean] | null)[];
}

export interface Size {
  by_side: Record<string, number>;
}

export type Kind =
  | { is: "flat-pack" }
  | { is: "boxed"; layers: number };
"#;
        assert_eq!(Declarations::read([source.to_owned()]).write(&["Parcel"]), expected);
    }
}
