# shellcheck shell=bash
# Sourced from the repository's root: unpacks the last release into `released`, and sets `target` and `work`.

release=4884a95e79327b3f6b9e7cfb761e06ccb91e0689

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
work=$target/release-guards
released=$work/tree
if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "This clone lacks the released commit, $release. If it is shallow, run: git fetch --unshallow" >&2
    exit 1
fi
rm -rf "$released"
mkdir -p "$released"
git archive "$release" | tar -x -C "$released"
