name: Downloads

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old system, so that the libraries load with an old glibc.
          - { runner: ubuntu-22.04, targets: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, targets: aarch64-unknown-linux-gnu }
          - { runner: windows-latest, targets: x86_64-pc-windows-msvc }
          - { runner: windows-11-arm, targets: aarch64-pc-windows-msvc }
          - { runner: macos-latest, targets: x86_64-apple-darwin aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      TARGETS: ${{ matrix.targets }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - run: |
          for triple in $TARGETS; do
            rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$triple"
            tools/release/build.sh --target="$triple" downloads c unity command godot
          done
      - uses: actions/upload-artifact@v4
        with: { name: "part-${{ matrix.runner }}", path: downloads }

  android:
    runs-on: ubuntu-latest
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
      - run: |
          clang=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin
          export CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$clang/aarch64-linux-android24-clang
          export CARGO_TARGET_X86_64_LINUX_ANDROID_LINKER=$clang/x86_64-linux-android24-clang
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target aarch64-linux-android,x86_64-linux-android
          tools/release/build.sh --target=aarch64-linux-android downloads unity godot
          tools/release/build.sh --target=x86_64-linux-android downloads godot
      - uses: actions/upload-artifact@v4
        with: { name: part-android, path: downloads }

  godot-web:
    runs-on: ubuntu-latest
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
      # The unstable flags, on a compiler that does not change overnight.
      RUSTC_BOOTSTRAP: 1
    steps:
      - uses: actions/checkout@v5
      - uses: mymindstorm/setup-emsdk@v14
        with: { version: 4.0.9 }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src
          tools/release/build.sh --target=wasm32-unknown-emscripten downloads godot
      - uses: actions/upload-artifact@v4
        with: { name: part-godot-web, path: downloads }

  all:
    needs: [desktop, android, godot-web]
    runs-on: ubuntu-latest
    env:
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: actions/download-artifact@v5
        with: { pattern: part-*, merge-multiple: true, path: downloads }
      - run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
          tools/release/build.sh downloads crates web godot-zip
          rm -r downloads/godot
      - uses: actions/upload-artifact@v4
        with: { name: downloads, path: downloads }
