#!/usr/bin/env bash
# Fuzzes the readers of packets, recordings and animation sets, each for $1 seconds (60 by default).
# With --lint it only checks the source.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
cp Cargo.lock tests/fuzz
if [ "${1:-}" = --lint ]; then
    cargo fmt --check --manifest-path tests/fuzz/Cargo.toml
    exec cargo clippy --quiet --manifest-path tests/fuzz/Cargo.toml --target-dir "$target" --no-deps -- -D warnings
fi

PATH=$target/ci/cargo-fuzz/bin:$PATH
command -v cargo-fuzz >/dev/null || cargo install --quiet --debug --locked --root "$target/ci/cargo-fuzz" cargo-fuzz
cargo run --quiet --example fuzz_seeds -- tests/fuzz/corpus
cp tests/stored/v1/run.clamber tests/fuzz/corpus/recordings
mkdir -p tests/fuzz/corpus/animations
cargo run --quiet -p clamber-cli -- animations tests/fixtures/idle.bvh -o tests/fuzz/corpus/animations/idle >/dev/null
# The core has no unsafe code, so it needs no sanitizer, and so no nightly compiler.
for reader in packets recordings animations; do
    cargo fuzz run --fuzz-dir tests/fuzz --target-dir "$target/fuzz" --sanitizer none --debug-assertions "$reader" -- \
        -max_total_time="${1:-60}" -max_len=8000 -timeout=5 -verbosity=0 -print_final_stats=1
done
