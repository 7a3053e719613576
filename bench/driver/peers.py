"""HotSpot's warmed-up samples, kept in a file so that a quick run need only measure tamp."""

import json
from collections.abc import Callable
from pathlib import Path

from .vms import Vm


class Peers:
    def __init__(self, file: Path, recalls: bool) -> None:
        self.file = file
        self.recalls = recalls
        self.kept: dict[str, list[float]] = json.loads(file.read_text()) if file.exists() else {}
        self.measured: dict[str, list[float]] = {}

    def recall_or_measure(self, program: str, vm: Vm, measure: Callable[[], list[float]]) -> list[float]:
        """The samples of all of this run's processes replace those of an earlier run."""
        if vm.is_tamp():
            return measure()
        key = " ".join([program, *vm.command])
        if self.recalls and key in self.kept:
            return self.kept[key]
        samples = measure()
        self.measured.setdefault(key, []).extend(samples)
        self.file.write_text(json.dumps(self.kept | self.measured, indent=1, sort_keys=True))
        return samples
