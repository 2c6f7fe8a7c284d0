"""What every suite needs: the VMs, the compiled workloads, and measured runs."""

import json
import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
TIMEOUT_SECONDS = 900

T = TypeVar("T")


class BenchError(Exception):
    """A run failed or gave a wrong answer, so its figures mean nothing."""


@dataclass(frozen=True)
class Vm:
    name: str
    command: tuple[str, ...]

    @property
    def warmed(self) -> "Vm":
        """Makes workloads/Rounds.java go on until the VM has stopped getting faster."""
        return self.with_options("-Dwarm=true")

    def with_options(self, *options: str, name: str = "") -> "Vm":
        return Vm(name or self.name, self.command + options)


@dataclass(frozen=True)
class Run:
    stdout: str
    stderr: str
    seconds: float
    peak_mib: float = 0


def execute(command: Sequence[str | Path]) -> Run:
    """Runs a command that must succeed."""
    line = shlex.join(map(str, command))
    start = time.perf_counter()
    try:
        result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BenchError(f"{line}: {error}") from error
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        raise BenchError(f"{line} ended with status {result.returncode}:\n{result.stderr}")
    return Run(result.stdout, result.stderr, seconds)


def require_agreement(what: str, outputs: Iterable[tuple[Vm, str]]) -> None:
    distinct = {output: vm.name for vm, output in outputs}
    if len(distinct) > 1:
        raise BenchError(f"the outputs of {what} differ:\n" + "\n".join(
            f"-- {name}\n{output}" for output, name in distinct.items()))


def peer_jdk() -> Path:
    """HotSpot 25, which is installed into the user's cache on first use."""
    if named := os.environ.get("GANGWAY_PEER_JDK"):
        return Path(named)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = cache / "gangway" / "openjdk-25"
    if not (home / "bin/java").exists():
        if shutil.which("micromamba") is None:
            raise BenchError("HotSpot 25 is needed: set GANGWAY_PEER_JDK to the folder of a "
                             "JDK 25, or install micromamba so that one can be fetched")
        print(f"Installing OpenJDK 25 into {home}", flush=True)
        execute(["micromamba", "create", "-y", "-p", home, "-c", "conda-forge", "openjdk=25"])
    return home


class Bench:
    def __init__(self, build: Path, runs: int) -> None:
        self.build = build
        self.runs = runs
        self.scratch = build / "bench"
        self.scratch.mkdir(exist_ok=True)
        self.gangway = Vm("Gangway", (str(build / "gangway"),))

    @cached_property
    def jdk17(self) -> Path:
        """The JDK whose class library Gangway ships."""
        return Path(json.loads((self.build / "tools/image/jdk.json").read_text())["home"])

    @cached_property
    def hotspot(self) -> Vm:
        """HotSpot 25 with its JIT, and no collector chosen."""
        return Vm("HotSpot 25", (str(peer_jdk() / "bin/java"),))

    @property
    def xint(self) -> Vm:
        return self.hotspot.with_options("-Xint", "-XX:+UseG1GC", name="HotSpot -Xint")

    @property
    def jit(self) -> Vm:
        return self.hotspot.with_options("-XX:+UseG1GC", name="HotSpot JIT")

    def compile(self, folder: str, *jars: Path) -> Path:
        """Compiles the programs in a folder, which may use Rounds. Gives where the classes are."""
        classes = self.scratch / folder
        execute([self.jdk17 / "bin/javac", "-encoding", "UTF-8", "-d", classes,
                 "-cp", ":".join(map(str, [classes, *jars])),
                 *{*(HERE / folder).glob("*.java"), HERE / "workloads/Rounds.java"}])
        return classes

    @cached_property
    def workloads(self) -> Path:
        return self.compile("workloads")

    def time(self, vm: Vm, arguments: Sequence[str | Path]) -> Run:
        return execute([*vm.command, *arguments])

    def time_and_weigh(self, vm: Vm, arguments: Sequence[str | Path]) -> Run:
        """Adds the peak resident memory, and about a millisecond.

        A child's peak starts from its parent's, so the parent must be smaller than Python.
        """
        report = self.scratch / "peak"
        run = execute(["/usr/bin/time", "-f", "%M", "-o", report, *vm.command, *arguments])
        return Run(run.stdout, run.stderr, run.seconds, int(report.read_text()) / 1024)

    def in_turns(self, vms: Sequence[Vm], measure: Callable[[Vm], T],
                 runs: int = 0) -> dict[Vm, list[T]]:
        """Measures the VMs alternately, so that a busy spell does not hit only one."""
        results: dict[Vm, list[T]] = {vm: [] for vm in vms}
        for _ in range(runs or self.runs):
            for vm in vms:
                results[vm].append(measure(vm))
        return results
