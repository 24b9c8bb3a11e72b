#!/usr/bin/env bash
# Runs the conformance kit on the Jolt adapter, and one round of the benchmark for its checks.
set -euo pipefail
cd "$(dirname "$0")/../../.."
. hosts/c/jolt/build.sh

cargo build -p clamber-c
build_with_jolt conformance peer
"$jolt_build/conformance"
CLAMBER_JOLT_PEER=$jolt_build/libpeer.so cargo test --profile dev --bench jolt
