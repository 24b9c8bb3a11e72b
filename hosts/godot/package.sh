#!/usr/bin/env bash
# Builds the extension, and puts it in a project as `addons/clamber`, beside the libraries for other platforms.
set -euo pipefail
usage="usage: package.sh [--debug] [--target=TRIPLE] PROJECT_FOLDER | --demo
  --debug   installs the unoptimised library that \`cargo build\` has made, for work on clamber itself
  --target  builds for another platform than this machine's
  --demo    sets up hosts/godot/demo, with its town"

profile=release
is_demo=false
project=
triple=
for argument in "$@"; do
    case $argument in
    --debug) profile=debug ;;
    --target=*) triple=${argument#*=} ;;
    --demo) is_demo=true project=$(dirname "$0")/demo ;;
    -*) echo "$usage" >&2 && exit 2 ;;
    *) project=$argument ;;
    esac
done
[ -n "$project" ] || { echo "$usage" >&2 && exit 2; }
mkdir -p "$project/addons/clamber"
addon=$(cd "$project/addons/clamber" && pwd)
cd "$(dirname "$0")/../.."
. tools/release/platform.sh

if [ "$system" = web ]; then
    # Godot loads a side module that shares its threads, so the standard library is built with atomics. That needs a nightly Rust.
    export RUSTFLAGS="-Clink-args=-pthread -Ctarget-feature=+atomics -Clink-args=-sSIDE_MODULE=2 -Zlink-native-libraries=no"
    RUSTFLAGS+=" -Zdefault-visibility=hidden -Zemscripten-wasm-eh=false -Cllvm-args=-enable-emscripten-cxx-exceptions=0"
    cargo_flags+=(-Zbuild-std --features godot/experimental-wasm)
fi
[ "$profile" = debug ] || cargo build -p clamber-godot "${cargo_flags[@]}"
library=$(shared_library clamber_godot)
mkdir -p "$addon/bin/$platform"
# Writing into a library that an open editor has loaded would crash it.
rm -f "$addon/bin/$platform/$library"
cp "$built/$library" "$addon/bin/$platform"
cp hosts/godot/clamber.gdextension LICENSE "$addon"
# Godot 4.6 crashes at the end of a headless import that discovers a new extension, so register it beforehand.
list=$addon/../../.godot/extension_list.cfg
mkdir -p "$(dirname "$list")"
grep -qs clamber.gdextension "$list" || echo res://addons/clamber/clamber.gdextension >>"$list"
! $is_demo || cargo run --locked --quiet --example write_town -- "$addon/../../town.glb"
echo "clamber is in $addon"
