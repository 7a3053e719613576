"""A section whose class Cases lists its cases, and runs those that are named: see harness.Suite."""

import re
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path

from .sampling import Samples, durations, fill, samples_in, summary
from .table import Table
from .vms import CLASSES, CPP, ROOT, RunFailed, Vm, execute

# Further options for every VM, by package.
FLAGS = {"vectors": ["--add-modules=jdk.incubator.vector"], "newer": ["--enable-native-access=ALL-UNNAMED"]}
# The programs that have the same cases in C++, by package.
IN_CPP = {"loops": ROOT / "build/bench/loops/loops-in-cpp"}
USUAL_LENGTH = 4000  # as in harness.Kernels
# For each case under --one-process, in seconds. HotSpot gets longer, as it compiles in the background.
BRIEF_ON_TAMP = ["0.06", "0.03", "0.2"]
BRIEF_ON_HOTSPOT = ["0.3", "0.1", "1"]


@dataclass(frozen=True)
class Cases:
    package: str
    classes: Path

    def arguments(self, *words: str) -> list[str]:
        class_path = ":".join(map(str, dict.fromkeys([self.classes, CLASSES])))
        return [*FLAGS.get(self.package, []), "-cp", class_path, f"{self.package}.Cases", *words]

    def names(self) -> list[str]:
        return execute(["java", *self.arguments()]).stdout.splitlines()

    def measure(self, names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
        if self.package in IN_CPP:
            vms = [*vms, Vm(CPP, [str(IN_CPP[self.package])])]
        return [Measurement(self, names, length, options).table(vms) for length in options.lengths or [None]]


def cases_in(classes: Path) -> Cases | None:
    return next((Cases(path.parent.name, classes) for path in sorted(classes.glob("*/Cases.class"))), None)


class Measurement:
    """Some cases of a section, at one length."""

    def __init__(self, cases: Cases, names: list[str], length: int | None, options: Namespace) -> None:
        self.cases = cases
        self.names = names
        self.length = length or USUAL_LENGTH
        self.options = options
        self.title = cases.package + f" of {length}" * bool(length) + " in one process" * options.one_process
        self.results: dict[str, tuple[str, list[str]]] = {}  # by case: the first VM to run it, and its result
        self.unreported: dict[str, dict[str, float]] = {}  # by VM: the times from its last shared process

    def table(self, vms: list[Vm]) -> Table:
        def measure(name: str, vm: Vm) -> Samples:
            run = self.run_together if self.options.one_process and vm.name != CPP else self.run_alone
            return [self.options.peers.recall_or_measure(f"{self.title} {name}", vm, lambda: run(name, vm))]

        table = Table(f"{self.title}, ms per iteration", summary(self.options), has_worst=True)
        return fill([table], self.names, vms, self.options.rounds, measure)[0]

    def run_java(self, vm: Vm, *words: str) -> str:
        return vm.run(f"-Dlength={self.length}", *self.cases.arguments(*words)).output

    def run_alone(self, name: str, vm: Vm) -> list[float]:
        if vm.name == CPP:
            seconds = BRIEF_ON_HOTSPOT[1] if self.options.one_process else str(self.options.measure)
            output = vm.run(str(self.length), name, seconds).output
        else:
            output = self.run_java(vm, name, *durations(vm, self.options))
        result = re.findall(r"^result: (\S+)$", output, re.MULTILINE)
        first_vm, first_result = self.results.setdefault(name, (vm.name, result))
        if result != first_result:
            raise RunFailed(f"it computed {result}, but {first_vm} computed {first_result}")
        return samples_in(output)

    def run_together(self, name: str, vm: Vm) -> list[float]:
        times = self.unreported.setdefault(vm.name, {})
        if name not in times:
            remaining = self.names[self.names.index(name):]
            brief = BRIEF_ON_TAMP if vm.is_tamp() else BRIEF_ON_HOTSPOT
            # The comma asks for a line for each case, even if there is only one.
            output = self.run_java(vm, ",".join(remaining) + ",", *brief)
            rows = re.findall(r"^(.*\S) +(\S+) ms$", output, re.MULTILINE)
            times |= {case: float(millis) for case, millis in rows}
        return [times.pop(name)]
