#!/usr/bin/env bash
# Times characters beside `move_and_slide` on both physics engines, with the library that the editor loads.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(realpath -m "${CARGO_TARGET_DIR:-target}/ci")
project=$work/godot-bench
mkdir -p "$project"
. hosts/godot/find_godot.sh

hosts/godot/package.sh "$project"
cp hosts/godot/tests/bench.gd "$project"
for engine in GodotPhysics3D "Jolt Physics"; do
    printf '[physics]\n3d/physics_engine="%s"\n' "$engine" >"$project/project.godot"
    "$GODOT" --path "$project" --headless --no-header --fixed-fps 60 --script bench.gd
done
