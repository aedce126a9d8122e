# The tools that ./dev installs when it lacks them. wasm-bindgen's version comes from Cargo.lock.
RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121
MDBOOK_VERSION=0.5.2
NODE_VERSION=20
