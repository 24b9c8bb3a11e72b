#!/usr/bin/env bash
# Checks a seeded roam's committed hash on x86-64, aarch64 and wasm32, and that the core links with no allocator.
# It needs a Rust with those targets, and node, qemu-aarch64 and aarch64-linux-gnu-gcc. A change of behaviour changes
# the hash: `--update` rewrites it from x86-64, and the other platforms must then agree.
set -euo pipefail
cd "$(dirname "$0")/../.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target}/portable
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"

on_wasm() {
    cargo build --quiet --locked --release -p portable --features deterministic --lib \
        --target wasm32-unknown-unknown "$@"
    node -e 'WebAssembly.instantiate(require("fs").readFileSync(process.argv[1])).then(({ instance }) =>
        console.log(BigInt.asUintN(64, instance.exports.roam_hash()).toString(16).padStart(16, "0")))' \
        "$CARGO_TARGET_DIR/wasm32-unknown-unknown/release/portable.wasm"
}

natively() {
    cargo run --quiet --locked --release -p portable --features deterministic "$@"
}

expect() {
    echo "$1: $2"
    [ "$2" = "$(cat tests/portable/hash.txt)" ] || { echo "That is not the committed hash." && exit 1; }
}

[ "${1:-}" != --update ] || natively >tests/portable/hash.txt
! grep -qx 0000000000000000 tests/portable/hash.txt || { echo "The roam failed, or missed a mode." && exit 1; }
expect x86-64 "$(natively)"
# The hash must not depend on the optimisation level either, and this is quicker to build.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=1
expect aarch64 "$(natively --target aarch64-unknown-linux-gnu)"
expect wasm32 "$(on_wasm)"
bare=$(on_wasm --no-default-features)
echo "wasm32 with no allocator, on boxes alone: $bare"
[ "$bare" != 0000000000000000 ]
