"""What every suite needs: the VMs, the compiled workloads, and measured runs."""

import json
import shlex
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


class Bench:
    def __init__(self, build: Path, runs: int) -> None:
        self.build = build
        self.runs = runs
        self.scratch = build / "bench"
        self.scratch.mkdir(exist_ok=True)
        self.gangway = Vm("Gangway", (str(build / "gangway"),))
        chosen = json.loads((build / "tools/image/jdk.json").read_text())
        # The JDK whose class library Gangway ships. Its HotSpot is the peer, so both VMs run the
        # same library on the same class files.
        self.jdk = Path(chosen["home"])
        self.release: int = chosen["release"]
        # With its JIT, and no collector chosen.
        self.hotspot = Vm(f"HotSpot {self.release}", (str(self.jdk / "bin/java"),))

    @property
    def xint(self) -> Vm:
        return self.hotspot.with_options("-Xint", "-XX:+UseG1GC", name="HotSpot -Xint")

    @property
    def jit(self) -> Vm:
        return self.hotspot.with_options("-XX:+UseG1GC", name="HotSpot JIT")

    @property
    def c1(self) -> Vm:
        """HotSpot with only the quicker of its two compilers."""
        return self.jit.with_options("-XX:TieredStopAtLevel=1", name="HotSpot C1")

    @property
    def interpreter(self) -> Vm:
        return self.gangway.with_options("-Xint", name="Gangway -Xint")

    def compile(self, folder: str, *jars: Path) -> Path:
        """Compiles the programs in a folder, which may use Rounds. Gives where the classes are."""
        classes = self.scratch / folder
        execute([self.jdk / "bin/javac", "-encoding", "UTF-8", "-d", classes,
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
