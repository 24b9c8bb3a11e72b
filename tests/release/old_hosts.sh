#!/usr/bin/env bash
# Runs the release's own C++ and C# hosts, unchanged, on today's library. It needs what hosts/c/test.sh does.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/release/tree.sh
old=$released/hosts/c
built=$target/debug

cargo build --quiet --locked -p clamber-c

read -ra bullet <<<"$(pkg-config --cflags --libs bullet-float64)"
g++ -std=c++17 -O1 -I"$old/include" "$old"/bullet/*.cpp "$built/libclamber_c.a" "${bullet[@]}" -lpthread -ldl \
    -o "$work/bullet"
"$work/bullet" "$work/bullet.clamber"

mcs -unsafe -r:System.Numerics "$old"/csharp/*.cs -out:"$work/test.exe"
LD_LIBRARY_PATH=$built mono "$work/test.exe"

gcc -std=c99 -Wall -Wextra -Werror -I"$old/include" tests/release/behaviors.c -L"$built" -lclamber_c \
    -o "$work/behaviors"
LD_LIBRARY_PATH=$built "$work/behaviors"
