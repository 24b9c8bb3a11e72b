"""Usage: layouts.py RELEASED.xml TODAY.xml

Compares two outputs of abidw. All that was released must be the same, but a struct that starts with `size` may gain
fields past its old end. abidiff can't say that: suppressing a struct's growth also hides other changes to it.
"""

import sys
from collections.abc import Iterator
from xml.etree import ElementTree


class Abi:
    def __init__(self, file: str) -> None:
        root = ElementTree.parse(file).getroot()
        self.types = {node.get("id"): node for node in root.iter() if node.get("id")}
        self.facts: dict[str, str] = {}
        self.sizes: dict[str, int] = {}
        self.fields: dict[str, dict[str, int]] = {}
        # The types of fields, items, arguments and results. A struct that is one of them can't grow.
        uses = ("var-decl", "array-type-def", "parameter", "return")
        self.by_value = {self.type_of(node).removeprefix("const ") for tag in uses for node in root.iter(tag)}
        for node in root.iterfind("abi-instr/*"):
            name = node.get("name", "").removeprefix("shim_")
            if name.lower().startswith("clamber"):
                self.add(name, node)

    def type_of(self, user: ElementTree.Element) -> str:
        node = self.types[user.get("type-id")]
        match node.tag:
            case "typedef-decl":
                return self.type_of(node)
            case "pointer-type-def":
                return self.type_of(node) + "*"
            case "qualified-type-def":
                return ("const " if node.get("const") else "") + self.type_of(node)
            case "array-type-def":
                return self.type_of(node) + "".join(f"[{part.get('length')}]" for part in node)
            case "function-type":
                parameters = ", ".join(map(self.type_of, node.iter("parameter")))
                return f"{self.type_of(next(node.iter('return')))}({parameters})"
        return node.attrib["name"]

    def add(self, name: str, node: ElementTree.Element) -> None:
        if node.tag == "var-decl":
            self.facts[name] = self.type_of(node).removesuffix("*")
        elif node.tag == "typedef-decl":
            self.facts[f"typedef {name}"] = self.type_of(node)
        elif node.tag == "enum-decl":
            self.facts |= {part.attrib["name"]: f"{part.get('value')} in {name}" for part in node.iter("enumerator")}
        elif node.get("size-in-bits"):
            self.sizes[name], self.fields[name] = int(node.attrib["size-in-bits"]) // 8, {}
            for member in node.iter("data-member"):
                field, offset = next(member.iter("var-decl")), int(member.get("layout-offset-in-bits", 0)) // 8
                self.fields[name][field.attrib["name"]] = offset
                self.facts[f"{name}.{field.get('name')}"] = f"{self.type_of(field)} at byte {offset}"


def breaks(before: Abi, now: Abi) -> Iterator[str]:
    for name, fact in before.facts.items():
        if now.facts.get(name) != fact:
            yield f"{name} was {fact}, and is now {now.facts.get(name, 'gone')}."
    for name, size in before.sizes.items():
        added = {field: at for field, at in now.fields.get(name, {}).items() if field not in before.fields[name]}
        if before.fields[name].get("size") != 0 or name in before.by_value | now.by_value:
            if added or now.sizes.get(name) != size:
                yield f"{name} has no `size` or is used by value, so its fields and its {size} bytes are fixed."
        else:
            # Old padding is no place for a field: an old program's `size` covers it, but need not have zeroed it.
            for field in (field for field, at in added.items() if at < size):
                yield f"{name}.{field} is new, but within the old {size} bytes."


before, now = map(Abi, sys.argv[1:])
found = list(breaks(before, now))
print(*found, f"{len(found)} breaks in {len(before.facts)} released functions, types, fields and values.", sep="\n")
sys.exit(bool(found) or not before.facts)
