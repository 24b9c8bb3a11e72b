#!/usr/bin/env bash
# Builds and lints the package, tries its tarball in an empty project, and drives the playground in Chromium and Firefox.
# It needs what build.sh does, xvfb, and the browsers on the path or in CHROMIUM and FIREFOX.
set -euo pipefail
cd "$(dirname "$0")"
./build.sh
npm run --silent lint

tarball=$PWD/clamber-$(node -p 'require("./package.json").version').tgz
# What a page downloads. The tarball also has type declarations, and the other entry points.
size=$(cat dist/*.js dist/wasm/*.js | gzip -9 | wc -c)
echo "The main entry is $size bytes, gzipped."
[ "$size" -lt 600000 ]

project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
cp -r tests examples "$project"
npx tsc --ignoreConfig --noCheck --target es2022 --module preserve --rootDir examples --outDir "$project/examples" examples/rope-swing.ts
# shellcheck disable=SC2016 # The backticks are Markdown's.
sed -n '/^```js/,/^```$/{/^```/!p}' README.md >"$project/readme.js"
installed=$PWD/node_modules
(
    cd "$project"
    echo '{ "type": "module" }' >package.json
    npm install --silent --no-audit --no-fund "$tarball"
    node readme.js | grep -x 'ground at height 4.0'
    cp readme.js readme.ts
    "$installed/.bin/tsc" --noEmit --strict --module nodenext --target es2022 readme.ts
    ln -s "$installed"/{three,@dimforge} node_modules
    node --test --test-reporter spec tests/*.test.js
)
../../tests/last_release/run.sh web "$project"

SCREENSHOTS=$(realpath -m "${CARGO_TARGET_DIR:-../../target}/ci/web")
export SCREENSHOTS
mkdir -p "$SCREENSHOTS"
xvfb-run --auto-servernum node --test --test-concurrency 2 --test-reporter spec tests/page/*.test.js
