fn main() {
    // The site's build reads the relocations, to tell which code and data only `panels` needs.
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-cdylib-link-arg=--emit-relocs");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
