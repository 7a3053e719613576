"""What the sections share: taking turns, and reading figures from a program's output."""

import re
import statistics
import sys
from argparse import Namespace
from collections.abc import Callable

from .table import Table
from .vms import RunFailed, Vm

Samples = list[list[float]]  # for each of a section's tables
# For tamp under --quick, in seconds: the least warm-up, the time to measure, and the longest warm-up.
QUICK_DURATIONS = [0.6, 0.3, 1.2]


def fill(tables: list[Table], labels: list[str], vms: list[Vm], rounds: int,
         measure: Callable[[str, Vm], Samples]) -> list[Table]:
    """The VMs take turns, so that a change in the machine's speed reaches them all."""
    runs = [(label, vm) for _ in range(rounds) for label in labels for vm in vms]
    for number, (label, vm) in enumerate(runs, 1):
        print(f"[{number}/{len(runs)}] {label} on {vm.name}: ", end="", file=sys.stderr, flush=True)
        try:
            results = measure(label, vm)
            print(f"{statistics.median(results[0]):.2f}", file=sys.stderr)
        except RunFailed as failure:
            results = [[] for _ in tables]
            print(f"FAILED\n{failure}", file=sys.stderr)
        for table, samples in zip(tables, results):
            table.add(label, vm.name, samples)
    return tables


def durations(vm: Vm, options: Namespace) -> list[str]:
    """The arguments of harness.Benchmark.run."""
    thorough = [options.warm_up, options.measure, options.longest_warm_up]
    return list(map(str, QUICK_DURATIONS if options.quick and vm.is_tamp() else thorough))


def numbers(pattern: str, output: str) -> list[float]:
    found = [float(number) for number in re.findall(pattern, output, re.MULTILINE)]
    if not found:
        raise RunFailed(f"no match for {pattern} in:\n{output}")
    return found


def samples_in(output: str) -> list[float]:
    return numbers(r"^sample: (\S+) ms$", output)


def summary(options: Namespace) -> Callable[[list[float]], float]:
    return lambda samples: min(samples) if options.best else statistics.median(samples)
