#!/usr/bin/env python3
"""Check that the C++ files given include each other in the order of docs/architecture.md."""

import re
import sys
from pathlib import Path

# In each list, a folder may include only itself and those before it.
ORDERS = [
    ["runtime/base", "runtime/classfile", "runtime/object", "runtime/meta", "runtime/heap", "runtime/vm",
     "runtime/jni", "runtime/classlib", "runtime/tooling", "runtime/inspect", "interp", "jit", "launcher",
     "tests"],
    ["jit", "interp"],  # so neither tier may include the other
    ["jit/plan", "jit/code", "jit/x64", "jit/templates", "jit/optimizer"],
    ["jit/optimizer", "jit/templates"],  # and nor may the two compilers
]


def rank(path: str, order: list[str]) -> int | None:
    return next((place for place, folder in enumerate(order) if path.startswith(folder + "/")), None)


def is_allowed(file: str, included: str) -> bool:
    ranks = [(rank(file, order), rank(included, order)) for order in ORDERS]
    return all(own is None or other is None or other <= own for own, other in ranks)


def faults_in(file: str) -> list[str]:
    faults = []
    for included in re.findall(r'^#include "(.*)"', Path(file).read_text(), re.MULTILINE):
        if rank(included, ORDERS[0]) is None or ".." in included:
            faults.append(f"{file}: name {included} by its path from the top folder")
        elif not is_allowed(file, included):
            faults.append(f"{file}: may not include {included}")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(fault for file in sys.argv[1:] for fault in faults_in(file)) or None)
