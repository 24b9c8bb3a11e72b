#!/usr/bin/env bash
# Times clamber beside Jolt's CharacterVirtual, and prints CSV. The dungeon needs CLAMBER_DATA.
set -euo pipefail
[ -z "${CLAMBER_DATA:-}" ] || CLAMBER_DATA=$(realpath "$CLAMBER_DATA")
cd "$(dirname "$0")/../../.."
. hosts/c/jolt/build.sh

build_with_jolt peer
CLAMBER_JOLT_PEER=$jolt_build/libpeer.so cargo bench --quiet -p clamber-c --bench jolt -- "$@"
