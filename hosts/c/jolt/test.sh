#!/usr/bin/env bash
# Runs the conformance kit, a game's habits and dynamic bodies on the Jolt adapter, compiles it in double precision, and
# runs it beside Jolt's own character, with one round of the benchmark for its checks.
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
