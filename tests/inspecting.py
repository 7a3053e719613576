"""What the tests of -Xprof and of --compare share."""

import argparse
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from browser import Page, open_page
from runner import Outcome, add_common_options, execute, parse_common_options, run_tests, tests_in

SOURCES = Path(__file__).resolve().parent / "inspect"
HEAVY, LIGHT = "Workloads.heavy(JI)J", "Workloads.light(JI)J"


@dataclass(frozen=True)
class Tamp:
    """Runs tamp in the folder that holds the programs' classes."""

    options: argparse.Namespace

    def run(self, *arguments: str, exit_code: int = 0) -> Outcome:
        outcome = execute([self.options.tamp, *arguments], self.options.timeout, self.options.classes)
        assert outcome.exit_code == exit_code, outcome
        return outcome

    def new_file(self, name: str) -> Path:
        file: Path = self.options.classes / name
        file.unlink(missing_ok=True)
        return file

    def profile(self, workload: str, *flags: str, millis: int = 400, program: str = "Workloads") -> Any:
        file = self.new_file("profile.json")
        assert self.run(*flags, f"-Xprof:json={file}", program, workload, str(millis)).stderr == ""
        return json.loads(file.read_text())

    def compare(self, *arguments: str, runs: int = 1, exit_code: int = 0) -> tuple[Outcome, Any]:
        file = self.new_file("comparison.json")
        outcome = self.run("--compare", f"--runs={runs}", f"--json={file}", *arguments, exit_code=exit_code)
        return outcome, json.loads(file.read_text())

    def start_comparison(self, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen([self.options.tamp, "--compare", "--runs", "2", *arguments],
                                cwd=self.options.classes, stdout=subprocess.PIPE, **streams)

    @contextmanager
    def page(self, *arguments: str, exit_code: int = 0) -> Iterator[tuple[Page, Any]]:
        file = self.new_file("comparison.html")
        _, comparison = self.compare("--html", str(file), "--sources", str(SOURCES), *arguments,
                                     exit_code=exit_code)
        with checked_page(file) as page:
            yield page, comparison


@contextmanager
def checked_page(file: Path) -> Iterator[Page]:
    """It must raise no error, and ask for no other file."""
    with open_page(file) as page:
        yield page
        assert page.events_named("Runtime.exceptionThrown", "Log.entryAdded") == [], page.events
        requests = page.events_named("Network.requestWillBeSent")
        assert [request["request"]["url"] for request in requests] == [file.as_uri()], requests


def self_ms(method: Any) -> float:
    return float(sum(method[f"{tier}_ms"] for tier in ["interpreted", "compiled", "inlined", "native"]))


def method_in(profile: Any, name: str) -> Any:
    [method] = [method for method in profile["methods"] if method["name"] == name]
    return method


def hottest_stack(profile: Any, name: str) -> list[str]:
    """The method's widest call and its callers, as "tier Class.method"."""
    calls = profile["calls"]
    call = max((call for call in calls if call["name"] == name), key=lambda call: float(call["ms"]))
    stack = [call]
    while stack[-1]["caller"] >= 0:
        stack.append(calls[stack[-1]["caller"]])
    return [f"{call['tier']} {call['name'].split('(')[0]}" for call in stack]


def line_of(text: str, program: str = "Workloads") -> int:
    lines = (SOURCES / f"{program}.java").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def run_suite(name: str, script: dict[str, Any]) -> int:
    parser = argparse.ArgumentParser(description=script["__doc__"])
    add_common_options(parser, name)
    options = parse_common_options(parser)
    os.environ["LC_ALL"] = "C.UTF-8"  # for the names of class files
    javac = options.jdk / "bin/javac"
    subprocess.run([javac, "-g", "-d", options.classes, *SOURCES.glob("*.java")], check=True)
    return run_tests(tests_in(script), options.patterns, Tamp(options))
