"""A table of samples, with a row for each program and a column for each VM, and its ratios."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass, field

from .vms import CPP, JAVA_25, PRESETS, TEMPLATES

# Each compares one VM with the fastest of its peers that ran.
RATIOS = [("jit", ["c1"]), ("jit", ["c2", JAVA_25]), ("jit", [CPP]), (TEMPLATES, ["c1"]),
          ("int", ["hs-int", "zero"]), ("int", ["jit"])]

Row = dict[str, list[float]]  # the samples of each VM; none where it failed


@dataclass
class Table:
    title: str
    summarise: Callable[[list[float]], float] = statistics.median
    has_mean: bool = True
    has_ratios: bool = True
    has_worst: bool = False
    rows: dict[str, Row] = field(default_factory=dict)
    failures: set[tuple[str, str]] = field(default_factory=set)

    def add(self, label: str, vm: str, samples: list[float]) -> None:
        """No samples stand for a failed run, which voids the cell."""
        cell = self.rows.setdefault(label, {}).setdefault(vm, [])
        cell += samples
        if not samples:
            self.failures.add((label, vm))
        if (label, vm) in self.failures:
            cell.clear()

    def add_quotient(self, label: str, dividend: str, divisor: str) -> None:
        for vm, above in self.rows[dividend].items():
            below = self.rows[divisor][vm]
            self.add(label, vm, [self.summarise(above) / self.summarise(below)] if above and below else [])

    def print(self) -> None:
        if not self.rows:
            return
        vms = list(next(iter(self.rows.values())))
        columns = [[self.title, *self.rows, "geometric mean", "worst"], *map(self._samples_column, vms),
                   *(self._ratio_column(name, peers) for name, peers in comparisons(vms) if self.has_ratios)]
        widths = [max(map(len, column)) for column in columns]
        print()
        *lines, mean, worst = zip(*columns)
        for label, *line in lines + [mean] * self.has_mean + [worst] * self.has_worst:
            print("  ".join([label.ljust(widths[0]), *map(str.rjust, line, widths[1:])]).rstrip(), flush=True)

    def _samples_column(self, vm: str) -> list[str]:
        values = [self.summarise(row[vm]) if row[vm] else None for row in self.rows.values()]
        mean = geometric_mean(values)
        return [vm + "     ", *(self._cell(row[vm]) for row in self.rows.values()),
                f"{figure(mean)}     " if mean else "-", ""]

    def _ratio_column(self, name: str, peers: list[str]) -> list[str]:
        ratios = [self._ratio(row, name, peers) for row in self.rows.values()]
        peer = peers[0] if len(peers) == 1 else f"min({','.join(peers)})"
        mean = geometric_mean(ratios)
        worst = max(filter(None, ratios)) if mean else None
        return [f"{name}/{peer}", *(f"{ratio:.2f}" if ratio else "-" for ratio in [*ratios, mean, worst])]

    def _cell(self, samples: list[float]) -> str:
        if not samples:
            return "failed"
        if len(samples) == 1:
            return f"{figure(samples[0])}     "
        spread = (max(samples) - min(samples)) / 2 / statistics.median(samples)
        return f"{figure(self.summarise(samples))} {f'±{spread:.0%}':>4}"

    def _ratio(self, row: Row, name: str, peers: list[str]) -> float | None:
        if not all(row[vm] for vm in [name, *peers]):
            return None
        return self.summarise(row[name]) / min(self.summarise(row[peer]) for peer in peers)


def figure(value: float) -> str:
    return f"{value:.3f}" if abs(value) < 1 else f"{value:.2f}"


def comparisons(vms: list[str]) -> list[tuple[str, list[str]]]:
    wanted = RATIOS + [(name, vms[:1]) for name in vms if name not in [*PRESETS, CPP]]
    available = [(name, [peer for peer in peers if peer in vms]) for name, peers in wanted]
    return [(name, peers) for name, peers in available if name in vms and peers]


def geometric_mean(values: list[float | None]) -> float | None:
    """None if any is missing: a mean that left out the failures would flatter the VM that failed."""
    known = [value for value in values if value]
    return statistics.geometric_mean(known) if len(known) == len(values) else None
