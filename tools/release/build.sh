#!/usr/bin/env bash
# Builds the downloads into a folder. The Godot addon and the Unity package keep the platforms that the folder already has.
set -euo pipefail
usage="usage: build.sh [--debug] [--target=TRIPLE] FOLDER [crates | web | c | unity | command | godot | godot-zip]...
  --debug   packs what \`cargo build\` and hosts/web/build.sh have made, and builds nothing
  --target  builds for another platform than this machine's
  With no part named, it builds them all."

profile=release
flags=()
while [[ ${1:-} == -* ]]; do
    case $1 in
    --debug) profile=debug ;;
    --target=*) triple=${1#*=} ;;
    *) echo "$usage" >&2 && exit 2 ;;
    esac
    flags+=("$1")
    shift
done
[ $# -gt 0 ] || { echo "$usage" >&2 && exit 2; }
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- crates web c unity command godot godot-zip
cd "$(dirname "$0")/../.."
. tools/release/platform.sh
version=$(cargo pkgid -p clamber | sed 's/.*[#@]//')
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT

compile() {
    [ "$profile" = debug ] || cargo build -p "$1" "${cargo_flags[@]}"
}

# Python's zipfile is on all three systems, and `zip` is not.
zip_folder() {
    python3 -m zipfile --create "$out/$2.zip" "$1"
}

build_crates() {
    local crates=(clamber clamber-derive clamber-import clamber-planner clamber-rapier clamber-c bevy_clamber)
    # `try.sh` builds them, from these files.
    cargo package --quiet --locked --no-verify --allow-dirty --exclude-lockfile "${crates[@]/#/--package=}"
    mkdir -p "$out/crates"
    for crate in "${crates[@]}"; do cp "${CARGO_TARGET_DIR:-target}/package/$crate-$version.crate" "$out/crates"; done
}

build_web() {
    [ "$profile" = debug ] || hosts/web/build.sh
    cp "hosts/web/clamber-$version.tgz" "$out"
    rm -rf "$out/playground" && cp -r hosts/web/playground/dist "$out/playground"
}

build_c() {
    local name=clamber-c-$version-$platform library
    local root=$stage/$name
    compile clamber-c
    mkdir -p "$root"/{lib/cmake/clamber,jolt}
    cp -r hosts/c/include LICENSE "$root"
    cp hosts/c/jolt/jolt_{adapter.h,adapter.cpp,gather.cpp} "$root/jolt"
    cp "$built/$(shared_library clamber_c)" "$root/lib"
    # The static library, and Windows' import library, as each toolchain names them.
    for library in libclamber_c.a clamber_c.lib libclamber_c.dll.a clamber_c.dll.lib; do
        [ ! -f "$built/$library" ] || cp "$built/$library" "$root/lib"
    done
    cp tools/release/c/clamberConfig.cmake "$root/lib/cmake/clamber"
    sed "s/@VERSION@/$version/" tools/release/c/clamberConfigVersion.cmake >"$root/lib/cmake/clamber/clamberConfigVersion.cmake"
    zip_folder "$root" "$name"
}

build_unity() {
    local root=$out/org.clamber.locomotion library plugins
    compile clamber-c
    library=$(shared_library clamber_c)
    case $platform in
    aarch64-android) plugins=Android/arm64-v8a ;;
    *-macos) plugins=macOS ;;
    *) plugins=$system/${platform%%-*} ;;
    esac
    plugins=$root/Runtime/Plugins/$plugins
    mkdir -p "$plugins"
    cp LICENSE "$root/LICENSE.md"
    sed "s/@VERSION@/$version/" tools/release/unity/package.json >"$root/package.json"
    cp hosts/c/csharp/{Clamber,Native}.cs tools/release/unity/Clamber.asmdef "$root/Runtime"
    if [[ $triple == *-apple-darwin ]]; then
        # Unity takes one universal library for both Mac architectures.
        lipo -create "${CARGO_TARGET_DIR:-target}"/*-apple-darwin/"$profile/$library" -output "$plugins/$library"
    else
        cp "$built/$library" "$plugins"
    fi
}

build_command() {
    local name=clamber-$version-$platform program=clamber
    compile clamber-cli
    [ "$system" != windows ] || program+=.exe
    mkdir "$stage/$name"
    cp "$built/$program" LICENSE "$stage/$name"
    zip_folder "$stage/$name" "$name"
}

for part in "$@"; do
    case $part in
    crates | web | c | unity | command) "build_$part" ;;
    godot)
        hosts/godot/package.sh ${flags[@]+"${flags[@]}"} "$out/godot"
        rm -r "$out/godot/.godot"
        ;;
    godot-zip) zip_folder "$out/godot/addons" "clamber-godot-$version" ;;
    *) echo "$usage" >&2 && exit 2 ;;
    esac
done
echo "The downloads are in $out"
