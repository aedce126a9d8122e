# Builds the command for each platform. For a tag such as v0.1.0, it attaches the packages to a GitHub release.
# To publish to PyPI and npm too, set up trusted publishing there and set the repository variable PUBLISH to true.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -qF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install musl's compiler
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          cargo +stable build --locked --release --package skew --target "$TARGET"
      - name: Pack
        run: python packaging/pack.py "target/$TARGET/release/skew$SUFFIX" packages --target "$TARGET"
        env:
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}
      - name: Install the wheel and run it
        run: |
          python -m pip install --no-index --find-links packages skew-cli
          skew check --config tests/released/cases/project/skew.toml
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: packages

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: built
      # Every platform packs the same npm launcher, so the copies replace one another.
      - run: |
          mkdir packages
          for file in built/*/*; do cp "$file" packages/; done
          gh release create "$GITHUB_REF_NAME" packages/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  publish:
    if: vars.PUBLISH == 'true'
    needs: release
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: read
      id-token: write
    steps:
      - run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern '*.whl' --dir dist
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern '*.tgz' --dir npm
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: pypa/gh-action-pypi-publish@release/v1
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      # The launcher goes last, once all that it depends on is there.
      - run: for package in ./npm/skew-cli-[a-z]*.tgz ./npm/skew-cli-[0-9]*.tgz; do npm publish "$package"; done
