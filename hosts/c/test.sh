#!/usr/bin/env bash
# Tests the C ABI from C and from C++ on Bullet with the static library, and from C# with the shared one.
# It needs g++, pkg-config, and Debian's libbullet-dev, mono-mcs, mono-runtime and libmono-system-numerics4.0-cil.
set -euo pipefail
cd "$(dirname "$0")/../.."
built=$(realpath -m "${CARGO_TARGET_DIR:-target}/debug")
work=$built/c-hosts
mkdir -p "$work"

read -ra packages <<<"${CLAMBER_PACKAGES:--p clamber-c -p clamber-cli}"
cargo build "${packages[@]}" --lib --bin clamber --test c_abi
gcc -std=c99 -Wall -Wextra -Werror -pedantic -Ihosts/c/include hosts/c/moves/zip_line.c "$built/libclamber_c.a" \
    -lm -lpthread -ldl -o "$work/zip_line"
"$work/zip_line"

read -ra bullet_flags <<<"$(pkg-config --cflags bullet-float64 | sed 's/-I/-isystem /g')"
read -ra bullet_libraries <<<"$(pkg-config --libs bullet-float64)"
g++ -std=c++17 -O1 -Wall -Wextra -Werror -Ihosts/c/include "${bullet_flags[@]}" hosts/c/bullet/*.cpp \
    "$built/libclamber_c.a" "${bullet_libraries[@]}" -lpthread -ldl -o "$work/bullet"
"$work/bullet" "$work/bullet.clamber"
# The recording holds Bullet's query results, so it replays without Bullet.
"$built/clamber" simulate --replay "$work/bullet.clamber" | grep 'Began(TopOut)'

mcs -unsafe -warnaserror -r:System.Numerics hosts/c/csharp/*.cs -out:"$work/test.exe"
"$built/clamber" animations tests/fixtures/idle.bvh --output "$work/idle.set"
LD_LIBRARY_PATH=$built mono "$work/test.exe" "$work/idle.set"
