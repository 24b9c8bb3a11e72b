#!/usr/bin/env bash
# Builds the extension for this machine, and puts it in a project as `addons/clamber`.
set -euo pipefail
usage="usage: package.sh [--editor-only] [--no-build] PROJECT_FOLDER | --demo
  --editor-only  leaves out the library for exported release builds, which takes most of the time
  --no-build     installs the libraries that are already built
  --demo         sets up hosts/godot/demo, with its town"

is_whole=true
is_demo=false
is_built=false
project=
for argument in "$@"; do
    case $argument in
    --editor-only) is_whole=false ;;
    --no-build) is_built=true ;;
    --demo) is_demo=true is_whole=false project=$(dirname "$0")/demo ;;
    -*) echo "$usage" >&2 && exit 2 ;;
    *) project=$argument ;;
    esac
done
[ -n "$project" ] || { echo "$usage" >&2 && exit 2; }
mkdir -p "$project/addons/clamber"
addon=$(cd "$project/addons/clamber" && pwd)
cd "$(dirname "$0")/../.."

install() {
    mkdir -p "$addon/bin/$1"
    for name in libclamber_godot.so libclamber_godot.dylib clamber_godot.dll; do
        built=${CARGO_TARGET_DIR:-target}/$1/$name
        # Writing into a library that an open editor has loaded would crash it.
        [ ! -f "$built" ] || { rm -f "$addon/bin/$1/$name" && cp "$built" "$addon/bin/$1"; }
    done
}

$is_built || cargo build --locked -p clamber-godot
install debug
if $is_whole; then
    $is_built || cargo build --locked -p clamber-godot --release --no-default-features
    install release
fi
cp hosts/godot/clamber.gdextension LICENSE "$addon"
# Godot 4.6 crashes at the end of a headless import in which it first finds an extension, so it is told beforehand.
list=$addon/../../.godot/extension_list.cfg
mkdir -p "$(dirname "$list")"
grep -qs clamber.gdextension "$list" || echo res://addons/clamber/clamber.gdextension >>"$list"
! $is_demo || cargo run --locked --quiet --example write_town -- "$addon/../../town.glb"
echo "clamber is in $addon"
