"""conda-forge's Spark: in one process, with a master and two workers, and with a cache that overflows."""

import socket
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from .processes import Processes
from .vms import ROOT, RunFailed

PASSES, WARM_PASSES = 8, 3
SETTINGS = ["spark.ui.enabled=false", "spark.driver.host=127.0.0.1", "spark.sql.shuffle.partitions=8"]
first_results: dict[str, str] = {}  # by job, which every pass on every VM must repeat


def home_in(folder: Path) -> Path:
    return next(folder.glob("spark/lib/python*/site-packages/pyspark"))


def prepare(classes: Path) -> None:
    prefix = classes.parent / "spark"
    if not prefix.exists():
        subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--channel",
                        "conda-forge",
                        "pyspark"], check=True)
    subprocess.run(["javac", "-proc:none", "-nowarn", "-cp", f"{home_in(classes.parent)}/jars/*", "-d",
                    classes,
                    ROOT / "bench/servers/SparkJobs.java"], check=True)
    subprocess.run(["jar", "cf", classes / "jobs.jar", "-C", classes, "SparkJobs.class"], check=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def start_cluster(processes: Processes, spark: Path) -> str:
    port = free_port()
    url = f"spark://127.0.0.1:{port}"

    def start(role: str, *arguments: str) -> None:
        processes.start("bash", spark / "bin/spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}",
                        "--host", "127.0.0.1", "--webui-port", str(free_port()), *arguments)

    def wait_for(text: str, count: int) -> None:
        deadline = time.monotonic() + 120
        while processes.log.read_text(errors="replace").count(text) < count:
            if time.monotonic() > deadline:
                raise RunFailed(f"Spark has not said '{text}'\n{processes.end_of_log()}")
            time.sleep(0.1)

    start("Master", "--port", str(port))
    wait_for("elected leader", 1)
    for worker in ["one", "two"]:
        start("Worker", "--cores", "1", "--memory", "1g", "--work-dir", worker, url)
    wait_for("Successfully registered with master", 2)
    return url


def run(name: str, home: Path, classes: Path, scratch: Path) -> Iterator[tuple[str, float]]:
    spark = home_in(classes.parent)
    job, passes, memory = ("cache", 1, "2g") if name == "cache" else ("query", PASSES, "1g")
    scratch.mkdir()
    environment = {"JAVA_HOME": str(home), "SPARK_HOME": str(spark), "SPARK_LOCAL_IP": "127.0.0.1",
                   "SPARK_LOCAL_DIRS": str(scratch), "SPARK_SCALA_VERSION": "2.13",
                   "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
    with Processes(scratch, environment) as processes:
        master = start_cluster(processes, spark) if name == "cluster" else "local[2]"
        driver = processes.start("bash", spark / "bin/spark-submit", "--master", master, "--driver-memory",
                                 memory,
                                 *(f"--conf={setting}" for setting in SETTINGS), "--class", "SparkJobs",
                                 classes / "jobs.jar", job, str(passes), scratch / "orders")
        seconds = []
        for _ in range(passes):
            results = processes.next_line(driver)
            seconds.append(processes.cpu_seconds())
            if results != first_results.setdefault(job, results):
                raise RunFailed(f"the results differ:\n{first_results[job]}\n{results}")
        yield f"{name}: cold, CPU s", seconds[0]
        if passes > 1:
            yield f"{name}: a warm pass, CPU s", (seconds[-1] - seconds[-1 - WARM_PASSES]) / WARM_PASSES
        yield f"{name}: peak memory, MB", processes.peak_megabytes()


def measure(home: Path, classes: Path, scratch: Path, options: Namespace) -> Iterator[tuple[str, float]]:
    for name in options.jobs:
        yield from run(name, home, classes, scratch / name)
