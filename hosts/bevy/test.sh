#!/usr/bin/env bash
# Tests the plugin, then plays the playground with real key presses under Xvfb, and takes a screenshot.
# It needs xvfb, xauth, xdotool, a Vulkan driver and winit's X11 libraries. Pass --skip-cargo-test after a `cargo test` that
# included the plugin.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=${CARGO_TARGET_DIR:-target}/ci
playground=${CARGO_TARGET_DIR:-target}/debug/examples/playground
mkdir -p "$work"

wait_for() {
    for _ in $(seq 240); do
        grep -q "$1" "$work/playground.log" && return
        sleep 0.5
    done
    echo "The playground never said '$1':" && cat "$work/playground.log" && return 1
}

press_keys() {
    "$playground" --station "tall wall" --view 0,15,5 --size 320x200 >"$work/playground.log" 2>&1 &
    trap 'kill $!' EXIT
    wait_for "Ground at .60.00, .*, 1.00"
    xdotool windowfocus --sync "$(xdotool search --sync --name '^clamber$')"
    xdotool keydown w
    # The wall is 2 m ahead, so a climb there shows that the key moved the character too.
    wait_for "Climb at .60.00, .*, -0\.[0-9]"
    xdotool keyup w key x
    wait_for "Air at"
    echo "Real keys ran to the wall, climbed it and jumped off."
}

if [ "${1:-}" = --keys ]; then
    press_keys
    exit
fi
read -ra packages <<<"${CLAMBER_PACKAGES:--p bevy_clamber}"
[ "${1:-}" = --skip-cargo-test ] || cargo test "${packages[@]}"
[ ! -d "${CLAMBER_DATA:-}" ] || cargo test "${packages[@]}" --test bevy_plugin -- --ignored animations::
cargo build "${packages[@]}" --example playground
tests/last_release/run.sh bevy
xvfb-run --auto-servernum hosts/bevy/test.sh --keys
"$playground" --station between --hold 1.5:w --size 640x360 --screenshot "$work/playground.png"
# A screenshot of nothing but sky compresses to a few kilobytes.
[ "$(wc -c <"$work/playground.png")" -gt 30000 ]
