"""A section whose class Cases lists its cases, and runs the one that is named: see harness.Suite."""

from dataclasses import dataclass
from pathlib import Path

from .vms import CLASSES, execute

# Further options for every VM, by package.
FLAGS = {"vectors": ["--add-modules=jdk.incubator.vector"]}


@dataclass(frozen=True)
class Cases:
    package: str
    classes: Path

    def arguments(self, *words: str) -> list[str]:
        class_path = ":".join(map(str, dict.fromkeys([self.classes, CLASSES])))
        return [*FLAGS.get(self.package, []), "-cp", class_path, f"{self.package}.Cases", *words]

    def names(self) -> list[str]:
        return execute(["java", *self.arguments()]).stdout.splitlines()


def cases_in(classes: Path) -> Cases | None:
    return next((Cases(path.parent.name, classes) for path in sorted(classes.glob("*/Cases.class"))), None)
