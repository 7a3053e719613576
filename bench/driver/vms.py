"""The VMs to compare, and how to run one."""

import re
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLASSES = ROOT / "build/bench/classes"
TAMP_VM_NAME = "tamp VM for OpenJDK"
TIMEOUT_SECONDS = 300
JAVA_25 = "c2-25"
TEMPLATES = "tier=1"
CPP = "c++"  # no VM, but a column beside them
INSTALLED_JDKS = Path("/usr/lib/jvm")

PRESETS = {
    "jit": "tamp -Xjit",
    TEMPLATES: "tamp -Xjit:tier=1",
    "int": "tamp -Xint",
    "c1": "java -XX:TieredStopAtLevel=1",
    "c2": "java",
    JAVA_25: "java25",
    "hs-int": "java -Xint",
    "zero": "java -zero",
}


class RunFailed(Exception):
    pass


def execute(command: list[str], env: dict[str, str] | None = None,
            directory: Path | None = None) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True,
                              stdin=subprocess.DEVNULL, timeout=TIMEOUT_SECONDS, env=env, cwd=directory)
    except subprocess.CalledProcessError as error:
        said = error.stderr or error.stdout
        raise RunFailed(f"{shlex.join(command)} exited with {error.returncode}\n{said}") from error
    except (subprocess.TimeoutExpired, OSError) as error:
        raise RunFailed(str(error)) from error


@dataclass(frozen=True)
class Run:
    output: str
    wall_millis: float
    peak_megabytes: float


@dataclass(frozen=True)
class Vm:
    name: str
    command: list[str]

    def is_tamp(self) -> bool:
        return Path(self.command[0]).name == "tamp"

    def run(self, *arguments: str) -> Run:
        start = time.perf_counter()
        # GNU time is the parent because Linux counts the parent's size towards the child's peak.
        result = execute(["time", "-f", "%M", *self.command, *arguments])
        return Run(result.stdout, (time.perf_counter() - start) * 1000, int(result.stderr.split()[-1]) / 1024)

    def identify(self) -> str:
        """Describe the VM, and refuse one that would be measured under the wrong name."""
        name, version = self.run("-cp", str(CLASSES), "harness.VmName").output.splitlines()[-2:]
        if (name == TAMP_VM_NAME) != self.is_tamp():
            raise RunFailed(f"{shlex.join(self.command)} starts the wrong VM: {name}")
        return f"{self.name:8}{name} {version} {shlex.join(self.command[1:])}".rstrip()


def parse_vm(name: str, command: str, tamp_flags: str, jdk_25: Path | None) -> Vm:
    program, *flags = shlex.split(command)
    if program == "tamp":
        return Vm(name, [str(ROOT / "build/tamp"), *flags, *shlex.split(tamp_flags)])
    if program == PRESETS[JAVA_25]:
        if jdk_25 is None or java_version(jdk_25) != 25:
            raise RunFailed(f"{name} needs a JDK 25: give its home with --jdk25")
        return Vm(name, [str(jdk_25 / "bin/java"), *flags])
    return Vm(name, [program, *flags])


def java_version(home: Path) -> int:
    """0 for a folder that is no JDK."""
    release = home / "release"
    found = release.is_file() and re.search(r'^JAVA_VERSION="(\d+)', release.read_text(), re.MULTILINE)
    return int(found[1]) if found else 0


def find_jdk_25() -> Path | None:
    return next((home for home in sorted(INSTALLED_JDKS.glob("*")) if java_version(home) == 25), None)


def installed_presets(jdk_25: Path | None) -> list[str]:
    is_missing = {"zero": subprocess.run(["java", "-zero", "-version"], capture_output=True).returncode != 0,
                  JAVA_25: jdk_25 is None}
    return [name for name in PRESETS if not is_missing.get(name)]
