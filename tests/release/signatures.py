"""Usage: signatures.py RELEASED.json TODAY.json

Fails if a public path of the release is gone from today's rustdoc JSON, or has another type. cargo-semver-checks
compares no types, and does not follow re-exports from other crates.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

PRIVATE = "{private}"
Item = dict[str, Any]
Pairs = Iterator[tuple[str, str]]


def kind_of(item: Item) -> tuple[str, Any]:
    ((kind, inner),) = item["inner"].items()
    return kind, inner


class Crate:
    def __init__(self, file: str) -> None:
        with open(file, encoding="utf-8") as text:
            self.json = json.load(text)
        self.items: dict[int, Item] = {
            int(id): item for id, item in self.json["index"].items() if item["crate_id"] == 0
        }
        self.exports = list(self.walk(self.items[self.json["root"]], ""))
        self.names: dict[int, str] = {}

    def walk(self, module: Item, prefix: str) -> Iterator[tuple[str, int]]:
        """The path and id of all that a module exports."""
        for item in self.public(module["inner"]["module"]["items"]):
            use = item["inner"].get("use")
            id, name = (use["id"], use["name"]) if use else (item["id"], item["name"])
            is_module = id in self.items and "module" in self.items[id]["inner"]
            if is_module:
                yield from self.walk(self.items[id], prefix if use and use["is_glob"] else f"{prefix}{name}::")
            else:
                yield prefix + name, id

    def public(self, ids: list[int]) -> list[Item]:
        return [self.items[id] for id in ids if id in self.items and self.items[id]["visibility"] == "public"]

    def name(self, id: int) -> str:
        """Leaves private modules out, so that items may move between them."""
        if id in self.names:
            return self.names[id]
        # A type that is declared in a function's body may have no entry.
        entry = self.json["paths"].get(str(id))
        return f"{entry['path'][0]}::{entry['path'][-1]}" if entry and entry["crate_id"] != 0 else PRIVATE

    def show(self, node: Any, own: str = "Self") -> str:
        """Any part of a type as text, with `own` for `Self`."""
        match node:
            case {"id": id, "args": arguments}:
                arguments = self.show(arguments, own)
                return self.name(id) + (f"<{arguments}>" if arguments else "")
            case {"generic": "Self"}:
                return own
            case {"tuple": members}:
                return f"({self.show(members, own)})"
            case {"borrowed_ref": {"lifetime": lifetime, "is_mutable": is_mutable, "type": type}}:
                return "&" + " ".join(filter(None, [lifetime, is_mutable and "mut", self.show(type, own)]))
            case {"trait_bound": {"trait": trait, "modifier": "none", "generic_params": []}}:
                return self.show(trait, own)
            case {"kind": {"type": {"is_synthetic": True}}}:
                return ""  # An `impl Trait` argument, which the function's inputs show.
            case {"inputs": inputs, "output": output, "is_c_variadic": _}:
                return f"fn({self.show([type for _, type in inputs], own)}) -> {self.show(output, own) or '()'}"
            case dict():
                parts = [(key, self.show(value, own)) for key, value in node.items() if value]
                bare = ("resolved_path", "primitive", "generic", "type", "angle_bracketed", "args", "name")
                return " ".join(text if key in bare else f"{key}({text})" for key, text in parts if text)
            case list():
                return ", ".join(filter(None, (self.show(part, own) for part in node)))
        return "" if node is None else str(node)

    def describe(self, path: str, item: Item, own: str = "Self") -> Pairs:
        """The path and signature of an item, and of each of its members."""
        kind, inner = kind_of(item)
        if kind == "struct_field":
            yield path, self.show(inner, own)
            return
        parts = [inner.get(key) for key in ("sig", "type", "generics", "bounds")] if isinstance(inner, dict) else []
        yield path, " ".join(filter(None, [kind, *(self.show(part, own) for part in parts)]))
        members = inner["variants"] if kind == "enum" else inner["items"] if kind == "trait" else []
        if kind in ("struct", "variant") and isinstance(inner["kind"], dict):
            (fields,) = inner["kind"].values()
            members = fields["fields"] if isinstance(fields, dict) else fields
        for member in self.public(members) if kind == "struct" else [self.items[id] for id in members]:
            yield from self.describe(f"{path}::{member['name']}", member, own)

    def describe_impl(self, impl: Item) -> Pairs:
        own, generics = self.show(impl["for"]), self.show(impl["generics"])
        if impl["trait"] is None:
            for item in self.public(impl["items"]):
                for path, signature in self.describe(f"{own}::{item['name']}", item, own):
                    yield path, f"{signature} {generics}".strip()
            return
        path = f"impl {self.show(impl['trait'], own)} for {own}"
        if "core::TrivialClone" in path:  # The compiler's own, from `derive(Clone)`.
            return
        # With no type parameter a caller has no bound to meet. Bevy's derives list private fields' types there.
        has_types = any("lifetime" not in parameter["kind"] for parameter in impl["generics"]["params"])
        yield path, generics if has_types else self.show(impl["generics"]["params"])
        # The trait fixes the signatures of its methods, but not its associated types.
        for item in filter(None, map(self.items.get, impl["items"])):
            if "assoc_type" in item["inner"]:
                yield from self.describe(f"{path}: {item['name']}", item, own)

    def signatures(self, released_paths: set[str]) -> Pairs:
        # A type goes by a path that it had in the release, however many it has gained.
        for path, id in sorted(self.exports, key=lambda export: (export[0] not in released_paths, export[0])):
            if id in self.items:
                self.names.setdefault(id, path)
        for path, id in self.exports:
            yield from self.describe(path, self.items[id]) if id in self.items else [(path, f"use {self.name(id)}")]
        for item in self.items.values():
            impl = item["inner"].get("impl")
            if impl and not impl["is_synthetic"] and not impl["blanket_impl"]:
                yield from (line for line in self.describe_impl(impl) if PRIVATE not in line[0])


released, today = map(Crate, sys.argv[1:])
released_paths = {path for path, _ in released.exports}
before, now = (set(crate.signatures(released_paths)) for crate in (released, today))
lost = sorted(before - now)
for path, signature in lost:
    print(f"{path}\n    was: {signature or 'there'}\n    now: {dict(now).get(path, 'gone')}")
print(f"{len(lost)} of {len(before)} released signatures are gone or changed.")
sys.exit(bool(lost) or not before)
