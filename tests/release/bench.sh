#!/usr/bin/env bash
# Times a character's frame against the last release's. With --lint it only checks the source.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/release/tree.sh

mkdir -p "$work/bench"
cp Cargo.lock "$work/bench"
cat >"$work/bench/Cargo.toml" <<MANIFEST
[package]
name = "against-release"
edition = "2024"

[[bin]]
name = "against-release"
path = "$PWD/tests/release/bench.rs"

[dependencies]
clamber = { path = "$PWD" }
released = { path = "$released", package = "clamber" }

[profile.release]
codegen-units = 1
lto = "thin"

[workspace]
MANIFEST
export CARGO_TARGET_DIR=$target
if [ "${1:-}" = --lint ]; then
    rustfmt --check --edition 2024 tests/release/bench.rs
    cargo clippy --quiet --manifest-path "$work/bench/Cargo.toml" --no-deps -- -D warnings
else
    cargo run --quiet --release --manifest-path "$work/bench/Cargo.toml"
fi
