# Each need_* function puts a tool on PATH, first installing it if it is missing.
# Tools go into a cache outside the checkout, so that a fresh clone reuses them.

. scripts/versions.sh
CACHE=${SKEW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skew}
RELEASES=${SKEW_RELEASES:-https://github.com}
WASM=wasm32-unknown-unknown

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf 'dev: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

# Puts a folder of the cache first on PATH, if it exists.
use_cached() {
  [ -d "$CACHE/$1/bin" ] && export PATH="$CACHE/$1/bin:$PATH"
}

conda_command() {
  command -v micromamba || command -v mamba || command -v conda
}

# from_conda FOLDER PACKAGE...: fails if there is no conda, or if it cannot install them.
from_conda() {
  local conda folder=$1
  conda=$(conda_command) || return 1
  shift
  say "Installing $* from conda-forge into $CACHE/$folder"
  "$conda" create --yes --quiet --prefix "$CACHE/$folder" --override-channels --channel conda-forge "$@" >&2 &&
    use_cached "$folder"
}

# The name that Rust projects give their builds for this machine.
rust_platform() {
  local system=unknown-linux-musl
  [ "$(uname -s)" = Darwin ] && system=apple-darwin
  echo "$(uname -m | sed s/arm64/aarch64/)-$system"
}

# from_release FOLDER PROGRAM REPOSITORY TAG ARCHIVE: fails if the makers' build can't be reached, or doesn't run here.
from_release() {
  local unpacked=$CACHE/$1.download program
  say "Downloading $5"
  rm -rf "$unpacked" && mkdir -p "$unpacked"
  if curl --fail --silent --location --connect-timeout 5 "$RELEASES/$3/releases/download/$4/$5" | tar -xz -C "$unpacked" 2>/dev/null &&
    program=$(find "$unpacked" -type f -name "$2") && "$program" --version >/dev/null 2>&1; then
    # A program may need the libraries that came beside it, so it stays where it was unpacked.
    mkdir -p "$CACHE/$1/bin" && mv "$unpacked" "$CACHE/$1/release"
    ln -s "../release${program#"$unpacked"}" "$CACHE/$1/bin/$2"
  fi
  rm -rf "$unpacked"
  use_cached "$1"
}

# from_cargo FOLDER CRATE VERSION [OPTION...]: with no optimisation, which would take longer than it ever saves.
from_cargo() {
  say "Building $2 $3 into $CACHE/$1 (once)"
  CARGO_PROFILE_DEV_DEBUG=false cargo install --debug --root "$CACHE/$1" "$2" --version "$3" "${@:4}"
  use_cached "$1"
}

rust_is_ready() {
  local oldest
  oldest=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)
  have rustc && [ "$(rustc --version | cut -d. -f2)" -ge "$oldest" ] &&
    [ -d "$(rustc --print target-libdir --target $WASM)" ]
}

need_rust() {
  use_cached "rust-$RUST_VERSION" || true
  rust_is_ready && return
  from_conda "rust-$RUST_VERSION" "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION" \
    "trunk=$TRUNK_VERSION" "binaryen=$BINARYEN_VERSION" && return
  have rustup || fail "Rust with the $WASM target is missing. Install rustup (https://rustup.rs) or micromamba."
  if ! rustup which --toolchain "$RUST_VERSION" rustc >/dev/null 2>&1; then
    say "Installing Rust $RUST_VERSION with rustup"
    rustup toolchain install "$RUST_VERSION" --profile minimal --component clippy,rustfmt
  fi
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
  rust_is_ready || rustup target add $WASM
}

need_node() {
  use_cached "node-$NODE_VERSION" || true
  { have node && [ "$(node -p 'parseInt(process.versions.node)')" -ge "$NODE_VERSION" ]; } ||
    from_conda "node-$NODE_VERSION" "nodejs=$NODE_VERSION" || fail "Install Node.js $NODE_VERSION or later."
  scripts/npm-packages
  export PATH="$PWD/node_modules/.bin:$PATH"
}

need_trunk() {
  local folder=trunk-$TRUNK_VERSION
  use_cached "$folder" || have trunk || from_conda "$folder" "trunk=$TRUNK_VERSION" ||
    from_release "$folder" trunk trunk-rs/trunk "v$TRUNK_VERSION" "trunk-$(rust_platform).tar.gz" ||
    from_cargo "$folder" trunk "$TRUNK_VERSION" --locked
}

# Its own lock file can't always be resolved, so it is built without `--locked`.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  local folder=wasm-bindgen-$version
  use_cached "$folder" || [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    from_release "$folder" wasm-bindgen wasm-bindgen/wasm-bindgen "$version" "$folder-$(rust_platform).tar.gz" ||
    from_cargo "$folder" wasm-bindgen-cli "$version" --bin wasm-bindgen --no-default-features
}

# Distributions carry versions too old for what Rust now emits, so only a recent one will do.
need_binaryen() {
  local folder=binaryen-$BINARYEN_VERSION
  use_cached "$folder" && return
  have wasm-opt && [ "$(wasm-opt --version | cut -d' ' -f3)" -ge "$BINARYEN_VERSION" ] && return
  from_conda "$folder" "binaryen=$BINARYEN_VERSION" && return
  local release=version_$BINARYEN_VERSION system=linux
  [ "$(uname -s)" = Darwin ] && system=macos
  from_release "$folder" wasm-opt WebAssembly/binaryen "$release" "binaryen-$release-$(uname -m)-$system.tar.gz" ||
    fail "Install binaryen $BINARYEN_VERSION or later, or micromamba."
}

need_mdbook() {
  local folder=mdbook-$MDBOOK_VERSION
  use_cached "$folder" || have mdbook || from_conda "$folder" "mdbook=$MDBOOK_VERSION" ||
    from_release "$folder" mdbook rust-lang/mdBook "v$MDBOOK_VERSION" "mdbook-v$MDBOOK_VERSION-$(rust_platform).tar.gz" ||
    from_cargo "$folder" mdbook "$MDBOOK_VERSION" --locked
}

need_python_linters() {
  local folder=ruff-$RUFF_VERSION-mypy-$MYPY_VERSION
  if [ ! -x "$CACHE/$folder/bin/mypy" ]; then
    say "Installing ruff and mypy into $CACHE/$folder"
    python3 -m venv "$CACHE/$folder"
    "$CACHE/$folder/bin/pip" install --quiet "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION" >&2
  fi
  use_cached "$folder"
}

# from_apt PACKAGE: fails if there is no apt-get, or if it has no such package.
from_apt() {
  local as_root=(env)
  have apt-get || return
  say "Installing $1 with apt-get"
  [ "$(id -u)" = 0 ] || as_root=(sudo env)
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$1" >&2
}

need_chromium() {
  local mac="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
  [ -n "${CHROMIUM:-}" ] || have chromium || have chromium-browser || have google-chrome ||
    { [ -x "$mac" ] && export CHROMIUM=$mac; } || from_apt chromium ||
    fail "Install Chromium or Chrome, or set CHROMIUM to its path."
}

need_firefox() {
  local mac=/Applications/Firefox.app/Contents/MacOS/firefox
  [ -n "${FIREFOX:-}" ] || have firefox-esr || have firefox ||
    { [ -x "$mac" ] && export FIREFOX=$mac; } || from_apt firefox-esr ||
    fail "Install Firefox, or set FIREFOX to its path."
}
