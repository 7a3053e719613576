"""The heap section: what collecting costs in time, stalls and memory."""

import re
from argparse import Namespace
from collections.abc import Callable

from .sampling import Samples, fill, numbers, samples_in, summary
from .table import Table
from .vms import CLASSES, ROOT, Run, Vm

LIVE_MEGABYTES = [50, 500]
FULL_HEAP_MEGABYTES = [64, 256]
MEGABYTES_BESIDE_THE_HEAP = 40
PARKED_THREADS = [0, 2000]
LONG_OPERATIONS = ["loop", "copy", "references", "fill", "clone"]


def run_logged(vm: Vm, *arguments: str) -> Run:
    return vm.run("-Xlog:gc", "-cp", str(CLASSES), *arguments)


def pauses(run: Run, kind: str = "") -> list[float]:
    """In milliseconds. A program that prints `measuring` disowns the pauses before that line."""
    log = run.output.rpartition("measuring\n")[2]
    return [float(time) for time in re.findall(rf"GC\(\d+\) Pause {kind}.* (\S+)ms$", log, re.MULTILINE)]


class Measurements:
    """Each public method runs one program and adds its rows to the tables."""

    def __init__(self, vms: list[Vm], options: Namespace) -> None:
        self.vms = vms
        self.options = options
        self.durations = [str(options.warm_up), str(options.measure)]
        typical = summary(options)
        self.times = Table("much alive, ms", typical)
        self.iterations = Table("little alive, ms per iteration", typical)
        self.stalls = Table("longest stall, ms", typical)
        self.minor_pauses = Table("median minor pause, ms", has_mean=False)
        self.peaks = Table("much alive, peak MB")
        self.small_peaks = Table("little alive, peak MB")
        self.alive = Table("tools, MB alive")
        self.tool_peaks = Table("tools, peak MB")
        self.full_peaks = Table("full heap, peak MB", has_mean=False)
        self.excess = Table(f"full heap, (peak - {MEGABYTES_BESIDE_THE_HEAP} MB) / -Xmx",
                            has_mean=False, has_ratios=False)
        self.pairs = Table("pairs, ms", typical, has_mean=False, has_ratios=False)
        self.stops = Table("time to stop, ms", has_mean=False, has_ratios=False)

    def tables(self) -> list[Table]:
        return [self.times, self.iterations, self.stalls, self.minor_pauses, self.peaks, self.small_peaks,
                self.alive, self.tool_peaks, self.full_peaks, self.excess, self.pairs, self.stops]

    def _fill(self, tables: list[Table], arguments: dict[str, list[str]],
              read: Callable[[Run], Samples]) -> list[str]:
        """Make a row for each label in `arguments`, and return the labels."""
        fill(tables, list(arguments), self.vms, self.options.rounds,
             lambda label, vm: read(run_logged(vm, *arguments[label])))
        return list(arguments)

    def much_alive(self, name: str) -> None:
        small, large = self._fill(
            [self.times, self.stalls, self.minor_pauses, self.peaks],
            {f"{name}, {size} MB": [f"heap.{name}", str(size)] for size in LIVE_MEGABYTES},
            lambda run: [samples_in(run.output), numbers(r"^stall: (\S+) ms$", run.output),
                         pauses(run, "Young"), [run.peak_megabytes]])
        self.minor_pauses.add_quotient(f"{name}, factor", large, small)

    def little_alive(self, name: str) -> None:
        main_class = name if (ROOT / f"bench/{name}.java").exists() else f"heap.{name}"
        self._fill([self.iterations, self.stalls, self.minor_pauses, self.small_peaks],
                   {name: [main_class, *self.durations]},
                   lambda run: [samples_in(run.output), sorted(pauses(run))[-1:], pauses(run, "Young"),
                                [run.peak_megabytes]])

    def tool(self, name: str) -> None:
        self._fill([self.alive, self.tool_peaks], {name: [f"heap.{name}", str(ROOT / "bench")]},
                   lambda run: [numbers(r"^alive: (\S+) MB$", run.output), [run.peak_megabytes]])

    def full_heap(self, name: str) -> None:
        for limit in FULL_HEAP_MEGABYTES:
            self._fill([self.full_peaks, self.excess], {f"-Xmx{limit}m": [f"-Xmx{limit}m", f"heap.{name}"]},
                       lambda run: [[run.peak_megabytes],
                                    [(run.peak_megabytes - MEGABYTES_BESIDE_THE_HEAP) / limit]])

    def two_threads(self, name: str) -> None:
        one, two = self._fill([self.pairs], {f"{name}, 1 thread": [f"growth.{name}", "1"],
                                             f"{name}, 2 threads": [f"growth.{name}", "2"]},
                              lambda run: [samples_in(run.output)])
        self.pairs.add_quotient(f"{name}, speed-up", one, two)

    def parked_threads(self, name: str) -> None:
        tables = [self.pairs, self.minor_pauses]
        none, many = self._fill(
            tables, {f"{name}, {count}": [f"heap.{name}", str(count)] for count in PARKED_THREADS},
            lambda run: [samples_in(run.output), pauses(run, "Young")])
        for table in tables:
            table.add_quotient(f"{name}, factor", many, none)

    def lock(self, name: str) -> None:
        fresh, waited = self._fill(
            [self.pairs],
            {f"{name}, {past}": [f"heap.{name}", past, *self.durations] for past in ["fresh", "waited"]},
            lambda run: [samples_in(run.output)])
        self.pairs.add_quotient(f"{name}, factor", waited, fresh)

    def time_to_stop(self, name: str) -> None:
        self._fill([self.stops], {operation: [f"heap.{name}", operation] for operation in LONG_OPERATIONS},
                   lambda run: [samples_in(run.output)])


PROGRAMS: dict[str, Callable[[Measurements, str], None]] = {
    **dict.fromkeys(["ReadTable", "ReplacedTable", "GrowingTable"], Measurements.much_alive),
    **dict.fromkeys(["BinaryTrees", "PersistentSets", "MessageQueue", "SmallCollections"],
                    Measurements.little_alive),
    **dict.fromkeys(["JavacHeap", "JavadocHeap", "XmlHeap"], Measurements.tool),
    "FullHeap": Measurements.full_heap,
    "SharedTrees": Measurements.two_threads,
    "ParkedThreads": Measurements.parked_threads,
    "UncontendedLock": Measurements.lock,
    "TimeToStop": Measurements.time_to_stop,
}


def measure(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    measurements = Measurements(vms, options)
    for name in names:
        PROGRAMS[name](measurements, name)
    return measurements.tables()
