#!/usr/bin/env bash
# Checks that the published crates still offer all that they did in the release. It needs cargo-semver-checks.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/release/tree.sh
crates=(clamber clamber_c clamber_rapier bevy_clamber)
export RUSTDOC=$PWD/tests/release/rustdoc.sh RELEASED_TREE=$released RELEASED_CRATES=${crates[*]} JSON_FOLDER=$work/json
failed=0

document() {
    rm -rf "$JSON_FOLDER"
    # Cargo can't see the JSON, and would skip a crate whose pages it thinks are fresh.
    for crate in "${crates[@]}"; do rm -f "$target/doc/$crate/index.html"; done
    cargo doc --quiet --locked --no-deps --lib "$@"
}

compare_signatures() {
    python3 tests/release/signatures.py "$JSON_FOLDER"/{released,today}/"$1.json"
}

check_semver() {
    # Left to go by the version, it would allow any break from 0.1 to 0.2.
    cargo semver-checks --color never --release-type minor --baseline-rustdoc "$JSON_FOLDER/released/$1.json" \
        --current-rustdoc "$JSON_FOLDER/today/$1.json" | tee "$work/semver.log" && return
    # 100 means that lints failed. The C ABI's structs and enums may grow, by rules that c_abi.sh checks.
    [ $? = 100 ] && [ "$1" = clamber_c ] &&
        grep -oP '^--- failure \K\w+' "$work/semver.log" >"$work/lints" &&
        ! grep -qvxE 'constructible_struct_adds_field|enum_variant_added' "$work/lints" &&
        echo "Those additions are allowed in the C ABI."
}

python3 tests/release/manifests.py "$released" . || failed=1

# Naming an example turns on the dev-dependencies' features, so this reuses what `cargo check --all-targets` built.
document --workspace --all-features --example quickstart
for crate in "${crates[@]}"; do
    echo "$crate, with all features"
    compare_signatures "$crate" || failed=1
    check_semver "$crate" || failed=1
done

# With all features on, an item that has moved behind one looks the same.
for feature in "" std parry approx serde replay conformance; do
    echo "clamber, with ${feature:-no feature} alone"
    document -p clamber --no-default-features --features "$feature"
    compare_signatures clamber || failed=1
done
exit "$failed"
