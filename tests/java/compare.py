"""Runs Java programs on Gangway, and compares their output and exit code with HotSpot's.

A program is a .java or Jasmin .j file with a main method, in tests/java/programs or
examples/launcher. Comments at the start of a line can say how to run it:

    // run: -Xmx32m Name arguments     one case for each such line; the default is "Name"
    // stress-interval: 50000          allocations between collections under --stress
    // jars: gson lucene-core-8*       from /usr/share/java, for its class path
    // grants: temp-folder trusted     the permissions that it gets under --host
    // not-in-a-host: REASON           why no grant can make it work there

Programs run under the launcher, which grants everything. With --host they run through the C API
instead, in main_host.c, and get no permission but those that they name. temp-folder is a writable
folder of the case's own, as java.io.tmpdir, and read=PATH is one readable file or folder. loopback
is sockets on this machine's own addresses, and in that folder. The other names are
listed in main_host.c.

Both VMs use the same class library, and its own javac compiles the programs. That is the build's
library, unless --library names the other release. Programs in a folder named java25 or java17 are
for that release alone. Any may use preview features, if it is run with --enable-preview.

--set chooses other programs: those that drive Debian's libraries. The property jdk.home names
HotSpot's home on both VMs.
Options that start with -XX: go to Gangway alone. The report is in TAP.
"""

import argparse
import difflib
import fcntl
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SETS = {
    "programs": [ROOT / "tests/java/programs", ROOT / "examples/launcher"],
    "libraries": [ROOT / "tools/bench/libraries", ROOT / "tests/java/libraries"],
    "more-libraries": [ROOT / "tests/java/more-libraries", ROOT / "tools/bench/servers"],
}
RELEASES = ("17", "25")
WORKLOAD_FOLDER = ROOT / "tools/bench/workloads"
LIBRARY_HELPER = ROOT / "tools/bench/libraries/Work.java"
JAR_FOLDER = Path("/usr/share/java")
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
DEFAULT_STRESS_INTERVAL = 2000
# The middle column of Kernels.
HOTSPOT_TRIES = 4
KILLED = re.compile(r"\[exit code -\d+\]\n\Z")
TIMING = re.compile(r"^(\w+) [0-9.]+ ", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    name: str
    words: tuple[str, ...]
    stress_interval: int = DEFAULT_STRESS_INTERVAL
    always_stressed: bool = False
    jars: tuple[Path, ...] = ()
    grants: tuple[str, ...] = ()
    why_not_in_a_host: str = ""


def sources_in(folders: list[Path], release: str) -> list[Path]:
    other_releases = {f"java{other}" for other in RELEASES if other != release}
    return sorted(path for folder in folders for path in folder.rglob("*")
                  if path.suffix in (".java", ".j")
                  and other_releases.isdisjoint(path.relative_to(folder).parts))


def directives(text: str, name: str) -> list[str]:
    """The values of a program's lines of the form "// name: value"."""
    return re.findall(rf"^(?://|;) {name}: (.*)$", text, re.MULTILINE)


def words_of_directive(text: str, name: str) -> tuple[str, ...]:
    return tuple(" ".join(directives(text, name)).split())


def jars_of(source: Path) -> tuple[Path, ...]:
    return tuple(max(JAR_FOLDER.glob(f"{name}.jar"), default=JAR_FOLDER / f"{name}.jar")
                 for name in words_of_directive(source.read_text(encoding="utf-8"), "jars"))


def program_cases(sources: list[Path]) -> Iterator[Case]:
    for source in sources:
        text = source.read_text(encoding="utf-8")
        if not re.search(r"(static|void) main\(", text):
            continue
        runs = directives(text, "run") or [source.stem]
        interval = directives(text, "stress-interval")
        for number, line in enumerate(runs, 1):
            yield Case(source.stem + (f".{number}" if len(runs) > 1 else ""),
                       tuple(shlex.split(line)),
                       int(interval[0]) if interval else DEFAULT_STRESS_INTERVAL,
                       jars=jars_of(source), grants=words_of_directive(text, "grants"),
                       why_not_in_a_host=" ".join(directives(text, "not-in-a-host")))


def workload_cases() -> Iterator[Case]:
    yield Case("Kernels", ("Kernels",), 500_000)
    for name, arguments, interval in [("Hello", "", 1000), ("Trees", "9 2", 1000),
                                      ("Cache", "4 30 2", 2000),
                                      ("Kernels", "hashmap exceptions locks", 100_000)]:
        for workers in (1, 2, 8):
            words = ("-Xmx32m", f"-XX:ParallelGCThreads={workers}", name, *arguments.split())
            yield Case(f"{name}.{workers}-workers", words, interval, always_stressed=True)


class Comparison:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        build: Path = arguments.build.resolve()
        chosen = json.loads((build / "tools/image/jdk.json").read_text())
        self.release: str = arguments.library or str(chosen["release"])
        if self.release not in chosen["jdks"]:
            sys.exit(f"No JDK {self.release} was installed when {build} was configured.")
        self.jdk = Path(chosen["jdks"][self.release])
        self.library_options = ([] if self.release == str(chosen["release"])
                                else [f"--java-home={build}/lib/gangway-{self.release}"])
        self.sources = sources_in(SETS[arguments.set], self.release)
        self.launcher: Path = arguments.launcher or build / "gangway"
        self.host = build / "tests/java/main_host"
        self.cache = build / "tests/java" / f"{arguments.set}-{self.release}"
        self.classes = self.cache / "classes"
        self.expected = self.cache / "expected"

    def class_path(self, jars: tuple[Path, ...]) -> str:
        return ":".join(map(str, [self.classes, *jars]))

    def common_options(self, case: Case) -> list[str]:
        return [f"-Djdk.home={self.jdk}", f"--class-path={self.class_path(case.jars)}"]

    def compile(self) -> None:
        """Compiles everything, and forgets HotSpot's answers, if any source has changed."""
        sources = [*self.sources]
        if self.arguments.set == "programs":
            sources += sources_in([WORKLOAD_FOLDER], self.release)
        elif LIBRARY_HELPER not in sources:
            sources.append(LIBRARY_HELPER)
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, [self.jdk / "release", *sources])))
        self.cache.mkdir(parents=True, exist_ok=True)
        with (self.cache / "digest").open("a+") as stamp:
            fcntl.flock(stamp, fcntl.LOCK_EX)
            stamp.seek(0)
            if stamp.read() == digest.hexdigest():
                return
            stamp.truncate(0)
            for folder in (self.classes, self.expected):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
            # Jasmin reports errors, but not in its exit code.
            assembly = [source for source in sources if source.suffix == ".j"]
            report = subprocess.check_output(["jasmin", "-d", self.classes, *assembly],
                                             stderr=subprocess.STDOUT,
                                             text=True) if assembly else ""
            jars = tuple(jar for source in sources for jar in jars_of(source))
            if "error" in report.lower():
                sys.exit(report)
            javac = subprocess.run(
                [self.jdk / "bin/javac", *(f"-J{flag}" for flag in QUICK_START), "-encoding",
                 "UTF-8", "-proc:none", "-source", self.release, "--enable-preview",
                 "-Xlint:-removal", "-XDignore.symbol.file", "-cp", self.class_path(jars),
                 "-d", self.classes,
                 *(s for s in sources if s.suffix == ".java")])
            if javac.returncode != 0:
                sys.exit("the programs do not compile")
            stamp.write(digest.hexdigest())

    def observe(self, command: list[str]) -> tuple[str, str]:
        """What must agree, and what went to stderr."""
        try:
            result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True,
                                    timeout=self.arguments.timeout,
                                    env={**os.environ, "LC_ALL": "C.UTF-8"})
            stdout, stderr, end = result.stdout, result.stderr, f"exit code {result.returncode}"
        except subprocess.TimeoutExpired as late:
            stdout, stderr, end = late.stdout or b"", late.stderr or b"", "timed out"
        output = stdout.decode(errors="backslashreplace")
        if "Kernels" in command:
            output = TIMING.sub(r"\1 ", output)
        return f"{output}[{end}]\n", stderr.decode(errors="replace")

    def hotspot(self, case: Case) -> tuple[str, str]:
        words = [word for word in case.words if not word.startswith("-XX:")]
        saved = self.expected / hashlib.sha256(shlex.join(words).encode()).hexdigest()
        if saved.exists():
            return saved.read_bytes().decode(), ""
        # HotSpot has races of its own. What it printed before a crash is no answer.
        for _ in range(HOTSPOT_TRIES):
            output, errors = self.observe([str(self.jdk / "bin/java"), *QUICK_START,
                                           "-XX:ErrorFile=/dev/null", "-XX:-CreateCoredumpOnCrash",
                                           *self.common_options(case), *words])
            if not KILLED.search(output):
                break
        # A program that fails by accident would fail alike on both, and test nothing.
        if output.endswith("[timed out]\n") or KILLED.search(output) or (
                'Exception in thread "main"' in errors and "[dies on purpose]" not in output):
            return output, f"the program fails on HotSpot:\n{errors}"
        draft = saved.with_suffix(f".{os.getpid()}.{case.name}")
        draft.write_bytes(output.encode())
        draft.replace(saved)
        return output, ""

    def reason_to_skip(self, case: Case) -> str:
        return case.why_not_in_a_host if self.arguments.host else ""

    def gangway(self, case: Case, temp_folder: str) -> list[str]:
        """The start of the command: the launcher, or the host with the case's grants."""
        if not self.arguments.host:
            return [str(self.launcher)]
        command = [str(self.host)]
        for grant in case.grants:
            if grant == "temp-folder":
                command += [f"--write={temp_folder}", f"-Djava.io.tmpdir={temp_folder}"]
            elif grant == "loopback":
                command += ["--sockets=localhost:*", "--sockets=127.0.0.0/8:*", "--sockets=[::1]:*",
                            f"--sockets={temp_folder}"]
            else:
                command.append(f"--{grant}" if grant.startswith("read=") else f"--allow={grant}")
        return command

    def check(self, case: Case) -> list[str]:
        """The lines that explain a failure, or none."""
        if self.reason_to_skip(case):
            return []
        expected, fault = self.hotspot(case)
        if fault:
            return fault.splitlines()
        options = [*self.library_options, *shlex.split(self.arguments.options)]
        if self.arguments.stress or case.always_stressed:
            interval = max(1, case.stress_interval // self.arguments.stress_factor)
            options += [f"-XX:GCStressInterval={interval}", "-XX:+VerifyBeforeGC",
                        "-XX:+VerifyAfterGC", "-XX:+ZapUnusedHeapArea"]
        with tempfile.TemporaryDirectory() as temp_folder:
            command = [*self.gangway(case, temp_folder), *options, *self.common_options(case),
                       *case.words]
            actual, errors = self.observe(command)
        if actual == expected:
            return []
        difference = difflib.unified_diff(expected.split("\n"), actual.split("\n"),
                                          "HotSpot", "Gangway", n=1, lineterm="")
        return [shlex.join(command), *list(difference)[:30], *errors.splitlines()[:40]]


def count_grants(cases: list[Case]) -> str:
    left_out = sum(bool(case.why_not_in_a_host) for case in cases)
    granted = sum(bool(case.grants) and not case.why_not_in_a_host for case in cases)
    return (f"Of {len(cases)} cases, {len(cases) - granted - left_out} ran with no grant, "
            f"{granted} with those that they name, and {left_out} cannot run in a host.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--library", choices=RELEASES, help="default: the one that the build ships")
    parser.add_argument("--launcher", type=Path, help="default: gangway in the build folder")
    parser.add_argument("--host", action="store_true", help="run through the C API")
    parser.add_argument("--set", choices=SETS, default="programs")
    parser.add_argument("--options", default="", help="for Gangway, as in --options=-XX:+UseZGC")
    parser.add_argument("--stress", action="store_true", help="collect often, verify and mangle")
    parser.add_argument("--stress-factor", type=int, default=1, help="collect so much more often")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each case")
    parser.add_argument("--skip", action="append", default=[], help="a case to leave out")
    parser.add_argument("names", nargs="*", help="cases or programs (default: all)")
    arguments = parser.parse_args()

    comparison = Comparison(arguments)
    cases = [*(workload_cases() if arguments.set == "programs" else []),
             *program_cases(comparison.sources)]
    if chosen := set(arguments.names):
        cases = [case for case in cases if {case.name, case.name.split(".")[0]} & chosen]
    cases = [case for case in cases if case.name not in arguments.skip]
    if not cases:
        parser.error("no case has such a name")
    comparison.compile()

    print(f"1..{len(cases)}")
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for number, (case, report) in enumerate(zip(cases, pool.map(comparison.check, cases)), 1):
            reason = comparison.reason_to_skip(case)
            print(f"{'not ok' if report else 'ok'} {number} {case.name}"
                  + (f" # SKIP {reason}" if reason else ""), flush=True)
            for line in report:
                print(f"# {line}", file=sys.stderr, flush=True)
            failed |= bool(report)
    if arguments.host:
        print(f"# {count_grants(cases)}")
    return 1 if failed else 0


sys.exit(main())
