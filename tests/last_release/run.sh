#!/usr/bin/env bash
# Runs the examples in the last release's manual against the current library, except those in `exceptions.txt`.
set -euo pipefail
usage="usage: run.sh rust | bevy | web PROJECT | godot PROJECT
  Each host's test.sh runs its own, and sets up the PROJECT that has today's package in it."
release=3dddd16

project=${2:+$(realpath "$2")}
cd "$(dirname "$0")/../.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
exceptions=tests/last_release/exceptions.txt

fail() {
    echo "$1" >&2
    exit 1
}

# Each example in these languages, as PAGE:LINE.
find_examples() {
    git grep --line-number -E "^\`\`\`($1)\b" "$release" -- README.md 'docs/*.md' hosts/web/README.md | cut -d: -f2,3
}

fenced() {
    git show "$release:${1%:*}" | sed -n "${1#*:},/^\`\`\`\$/p"
}

code_of() {
    fenced "$1" | sed '1d;$d'
}

# Sets `examples` to those in language $1, less the exceptions. The other arguments go to `grep`, to filter by page.
select_examples() {
    local found example
    found=$(find_examples "$1" | grep "${@:2}") || fail "$release has no $1 example."
    examples=()
    for example in $found; do
        if grep -q "^$example " "$exceptions"; then echo "$example is excepted."; else examples+=("$example"); fi
    done
}

check_exceptions() {
    local all example step
    all=$(find_examples 'rust|js|gdscript')
    while read -r example step || [ -n "$example" ]; do
        [[ $example && $example != \#* ]] || continue
        grep -qxF "$example" <<<"$all" || fail "$exceptions: no example of $release starts at $example."
        [ -n "$step" ] || fail "$exceptions: $example quotes no step."
        grep -qF -- "$step" CHANGELOG.md || fail "CHANGELOG.md lacks the step for $example: $step"
    done <"$exceptions"
}

# Runs `examples` as doctests. $1 is a Cargo target flag, chosen to reuse the tests' build. The rest are crates to link.
doctest() {
    local built crate example library externs=() page=$target/tmp/last_release_$2.md
    built=$(cargo build "${packages[@]}" --lib "$1" --message-format json-render-diagnostics)
    for crate in "${@:2}"; do
        library=$(grep -oE -m 1 "[^\"]*/lib$crate(-[0-9a-f]+)?\.rlib" <<<"$built") || fail "$crate was not built."
        externs+=(--extern "$crate=$library")
    done
    mkdir -p "$target/tmp"
    for example in "${examples[@]}"; do echo "# $example" && fenced "$example"; done >"$page"
    rustdoc --test --edition 2024 -L "dependency=$target/debug/deps" "${externs[@]}" "$page"
}

git cat-file -e "$release^{commit}" || fail "The last release, $release, is not in this clone: fetch its history."
check_exceptions
read -ra packages <<<"${CLAMBER_PACKAGES:-}"

case ${1:-}${project:+ PROJECT} in
rust)
    select_examples rust -v ^docs/bevy.md
    doctest --tests clamber clamber_planner
    ;;
bevy)
    select_examples rust ^docs/bevy.md
    [ ${#packages[@]} -gt 0 ] || packages=(-p bevy_clamber)
    doctest --example=playground bevy_clamber bevy avian3d
    ;;
"web PROJECT")
    select_examples js .
    for example in "${examples[@]}"; do
        code_of "$example" >"$project/example.js"
        if grep -q 'document\.' "$project/example.js"; then
            node hosts/web/tests/play_example.js "$project" || fail "$example failed."
        else
            (cd "$project" && node example.js) | grep -x 'ground at height 4.0' || fail "$example failed."
        fi
        echo "$example ran."
    done
    ;;
"godot PROJECT")
    select_examples gdscript .
    for example in "${examples[@]}"; do
        code_of "$example" >"$project/example.gd"
        timeout 120 "${GODOT:-godot}" --path "$project" --headless --fixed-fps 60 --script tests/play_example.gd ||
            fail "$example failed."
        echo "$example ran."
    done
    ;;
*) fail "$usage" ;;
esac
