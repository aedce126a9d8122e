# Each need_* function puts a tool on PATH, first installing it if it is missing.
# Tools go into a cache outside the checkout, so that a fresh clone reuses them.

. scripts/versions.sh
CACHE=${SKEW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/skew}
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

# from_cargo FOLDER CRATE VERSION [OPTION...]: light optimisation builds in a fraction of the time, and runs fast enough.
from_cargo() {
  say "Building $2 $3 into $CACHE/$1 (a few minutes, once)"
  CARGO_PROFILE_DEV_OPT_LEVEL=1 CARGO_PROFILE_DEV_DEBUG=false \
    cargo install --debug --root "$CACHE/$1" "$2" --version "$3" "${@:4}"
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
  if ! cmp -s package-lock.json node_modules/.installed-lock; then
    say "Installing npm packages"
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
    cp package-lock.json node_modules/.installed-lock
  fi
  export PATH="$PWD/node_modules/.bin:$PATH"
}

need_trunk() {
  local folder=trunk-$TRUNK_VERSION
  use_cached "$folder" || have trunk || from_conda "$folder" "trunk=$TRUNK_VERSION" ||
    from_cargo "$folder" trunk "$TRUNK_VERSION" --locked
}

need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  use_cached "wasm-bindgen-$version" || [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $version" ] ||
    from_cargo "wasm-bindgen-$version" wasm-bindgen-cli "$version" --bin wasm-bindgen
}

# Distributions carry versions too old for what Rust now emits, so only a recent one will do.
need_binaryen() {
  local folder=binaryen-$BINARYEN_VERSION
  use_cached "$folder" && return
  have wasm-opt && [ "$(wasm-opt --version | cut -d' ' -f3)" -ge "$BINARYEN_VERSION" ] && return
  from_conda "$folder" "binaryen=$BINARYEN_VERSION" && return
  local release=version_$BINARYEN_VERSION system=linux
  [ "$(uname -s)" = Darwin ] && system=macos
  say "Downloading binaryen $BINARYEN_VERSION into $CACHE/$folder"
  mkdir -p "$CACHE/$folder"
  curl --fail --silent --show-error --location \
    "https://github.com/WebAssembly/binaryen/releases/download/$release/binaryen-$release-$(uname -m)-$system.tar.gz" |
    tar -xz -C "$CACHE/$folder" --strip-components 1 || fail "Install binaryen $BINARYEN_VERSION or later, or micromamba."
  use_cached "$folder"
}

need_mdbook() {
  local folder=mdbook-$MDBOOK_VERSION
  use_cached "$folder" || have mdbook || from_conda "$folder" "mdbook=$MDBOOK_VERSION" ||
    from_cargo "$folder" mdbook "$MDBOOK_VERSION" --locked
}

need_chromium() {
  local mac="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" as_root=(env)
  if [ -n "${CHROMIUM:-}" ] || have chromium || have chromium-browser || have google-chrome; then
    return
  elif [ -x "$mac" ]; then
    export CHROMIUM=$mac
  elif have apt-get; then
    say "Installing Chromium with apt-get"
    [ "$(id -u)" = 0 ] || as_root=(sudo env)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes chromium >&2
  else
    fail "Install Chromium or Chrome, or set CHROMIUM to its path."
  fi
}
