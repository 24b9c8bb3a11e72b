# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source it use these.
# Sourced from the repository's root, with `profile` set, and `triple` if the target is not this machine.
# Sets `platform`, such as x86_64-linux, `built`, the folder that Cargo builds into, and `cargo_flags`.
triple=${triple:-}
built=${CARGO_TARGET_DIR:-target}/${triple:+$triple/}${profile:?}
cargo_flags=(--locked --release ${triple:+--target "$triple"})

platform=${triple:-$(rustc --print host-tuple)}
case $platform in
*-android) system=android ;;
*-linux-*) system=linux ;;
*-windows-*) system=windows ;;
*-apple-darwin) system=macos ;;
wasm32-unknown-emscripten) system=web ;;
*) echo "There is no download for $platform: only for Linux, Windows, macOS, Android and Emscripten." >&2 && exit 2 ;;
esac
platform=${platform%%-*}-$system

shared_library() {
    case $system in
    windows) echo "$1.dll" ;;
    macos) echo "lib$1.dylib" ;;
    web) echo "$1.wasm" ;;
    *) echo "lib$1.so" ;;
    esac
}
