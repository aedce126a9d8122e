# The tools that ./dev installs when it lacks them. wasm-bindgen's version comes from Cargo.lock.
RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
BINARYEN_VERSION=121
MDBOOK_VERSION=0.5.2
NODE_VERSION=20
RUFF_VERSION=0.17.8
MYPY_VERSION=2.5.0

# The peers that ./dev bench measures beside Skew. PySpark is only where Java Avro's jars come from.
PYSPARK_VERSION=4.3.0
AVRO_VERSION=1.12.1
BUF_VERSION=1.66.0
AVSC_VERSION=5.7.9
JSON_SCHEMA_DIFF_VERSION=1.0.0
