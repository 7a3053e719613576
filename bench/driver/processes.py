"""Starts servers, watches what they and their children use, and ends them."""

import os
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from .vms import RunFailed

SECONDS_BETWEEN_LOOKS = 0.2


def megabytes(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(field)), 0)


class Processes:
    """Each has a session of its own, by which its descendants are found."""

    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self.folder = folder
        self.environment = os.environ | environment
        self.log = folder / "stderr.log"
        self.started: list[subprocess.Popen[str]] = []
        self.ticks: dict[int, int] = {}
        self.peaks: dict[int, float] = {}
        self.has_ended = threading.Event()
        self.watcher = threading.Thread(target=self.watch)

    def __enter__(self) -> "Processes":
        self.watcher.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None,
                 trace: TracebackType | None) -> None:
        self.has_ended.set()
        self.watcher.join()
        for process in self.started:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def start(self, *command: str | Path) -> "subprocess.Popen[str]":
        with self.log.open("a") as log:
            self.started.append(subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True,
                                                 stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log,
                                                 start_new_session=True))
        return self.started[-1]

    def next_line(self, process: "subprocess.Popen[str]") -> str:
        if process.stdout and (line := process.stdout.readline()):
            return line.rstrip()
        raise RunFailed(f"{process.args!r} has ended early\n{self.end_of_log()}")

    def end_of_log(self) -> str:
        return self.log.read_text(errors="replace")[-3000:]

    def watch(self) -> None:
        while not self.has_ended.wait(SECONDS_BETWEEN_LOOKS):
            self.look()

    def look(self) -> None:
        sessions = {str(process.pid) for process in self.started}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                fields, pid = stat.read_text().rpartition(")")[2].split(), int(stat.parent.name)
                if fields[3] in sessions:
                    self.ticks[pid] = int(fields[11]) + int(fields[12])
                    self.peaks[pid] = megabytes(pid, "VmHWM") or self.peaks.get(pid, 0)

    def cpu_seconds(self) -> float:
        self.look()
        return sum(list(self.ticks.values())) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        """The sum of the peaks of those that ran together. A launcher's brief helpers do not count."""
        return sum(self.peaks[pid] for pid,
                   ticks in list(self.ticks.items()) if ticks > os.sysconf("SC_CLK_TCK") / 2)
