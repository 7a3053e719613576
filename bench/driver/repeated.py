"""The warm-apps section: real programs, each repeated in one process by harness.Repeated."""

import re
import shlex
import shutil
import tempfile
import tomllib
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from .sampling import Samples, fill, samples_in, summary
from .table import Table
from .vms import CLASSES, RunFailed, Vm, execute


@dataclass(frozen=True)
class Step:
    """A launcher's command line, taken apart."""

    flags: list[str]
    class_path: list[str]
    main_class: str
    arguments: list[str]


def parse_step(words: list[str]) -> Step:
    flags: list[str] = []
    class_path: list[str] = []
    first, *rest = words
    while first.startswith("-"):
        if first == "-m":
            module, main_class = rest[0].split("/")
            flags += [f"--add-opens={module}/{main_class.rpartition('.')[0]}=ALL-UNNAMED"]
            return Step(flags, class_path, main_class, rest[1:])
        if first == "-cp":
            class_path.append(rest.pop(0))
        else:
            flags.append(first)
        first, *rest = rest
    return Step(flags, class_path, first, rest)


def expand(line: str) -> list[str]:
    """Split a command line, and replace each {PACKAGE:FILE} with the path of that installed file."""
    def locate(match: re.Match[str]) -> str:
        for path in execute(["dpkg", "-L", match[1]]).stdout.splitlines():
            if path.endswith(f"/{match[2]}") and Path(path).exists():
                return path
        raise RunFailed(f"the package {match[1]} has no {match[2]}")

    return [re.sub(r"\{([a-z0-9.+-]+):([^{}]+)\}", locate, word) for word in shlex.split(line)]


class Workload:
    def __init__(self, folder: Path) -> None:
        keys = tomllib.loads((folder / "workload.toml").read_text())
        self.folder = folder
        self.setup: list[str] = keys.get("setup", [])
        self.steps: list[str] = keys["steps"]
        self.exits: list[int] = keys.get("exits", [0] * len(self.steps))
        self.mask: list[str] = keys.get("mask", [])

    def is_repeatable(self) -> bool:
        """A source file has no main class to call again."""
        return not any(parse_step(shlex.split(line)).main_class.endswith(".java") for line in self.steps)

    def repeat(self, vm: Vm, seconds: float) -> list[float]:
        steps = [parse_step(expand(line)) for line in self.steps]
        class_path = dict.fromkeys([str(CLASSES), *(entry for step in steps for entry in step.class_path)])
        # Reflection changes its frames once it is hot, and a program may print them.
        mask = "|".join([r"(?m)^\s*at .*\breflect\..*\n", *self.mask])
        with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
            inputs = Path(shutil.copytree(self.folder, Path(scratch, "inputs")))
            for line in self.setup:
                execute(["java", *expand(line)], directory=inputs)
            command = [*vm.command, *(flag for step in steps for flag in step.flags),
                       f"-Djava.io.tmpdir={scratch}", "-cp", ":".join(class_path),
                       "harness.Repeated", str(seconds), mask,
                       *("\n".join([str(code), step.main_class, *step.arguments])
                         for code, step in zip(self.exits, steps))]
            return samples_in(execute(command, directory=inputs).stdout)


def programs(apps: Path) -> list[str]:
    folders = sorted(path.parent for path in apps.glob("*/workload.toml"))
    return [folder.name for folder in folders if Workload(folder).is_repeatable()]


def measure(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    def repeat(name: str, vm: Vm) -> Samples:
        return [options.peers.recall_or_measure(
            f"warm-apps {name}", vm, lambda: Workload(options.apps / name).repeat(vm, options.repeat))]

    table = Table("programs, warm ms", summary(options), has_worst=True)
    return fill([table], names, vms, options.rounds, repeat)
