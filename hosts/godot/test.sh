#!/usr/bin/env bash
# Lints the GDScript, runs the kit, the scenarios, the nodes' tests and the monkey on both physics engines, opens the editor on bad
# settings, and plays the demo with real keys. It needs python3's venv, xvfb, xauth and xdotool.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(realpath -m "${CARGO_TARGET_DIR:-target}/ci")
project=$work/godot-demo
log=$work/godot.log
mkdir -p "$work"
. hosts/godot/find_godot.sh

fail() {
    cat "$log"
    echo "$1" >&2
    exit 1
}

# Godot carries on after a script error, so the log is checked as well as the exit status.
cleanly() {
    timeout 300 "$GODOT" --path "$project" "$@" >"$log" 2>&1 || fail "Godot failed: $*"
    ! grep -q 'ERROR' "$log" || fail "Godot logged an error: $*"
}

wait_for() {
    for _ in $(seq 240); do
        grep -q "$1" "$log" && return
        sleep 0.5
    done
    fail "The demo never said '$1'."
}

press_keys() {
    "$GODOT" --path "$project" --audio-driver Dummy --resolution 480x270 >"$log" 2>&1 &
    trap 'kill $!' EXIT
    wait_for "ground at height 0.0"
    xdotool windowfocus --sync "$(xdotool search --sync --name '^clamber')"
    xdotool keydown w
    wait_for "vault at"
    wait_for "ground at height 1.8"
    wait_for "refused: unclimbable"
    xdotool keydown ctrl
    wait_for "swim at"
    xdotool keyup ctrl
    wait_for "climb at"
    wait_for "ground at height 7.2"
    xdotool keyup w
    ! grep -q 'ERROR' "$log" || fail "The demo logged an error."
    echo "Real keys went down the street, through the canal and up the keep."
}

# Each physics engine gets a copy of the project, so that both can run in parallel.
examine() {
    local copy=$project-${1// /} log=$log-${1// /}
    rm -rf "$copy" && cp -r "$project" "$copy" && cp -r hosts/godot/tests "$copy"
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    sed -n '/^# predicted_player.gd/,/^```$/{/^```/!p}' docs/godot.md >"$copy/tests/predicted_player.gd"
    sed -i "s/physics_engine=.*/physics_engine=\"$1\"/; /untyped_declaration/d" "$copy/project.godot"
    for script in exam suite monkey; do
        timeout 1200 "$GODOT" --path "$copy" --headless --fixed-fps 60 --script "tests/$script.gd" >"$log" 2>&1 ||
            fail "tests/$script.gd failed on $1."
        grep -E '^[0-9]+ of [0-9]+' "$log" | sed "s/^/$1: /"
    done
}

if [ "${1:-}" = --keys ]; then
    press_keys
    exit
fi

# `cast` can panic. Clippy denies the other such calls, but can't deny this one, as the bindings' macros expand to it.
if grep -rnE '\.cast(::<|\(\))' hosts/godot/src --exclude help.rs; then
    echo "Use try_cast." >&2
    exit 1
fi

tools=$work/gdtoolkit
[ -x "$tools/bin/gdlint" ] || { python3 -m venv "$tools" && "$tools/bin/pip" install --quiet 'gdtoolkit==4.*'; }
"$tools/bin/gdlint" hosts/godot/{demo,tests}/*.gd
"$tools/bin/gdformat" --check hosts/godot/{demo,tests}/*.gd

rm -rf "$project" && mkdir "$project" && cp hosts/godot/demo/{*.gd,*.tscn,project.godot} "$project"
read -ra packages <<<"${CLAMBER_PACKAGES:--p clamber-godot -p testbed --features clamber-godot/exam}"
cargo build --locked "${packages[@]}" --lib --example write_town
hosts/godot/package.sh --debug "$project"
"${CARGO_TARGET_DIR:-target}/debug/examples/write_town" "$project/town.glb"
cleanly --headless --import
# The project makes an untyped declaration an error.
for script in "$project"/*.gd; do cleanly --headless --check-only --script "$script"; done

examine "Jolt Physics" &
examine GodotPhysics3D
wait $!
tests/last_release/run.sh godot "$project-JoltPhysics"

cp hosts/godot/tests/bad_settings.tscn "$project"
timeout 300 "$GODOT" --path "$project" --headless --editor --quit-after 200 res://bad_settings.tscn >"$log" 2>&1 ||
    fail "The editor did not survive bad settings."
for field in mover.run_speed body.skin; do grep -q "ERROR.*$field" "$log" || fail "The editor said nothing of $field."; done

xvfb-run --auto-servernum hosts/godot/test.sh --keys
