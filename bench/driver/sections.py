"""What bench/run can measure. Each section runs its programs on its VMs and fills some tables."""

import os
import re
import shlex
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import heap, repeated
from .cases import Cases, cases_in
from .sampling import Samples, durations, fill, numbers, samples_in, summary
from .table import Table
from .vms import CLASSES, JAVA_25, PRESETS, ROOT, TEMPLATES, RunFailed, Vm, execute, java_version

STARTUP_RUNS = 10
PROGRAM_RUNS = 3

# CD, Havlak, Mandelbrot and NBody can verify their result only at certain sizes.
AWFY_SIZES = {
    "Bounce": 300, "CD": 100, "DeltaBlue": 4000, "Havlak": 1, "Json": 5, "List": 300, "Mandelbrot": 500,
    "NBody": 250000, "Permute": 200, "Queens": 300, "Richards": 5, "Sieve": 600, "Storage": 100,
    "Towers": 100,
}

# The sections that have a folder with a class Cases, and the VMs of each.
CASE_SECTIONS = {"loops": ["jit", "c2", JAVA_25], "vectors": ["jit", "c2"], "library": ["jit", "c2"]}

# The unit, and the two sizes.
GROWTH = {
    "LiveHeap": ("MB", 100, 1000),
    "LoadedClasses": ("classes", 2000, 20000),
    "MethodLength": ("bytes", 5000, 50000),
    "ManyThreads": ("threads", 20, 200),
}
SHARED_WORK = ["SharedMaps", "SharedTrees"]
ASM = Path(os.environ.get("TAMP_JARS", "/usr/share/java"), "asm.jar")


# --- Warmed-up speed ---


def warmed_up(title: str, arguments: Callable[[str], list[str]], names: list[str], vms: list[Vm],
              options: Namespace) -> list[Table]:
    def measure(name: str, vm: Vm) -> Samples:
        words = [*arguments(name), *durations(vm, options)]
        return [options.peers.recall_or_measure(
            f"{title} {name}", vm, lambda: samples_in(vm.run(*words).output))]

    table = Table(f"{title}, ms per iteration", summary(options), has_worst=True)
    return fill([table], names, vms, options.rounds, measure)


def own_suite(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    return warmed_up("suite", lambda name: ["-cp", str(CLASSES), name], names, vms, options)


def are_we_fast_yet(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    def arguments(name: str) -> list[str]:
        return ["-cp", f"{options.awfy}:{CLASSES}", "harness.AreWeFastYet", name, str(AWFY_SIZES[name])]

    return warmed_up("AWFY", arguments, names, vms, options)


def further_suite(folder: Path, names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    return warmed_up(folder.name, lambda name: ["-cp", f"{folder}:{CLASSES}", name], names, vms, options)


def programs_in(folder: Path) -> list[str]:
    """The top-level classes in no package that name harness.Benchmark."""
    return sorted(path.stem for path in folder.glob("*.class")
                  if "$" not in path.stem and b"harness/Benchmark" in path.read_bytes())


# --- Whole processes ---


def start_up(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    def measure(name: str, vm: Vm) -> Samples:
        run = vm.run("-cp", str(CLASSES), f"startup.{name}")
        if not run.output.endswith("Hello, World!\n"):
            raise RunFailed(f"it printed {run.output!r}")
        return [[run.wall_millis], [run.peak_megabytes]]

    tables = [Table("start-up, wall ms", summary(options)), Table("start-up, peak MB", summary(options))]
    return fill(tables, names, vms, STARTUP_RUNS, measure)


def write_recorder(script: Path, command: list[str]) -> Path:
    """Make a script that runs the command. The file returned gains each run's peak kilobytes."""
    log = script.with_suffix(".peaks")
    timed = ["time", "--quiet", "--append", f"--output={log}", "--format=%M", *command]
    script.write_text(f'#!/bin/sh\nexec {shlex.join(timed)} "$@"\n')
    script.chmod(0o755)
    return log


def run_workload(runner: Path, name: str, vm: Vm) -> tuple[Samples, Samples]:
    """The seconds and peak megabytes on the VM, and on the `java` whose output the runner holds it to."""
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        program, *flags = vm.command
        logs = [write_recorder(Path(folder, "vm"), [shutil.which(program) or program, *flags]),
                write_recorder(Path(folder, "java"), [shutil.which("java") or "java"])]
        output = execute([str(runner), "--time", "--only", name, "--", f"{folder}/vm"],
                         os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}).stdout
        peaks, reference_peaks = (numbers(r"^\d+$", log.read_text()) for log in logs)
    return ([numbers(r"\((\S+)s / ", output), [max(peaks) / 1024]],
            # Before the steps, `java` also runs the workload's set-up.
            [numbers(r" / (\S+)s\)", output), [max(reference_peaks[-len(peaks):]) / 1024]])


def real_programs(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    reference = Vm("c2", shlex.split(PRESETS["c2"]))
    others = [vm for vm in vms if vm != reference]
    unreported: dict[str, Samples] = {}

    def measure(name: str, vm: Vm) -> Samples:
        if vm == reference and name in unreported:
            return unreported.pop(name)
        samples, unreported[name] = run_workload(options.apps / "run", name, vm)
        return samples

    tables = [Table("programs, best wall s", min), Table("programs, peak MB")]
    return fill(tables, names, [*others, reference], PROGRAM_RUNS, measure)


# --- Compile speed ---


def compiler_loads(folder: str) -> dict[str, list[str]]:
    sources = map(str, [*ROOT.glob("bench/*.java"), *ROOT.glob("bench/harness/*.java")])
    return {
        "javac": ["-m", "jdk.compiler/com.sun.tools.javac.Main", "-d", folder, *sources],
        "jdeps": ["-m", "jdk.jdeps/com.sun.tools.jdeps.Main", "-summary", "--module", "java.xml"],
    }


def compiled_bytes_and_seconds(vm: Vm, arguments: list[str]) -> tuple[float, float]:
    """Both VMs count a method's bytecode again for each time that it is compiled or inlined."""
    if vm.is_tamp():
        log = execute([*vm.command, "-Xjit:verbose", *arguments]).stderr
        micros = numbers(r"^\[jit\] compiled .* time: (\d+) us", log)
        rounding = len(micros) / 2  # each time is cut to whole microseconds
        return sum(numbers(r" (?:bytecode|inlined): (\d+) B", log)), (sum(micros) + rounding) / 1e6
    report = "\n".join(re.findall(r"^ *C1 \{.*", vm.run("-XX:+CITime", *arguments).output, re.MULTILINE))
    return sum(numbers(r"s, (\d+) bytes,", report)), sum(numbers(r"(\S+) s,", report))


def compile_speed(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    def measure(name: str, vm: Vm) -> Samples:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            size, seconds = compiled_bytes_and_seconds(vm, compiler_loads(folder)[name])
        return [[size / seconds / 1000], [size / 1000]]

    tables = [Table("compiling, KB of bytecode a second"), Table("compiling, KB of bytecode")]
    return fill(tables, names, vms, PROGRAM_RUNS, measure)


# --- Growth ---


def growth(names: list[str], vms: list[Vm], options: Namespace) -> list[Table]:
    times, memory, sharing = (Table(title, summary(options), has_mean=False)
                              for title in ["growth, ms", "growth, peak MB", "the same work, ms"])

    def run_sizes(name: str, sizes: dict[str, int], tables: list[Table]) -> list[str]:
        def measure(label: str, vm: Vm) -> Samples:
            run = vm.run("-cp", f"{CLASSES}:{ASM}", f"growth.{name}", str(sizes[label]))
            return [samples_in(run.output), [run.peak_megabytes]]

        fill(tables, list(sizes), vms, PROGRAM_RUNS, measure)
        return list(sizes)

    for name in names:
        if name in SHARED_WORK:
            one, two = run_sizes(name, {f"{name}, 1 thread": 1, f"{name}, 2 threads": 2}, [sharing])
            sharing.add_quotient(f"{name}, speed-up", one, two)
        else:
            unit, *sizes = GROWTH[name]
            labelled = {f"{name}, {size} {unit}": size for size in sizes}
            small, large = run_sizes(name, labelled, [times, memory])
            for table in times, memory:
                table.add_quotient(f"{name}, factor", large, small)
    return [times, memory, sharing]


@dataclass(frozen=True)
class Section:
    measure: Callable[[list[str], list[Vm], Namespace], list[Table]]
    programs: list[str]
    presets: list[str]  # the VMs on which it makes sense
    rounds: int = 1  # unless --rounds is given


def section_of(cases: Cases, presets: list[str]) -> Section:
    return Section(cases.measure, cases.names(), presets, PROGRAM_RUNS)


def compile_for_java_25() -> Cases:
    """The build leaves these out, as its JDK may be older."""
    classes = CLASSES.with_name("classes-25")
    execute(["javac", "-cp", str(CLASSES), "-d", str(classes), *map(str, ROOT.glob("bench/newer/*.java"))])
    return Cases("newer", classes)


def sections(options: Namespace) -> dict[str, Section]:
    """Those that need a folder are there only if it is given."""
    suite = sorted(path.stem for path in ROOT.glob("bench/*.java"))
    on_17 = [name for name in PRESETS if name != JAVA_25]
    found = {"suite": Section(own_suite, suite, list(PRESETS), PROGRAM_RUNS)}
    if options.awfy:
        found["awfy"] = Section(are_we_fast_yet, list(AWFY_SIZES), list(PRESETS), PROGRAM_RUNS)
    for folder in options.classes:
        if cases := cases_in(folder):
            found[folder.name] = section_of(cases, ["jit", "c2", JAVA_25])
        else:
            found[folder.name] = Section(partial(further_suite, folder), programs_in(folder), list(PRESETS),
                                         PROGRAM_RUNS)
    for name, presets in CASE_SECTIONS.items():
        if (ROOT / "bench" / name).is_dir():
            found[name] = section_of(Cases(name, CLASSES), presets)
    if options.jdk and java_version(options.jdk) >= 25:
        found["java-25"] = section_of(compile_for_java_25(), ["jit", "c2"])
    found["start-up"] = Section(start_up, ["Hello", "HelloLambda"], on_17)
    workloads = sorted(path.parent.name for path in options.apps.glob("*/workload.toml"))
    found["apps"] = Section(real_programs, workloads, ["jit", "c2"])
    found["warm-apps"] = Section(repeated.measure, repeated.programs(options.apps), ["jit", "c2"],
                                 PROGRAM_RUNS)
    found["compile"] = Section(compile_speed, list(compiler_loads("")), [TEMPLATES, "c1"])
    found["growth"] = Section(growth, [*GROWTH, *SHARED_WORK], ["jit", "c2"])
    found["heap"] = Section(heap.measure, list(heap.PROGRAMS), ["jit", "c2", JAVA_25])
    return found
