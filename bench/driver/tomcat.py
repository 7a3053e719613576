"""Debian's Tomcat, with 400 MB alive, under wrk."""

import re
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from .processes import Processes, megabytes
from .vms import ROOT, RunFailed

CLASS_PATH = "/usr/share/tomcat10/lib/*:/usr/share/tomcat10/bin/tomcat-juli.jar"
CONNECTIONS = 16
SECONDS_OF_WARM_UP = 20
MILLIS = {"us": 0.001, "ms": 1, "s": 1000}


def prepare(classes: Path) -> None:
    subprocess.run([ROOT / "scripts/setup", "servers"], check=True)
    subprocess.run(["javac", "-nowarn", "-XDsuppressNotes", "-cp", CLASS_PATH, "-d", classes,
                    ROOT / "bench/servers/Shop.java"], check=True)


def load(server: int, port: str, seconds: int) -> tuple[float, float, list[float]]:
    """Gives the requests a second, the 99th percentile in milliseconds, and the server's sizes."""
    sizes = []
    with subprocess.Popen(["wrk", "--latency", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}",
                           f"http://127.0.0.1:{port}/orders?count=20"],
                          stdout=subprocess.PIPE, text=True) as wrk:
        while wrk.poll() is None:
            time.sleep(0.5)
            sizes.append(megabytes(server, "VmRSS"))
        report = wrk.communicate()[0]
    found = re.search(r"99% +([\d.]+)(\w+).*Requests/sec: +([\d.]+)", report, re.DOTALL)
    if not found or "Non-2xx" in report or "Socket errors" in report:
        raise RunFailed(f"requests have failed\n{report}")
    return float(found[3]), float(found[1]) * MILLIS[found[2]], sizes


def measure(home: Path, classes: Path, scratch: Path, options: Namespace) -> Iterator[tuple[str, float]]:
    with Processes(scratch, {}) as processes:
        server = processes.start(home / "bin/java", "-Xmx1g", "-cp", f"{classes}:{CLASS_PATH}", "Shop")
        port, alive = processes.next_line(server).split()
        load(server.pid, port, SECONDS_OF_WARM_UP)
        rate, percentile, sizes = load(server.pid, port, options.seconds)
    yield "alive, MB", float(alive)
    yield "requests a second", rate
    yield "99th percentile, ms", percentile
    yield "largest size in the first half, MB", max(sizes[:len(sizes) // 2])
    yield "largest size in the second half, MB", max(sizes[len(sizes) // 2:])
