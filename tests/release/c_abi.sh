#!/usr/bin/env bash
# Checks today's header and shared library against the release's header. It needs gcc and Debian's abigail-tools.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/release/tree.sh
header=hosts/c/include/clamber.h
failed=0

functions() {
    gcc -E -P "$1" | grep -oP '\bclamber_\w+(?=\()' | sort -u
}

# Rust's own debug information suits libabigail badly, so it reads a C library with a pointer to each function.
describe() {
    functions "$1" | sed 's/.*/__typeof__(&) *shim_&;/' |
        gcc -std=c99 -g -fno-eliminate-unused-debug-types -shared -include "$1" -x c - -o "$work/$2.so"
    abidw --load-all-types --out-file "$work/$2.xml" "$work/$2.so"
}

describe "$released/$header" released
describe "$header" today
python3 tests/release/layouts.py "$work"/{released,today}.xml || failed=1

cargo build --quiet --locked -p clamber-c
nm --dynamic --defined-only --format=just-symbols "$target/debug/libclamber_c.so" >"$work/exported"
for function in $(functions "$released/$header"); do
    grep -qx "$function" "$work/exported" || { echo "The library no longer exports $function." && failed=1; }
done
exit "$failed"
