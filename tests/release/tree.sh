# shellcheck shell=bash
# Sourced from the repository's root: unpacks the last release into `released`, and sets `target` and `work`.

release=4884a95e79327b3f6b9e7cfb761e06ccb91e0689

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$target/release-guards
released=$work/tree
[ "$(git rev-parse --is-shallow-repository)" = false ] || git fetch --quiet --unshallow || true
if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "This clone lacks the released commit, $release. Fetch the history." >&2
    exit 1
fi
rm -rf "$released"
mkdir -p "$released"
git archive "$release" | tar -x -C "$released"
