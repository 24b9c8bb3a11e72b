#!/usr/bin/env bash
# Tests the Jolt adapter: the conformance kit, common game usage, dynamic bodies, a double-precision build, and a
# comparison with Jolt's own character. The benchmark runs once, for its assertions.
set -euo pipefail
cd "$(dirname "$0")/../../.."
. hosts/c/jolt/build.sh

read -ra packages <<<"${CLAMBER_PACKAGES:--p clamber-c}"
cargo build "${packages[@]}" --lib --bench jolt
build_with_jolt conformance habits mass compare double_precision peer
"$jolt_build/conformance"
"$jolt_build/habits"
"$jolt_build/mass"
"$jolt_build/compare"
CLAMBER_JOLT_PEER=$jolt_build/libpeer.so cargo test "${packages[@]}" --profile dev --bench jolt
