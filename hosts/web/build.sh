#!/usr/bin/env bash
# Builds the package's tarball, and unless given --package-only, the playground into playground/dist. It needs Node 20.19,
# and a Rust with the wasm32-unknown-unknown target: the one on the path, or the one whose bin folder is WASM_RUST.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=${CARGO_TARGET_DIR:-target}

# A separate target folder, so that a different compiler does not invalidate the native build.
# SIMD also makes the module smaller, and every current browser supports it.
CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=-Ctarget-feature=+simd128 PATH=${WASM_RUST:+$WASM_RUST:}$PATH CARGO_TARGET_DIR=$target/web \
    cargo build --locked -p clamber-web -p clamber-web-routes -p clamber-unpack --profile web --target wasm32-unknown-unknown
rm -rf hosts/web/{dist,js/wasm}
# One build for both tools, so that they share their dependencies.
if [ "${1:-}" = --package-only ]; then
    cargo build --locked -p clamber-bindgen
else
    read -ra packages <<<"${CLAMBER_PACKAGES:--p clamber-bindgen -p testbed}"
    cargo build --locked "${packages[@]}" --bin clamber-bindgen --example write_town
fi
(cd hosts/web && { [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund; })
"$target/debug/clamber-bindgen" "$target/web/wasm32-unknown-unknown/web" hosts/web/js/wasm \
    hosts/web/node_modules/.bin/wasm-opt

cd hosts/web
node scripts/generate.js
# Editors read doc comments from the .d.ts files, so they are stripped from the JavaScript.
npx tsc --emitDeclarationOnly
npx tsc --removeComments --declaration false --noCheck
mkdir dist/wasm && cp js/wasm/packed.js dist/wasm && cp js/routes/packed.js dist/routes
for glue in raw unpack; do sed '/^ *\/\*\*$/,/\*\/$/d' js/wasm/$glue.js >dist/wasm/$glue.js; done
cp ../../LICENSE .
npm pack --silent
[ "${1:-}" != --package-only ] || exit 0

mkdir -p playground/public
(cd ../.. && "$target/debug/examples/write_town" hosts/web/playground/public/town.glb)
npx vite build playground
