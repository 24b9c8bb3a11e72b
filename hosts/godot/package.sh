#!/usr/bin/env bash
# Builds the extension for this machine, and puts it in a project as `addons/clamber`.
set -euo pipefail
usage="usage: package.sh [--debug] PROJECT_FOLDER | --demo
  --debug  installs the unoptimised library that \`cargo build\` has made, for work on clamber itself
  --demo   sets up hosts/godot/demo, with its town"

profile=release
is_demo=false
project=
for argument in "$@"; do
    case $argument in
    --debug) profile=debug ;;
    --demo) is_demo=true project=$(dirname "$0")/demo ;;
    -*) echo "$usage" >&2 && exit 2 ;;
    *) project=$argument ;;
    esac
done
[ -n "$project" ] || { echo "$usage" >&2 && exit 2; }
mkdir -p "$project/addons/clamber"
addon=$(cd "$project/addons/clamber" && pwd)
cd "$(dirname "$0")/../.."

if [ "$profile" = release ]; then
    cargo build --locked -p clamber-godot --release
fi
mkdir -p "$addon/bin"
for name in libclamber_godot.so libclamber_godot.dylib clamber_godot.dll; do
    built=${CARGO_TARGET_DIR:-target}/$profile/$name
    # Writing into a library that an open editor has loaded would crash it.
    [ ! -f "$built" ] || { rm -f "$addon/bin/$name" && cp "$built" "$addon/bin"; }
done
cp hosts/godot/clamber.gdextension LICENSE "$addon"
# Godot 4.6 crashes at the end of a headless import in which it first finds an extension, so it is told beforehand.
list=$addon/../../.godot/extension_list.cfg
mkdir -p "$(dirname "$list")"
grep -qs clamber.gdextension "$list" || echo res://addons/clamber/clamber.gdextension >>"$list"
! $is_demo || cargo run --locked --quiet --example write_town -- "$addon/../../town.glb"
echo "clamber is in $addon"
