"""Usage: manifests.py RELEASED_TREE TODAYS_TREE

Fails if a published crate has lost a feature or a kind of library, or has a public dependency of another major version.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator

# Their types or traits are in the interface, so a game must use the same versions.
PUBLIC_DEPENDENCIES = {"approx", "avian3d", "bevy", "glam", "parry3d", "rapier3d", "serde"}


def turned_on(features: dict[str, list[str]], name: str) -> Iterator[str]:
    for entry in features[name]:
        if entry in features:
            yield entry
            yield from turned_on(features, entry)
        elif re.split(r"\??/", entry)[0] in PUBLIC_DEPENDENCIES | {"clamber"}:
            yield entry


def promises(tree: str) -> Iterator[str]:
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    for package in json.loads(subprocess.check_output(command, cwd=tree))["packages"]:
        if package["publish"] == []:
            continue
        crate = package["name"]
        for target in package["targets"]:
            yield from (f"{crate} builds the {kind} {target['name']}" for kind in target["kind"] if "lib" in kind)
        for feature in package["features"]:
            yield f"{crate} has the feature {feature}"
            yield from (f"{crate}/{feature} turns on {entry}" for entry in turned_on(package["features"], feature))
        for dependency in package["dependencies"]:
            if dependency["kind"] is None and dependency["name"] in PUBLIC_DEPENDENCIES:
                major = re.findall(r"(?:0\.)*\d+", dependency["req"])[0]
                yield f"{crate} uses {dependency['name']} {major}"


before, now = (set(promises(tree)) for tree in sys.argv[1:])
for promise in sorted(before - now):
    print(f"No longer true: {promise}")
print(f"{len(before - now)} of {len(before)} released features, libraries and dependencies are gone or changed.")
sys.exit(bool(before - now) or not before)
