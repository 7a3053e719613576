"""What the test runners share: their options, running a VM, and reporting in TAP."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

BUILD = Path(__file__).resolve().parent.parent / "build"
JARS = Path(os.environ.get("TAMP_JARS", "/usr/share/java"))  # the libraries that tests use
ASM = JARS / "asm.jar"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]  # for HotSpot
REPORTED_STDERR_LINES = 15
VM_NAME = "tamp VM for OpenJDK"

Context = TypeVar("Context")


@dataclass(frozen=True)
class Outcome:
    command: list[str]
    exit_code: int | None  # None after a timeout
    stdout: str
    stderr: str

    def __str__(self) -> str:
        ending = "timed out" if self.exit_code is None else f"exit code {self.exit_code}"
        complaints = self.stderr.splitlines()[:REPORTED_STDERR_LINES]
        return "\n".join([shlex.join(self.command), ending, *complaints])


def execute(arguments: Sequence[str | Path], timeout: float, directory: Path | None = None) -> Outcome:
    def text(output: bytes | None) -> str:
        return (output or b"").decode(errors="backslashreplace")

    command = [str(argument) for argument in arguments]
    try:
        result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=timeout,
                                cwd=directory)
        return Outcome(command, result.returncode, text(result.stdout), text(result.stderr))
    except subprocess.TimeoutExpired as expired:
        return Outcome(command, None, text(expired.stdout), text(expired.stderr))


def home_of(tamp: Path) -> Path:
    return tamp.resolve().parent.parent


def java_version(home: Path) -> int:
    return int(re.findall(r'^JAVA_VERSION="(\d+)', (home / "release").read_text(), re.MULTILINE)[0])


def add_common_options(parser: argparse.ArgumentParser, suite: str) -> None:
    def absolute(path: str) -> Path:
        return Path(path).absolute()

    javac = Path(shutil.which("javac") or "javac").resolve()
    parser.add_argument("patterns", nargs="*", default=[""], help="run the tests whose names contain one")
    parser.add_argument("--tamp", type=absolute, default=BUILD / "tamp", help="default: build/tamp")
    parser.add_argument("--jdk", type=absolute, default=javac.parent.parent,
                        help="the home of HotSpot, of tamp's version (default: that of javac on the PATH)")
    parser.add_argument("--java", type=int, metavar="VERSION", help="test on another JDK that tamp finds")
    parser.add_argument("--classes", type=absolute, default=BUILD / "tests" / suite,
                        help=f"where to compile the programs (default: build/tests/{suite})")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each run (default: 60)")


def parse_common_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """With --java, tamp and HotSpot are those of that version, and the tests are skipped if there is none."""
    options = parser.parse_args()
    os.environ.pop("TAMP_JDK", None)
    os.environ["XDG_CACHE_HOME"] = str(options.tamp.parent / "tests/cache")
    options.default_java = java_version(options.jdk)
    if options.java is not None:
        fetched = options.tamp.parent / f"jdks/{options.java}/lib/jvm"
        jdk = fetched if fetched.is_dir() else options.java
        found = execute([options.tamp, f"--jdk={jdk}", "--print-home"], 60)
        if "No JDK" in found.stderr:
            print(f"1..0 # SKIP there is no JDK {options.java}")
            sys.exit(0)
        assert found.exit_code == 0, found
        options.tamp = Path(found.stdout.strip(), "bin/java")
        options.jdk = (home_of(options.tamp) / "lib/modules").resolve().parent.parent
        options.classes = options.classes.with_name(f"{options.classes.name}-{options.java}")
    options.java = java_version(options.jdk)
    return options


def report(count: int, results: Iterable[tuple[str, str | None]]) -> int:
    """Print each (name, fault) as it arrives, and return the runner's exit code."""
    if count == 0:
        sys.exit("no test matches")
    print(f"1..{count}", flush=True)
    failed = 0
    for number, (name, fault) in enumerate(results, 1):
        print(f"{'not ok' if fault else 'ok'} {number} {name}", flush=True)
        if fault:
            failed += 1
            print(f"{name} failed: {fault}\n", file=sys.stderr, flush=True)
    print(f"# {count - failed} passed, {failed} failed")
    return 1 if failed else 0


def tests_in(names: Mapping[str, Any]) -> dict[str, Any]:
    return {name.removeprefix("test_"): test for name, test in names.items() if name.startswith("test_")}


def run_tests(tests: Mapping[str, Callable[[Context], None]], patterns: list[str], context: Context) -> int:
    """Report on the tests whose names contain one of the patterns. A test fails by raising."""
    def find_fault(test: Callable[[Context], None]) -> str | None:
        try:
            test(context)
        except Exception:
            return traceback.format_exc()
        return None

    names = [name for name in tests if any(part in name for part in patterns)]
    return report(len(names), ((name, find_fault(tests[name])) for name in names))
