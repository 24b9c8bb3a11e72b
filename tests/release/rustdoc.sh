#!/usr/bin/env bash
# Stands in for rustdoc under cargo, and writes a crate's JSON twice: from today's source and from the release's.
# Cargo names the source by a relative path and the dependencies by absolute ones, so the release needs no build.
set -euo pipefail
[ "$1" != -vV ] || exec rustdoc "$@"

arguments=()
while [ $# -gt 0 ]; do
    if [ "$1" = -o ]; then shift; else arguments+=("$1"); fi
    shift
done

# Set for all of cargo, RUSTC_BOOTSTRAP would rerun build scripts, and so rebuild Bevy.
document() {
    RUSTC_BOOTSTRAP=1 rustdoc "${arguments[@]}" -Z unstable-options --output-format json --cap-lints allow \
        --document-private-items --document-hidden-items -o "$JSON_FOLDER/$1"
}

[[ " $RELEASED_CRATES " = *" $CARGO_CRATE_NAME "* ]] || exit 0
document today
cd "$RELEASED_TREE"
document released
