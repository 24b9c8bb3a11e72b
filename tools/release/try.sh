#!/usr/bin/env bash
# Smoke-tests this machine's downloads: unpacks each outside the checkout, and has it climb a character onto a roof.
# All but the crates run with no Rust on the path.
set -euo pipefail
usage="usage: try.sh FOLDER [crates | rapier-crate | bevy-crate | web | c | unity | command | godot]...
  With no part named, it tries them all. \`bevy-crate\` takes several minutes."
[ -d "${1:-}" ] || { echo "$usage" >&2 && exit 2; }
downloads=$(realpath "$1")
shift
[ $# -gt 0 ] || set -- crates rapier-crate bevy-crate web c unity command godot
cd "$(dirname "$0")/../.."
repository=$PWD
work=$(realpath -m "${CARGO_TARGET_DIR:-target}/ci")
profile=release
. tools/release/platform.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Symlinks to every program on the path, except Rust's.
mkdir "$scratch/bin"
IFS=: read -ra folders <<<"$PATH"
for folder in "${folders[@]}"; do [ ! -d "$folder" ] || cp -sn "$(realpath "$folder")"/* "$scratch/bin" 2>/dev/null || true; done
rm -f "$scratch"/bin/{cargo*,rust*}

without_rust() {
    PATH=$scratch/bin "$@"
}

on_the_roof() {
    without_rust "$@" | grep -x 'ground at height 4.0'
}

# Prints the first fenced block in language $1 from the Markdown file $2.
example() {
    sed -n "/^\`\`\`$1/,/^\`\`\`\$/{/^\`\`\`\$/q;/^\`\`\`/!p}" "$2"
}

# Makes this folder a package whose dependencies, given as lines of TOML, come from the unpacked crates.
depend_on() {
    local crate
    mkdir src crates
    for crate in "$downloads"/crates/*.crate; do tar -xzf "$crate" -C crates; done
    printf '%s\n' '[package]' 'name = "game"' 'edition = "2024"' '[profile.dev]' 'debug = false' '[dependencies]' "$@" '[patch.crates-io]' >Cargo.toml
    for crate in crates/*; do echo "$(basename "${crate%-*}") = { path = \"$crate\" }"; done >>Cargo.toml
    cp "$repository/Cargo.lock" .
    manual=$(echo "$PWD"/crates/clamber-[0-9]*)
    export CARGO_TARGET_DIR=$work/trial
}

try_crates() {
    depend_on 'clamber = "*"' 'clamber-c = "*"' 'clamber-import = { version = "*", default-features = false }' 'clamber-planner = "*"'
    example rust "$manual/README.md" >src/main.rs
    cargo run --quiet | grep -F 'Released(Finished)' | grep -F ', 4.00, '
}

# Its quick start is in the crate's documentation.
try_rapier_crate() {
    depend_on 'clamber = "*"' 'clamber-rapier = "*"' 'rapier3d = "0.36"'
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    sed -nE 's|^//! ?(# )?||p' crates/clamber-rapier-*/src/lib.rs | sed '0,/^```$/s//```rust/' >lib.md
    { echo 'fn main() -> Result<(), clamber::Error> {' && example rust lib.md && echo '}'; } >src/main.rs
    cargo run --quiet
}

# Its quick start opens a window and never ends, so it is only type-checked.
try_bevy_crate() {
    depend_on 'avian3d = { version = "0.7", default-features = false }' 'bevy_clamber = "*"' \
        'bevy = { version = "0.19", default-features = false, features = ["bevy_pbr", "bevy_winit", "x11"] }'
    example rust "$manual/docs/bevy.md" >src/main.rs
    cargo check --quiet
}

try_web() {
    echo '{ "type": "module" }' >package.json
    without_rust npm install --silent --no-audit --no-fund "$downloads"/clamber-*.tgz
    example js node_modules/clamber/README.md >readme.js
    on_the_roof node readme.js
    cp -r "$downloads/playground" .
    export PLAYGROUND=$PWD/playground
    cd "$repository/hosts/web"
    without_rust node --test --test-reporter spec --test-name-pattern 'climbs a dropped level' tests/page/files.test.js | grep '✔.*climbs'
}

try_c() {
    unzip -q "$downloads"/clamber-c-*-"$platform".zip
    without_rust cmake --log-level=WARNING -S "$repository/tools/release/trial" -B build -DCMAKE_PREFIX_PATH="$(echo "$PWD"/clamber-c-*)"
    without_rust cmake --build build
    on_the_roof build/roof_static
    on_the_roof build/roof_shared
}

# On Mono, as Unity's own runtime needs a licence.
try_unity() {
    cp -r "$downloads"/org.clamber.locomotion/Runtime .
    unzip -qj "$downloads"/clamber-[0-9]*-"$platform".zip
    ./clamber animations "$repository/tests/fixtures/idle.bvh" --output idle.set
    without_rust mcs -unsafe -warnaserror -r:System.Numerics Runtime/*.cs "$repository/hosts/c/csharp/Test.cs" -out:test.exe
    LD_LIBRARY_PATH=Runtime/Plugins/$system/${platform%%-*} without_rust mono test.exe idle.set
}

try_command() {
    unzip -qj "$downloads"/clamber-[0-9]*-"$platform".zip
    without_rust ./clamber simulate "$repository/tools/release/trial/house.obj" --start 0,0,0 --hold 4:w --trace trace.csv
    # The lower sphere's centre is at roof height + radius + skin.
    tail -n 1 trace.csv | grep -E '^[0-9.]+,ground,[-0-9.]+,4\.3'
}

try_godot() {
    # shellcheck source=hosts/godot/find_godot.sh
    . "$repository/hosts/godot/find_godot.sh"
    unzip -q "$downloads"/clamber-godot-*.zip
    touch project.godot
    cp "$repository"/hosts/godot/{tests/{fixture,play_example},demo/mannequin}.gd .
    example gdscript "$repository/docs/godot.md" >example.gd
    # The editor finds the addon, as when a user opens the project.
    without_rust timeout 120 "$GODOT" --headless --editor --quit-after 100 >editor.log 2>&1 || true
    without_rust timeout 120 "$GODOT" --headless --fixed-fps 60 --script play_example.gd
}

for part in "$@"; do
    [ "$(type -t "try_${part//-/_}")" = function ] || { echo "$usage" >&2 && exit 2; }
    mkdir "$scratch/$part"
    (
        cd "$scratch/$part"
        "try_${part//-/_}"
    )
    echo "The download works: $part."
done
