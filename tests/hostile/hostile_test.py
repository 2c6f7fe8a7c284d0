"""Hostile classes, jars and guests, under a host's memory limit and under the launcher.

Usage: hostile_test.py BUILD [unittest's arguments]

Each case must end as its pattern says, and the process must not really grow by more than the limit.
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

import archives

BUILD = Path(sys.argv.pop(1)).resolve()
LIBRARY = json.loads((BUILD / "tools/image/jdk.json").read_text())
JDK = Path(LIBRARY["home"])
GUESTS = BUILD / "tests/hostile/hostile.jar"
COLLECTORS = ["-XX:+UseG1GC", "-XX:+UseShenandoahGC", "-XX:+UseZGC"]
LIMIT_MIB = 64
# For what the limit leaves out: the C library's own memory, and small jobs' scratch.
ALLOWANCE_MIB = 4
# What the C library may keep of a VM that has been freed.
LEFT_KIB = 1024
# Only a hang or a runaway takes this long.
CPU_SECONDS = 120
ENDLESS = 2**31 - 1

# Meson sets this, and malloc then touches memory that its caller never would.
os.environ.pop("MALLOC_PERTURB_", None)

OK = "^ok"
NO_MEMORY = "OutOfMemoryError"
TOO_DEEP = "StackOverflowError"

# The launcher has no limit but -Xmx, so it may finish what a host refuses for lack of memory.
SHAPES = {
    "superclasses-1024": OK,
    "superclasses-1025": "LinkageError: class C1024 has more than 1,024 superclasses",
    "superclassesFromBelow-5000": f"{TOO_DEEP}|more than 1,024 superclasses",
    "superinterfaces-1024": OK,
    "superinterfaces-1100": "LinkageError: interface I1025 has more than 1,024 interfaces",
    "interfaces-1024": OK,
    "interfaces-1025": "LinkageError: class Subject has more than 1,024 interfaces",
    "lattice-500": OK,
    "circle-50": "ClassCircularityError",
    "methods-60000": OK,
    "virtualMethods-65530": OK,
    "virtualMethods-65531": "LinkageError: class Subject has more than 65,535 virtual methods",
    "fields-60000": OK,
    "instanceFields-200000": OK,
    "sharedDescriptor-1100": OK,
    "sharedDescriptor-1200": "ClassFormatError: Names and descriptors.* exceed 64 MiB",
    "missingClasses-5000": OK,
    "dimensions-255": OK,
    "dimensions-256": "VerifyError: .*more than 255 dimensions",
    "nestedAnnotations-500000": TOO_DEEP,
    "constantChain-100": OK,
    "constantChain-60000": TOO_DEEP,
    "constantCircle-3": TOO_DEEP,
    "callSites-13000": OK,
    "lineNumbers-65535": TOO_DEEP,
    "lineNumbers-65536": "ClassFormatError: More than 65,535 line numbers.*method in class file "
                         "Subject\n",
    "calls-21000": OK,
    "loops-16000": OK,
    "adjacentLoops-9000": OK,
    "branches-16000": OK,
    "stackMaps-16000": OK,
    "deepStack-3000": OK,
    "deepStack-30000": "VerifyError: .*too complex to translate",
    "deepStackAtCases-2000": f"{OK}|OutOfMemoryError: .*(to verify|to translate)",
    "deepStackAtCases-12000": "VerifyError: .*too complex|OutOfMemoryError: .*to verify",
    "wideFrames-2000": OK,
    "wideFrames-16000": "VerifyError: .*too many slots|OutOfMemoryError: .*no room to translate",
    "handlers-5000": OK,
    "openHandlers-5000": OK,
    "nestedHandlers-16000": "VerifyError: .*too (complex|large)",
    "subroutineCalls-9000": "VerifyError: .*too complex|OutOfMemoryError",
}

# By a kind of archive and its size, and what Floods does with it.
JARS = {
    ("zeros-7", "load", 1): "ClassFormatError",
    ("zeros-2000", "load", 1): NO_MEMORY,
    ("zeros-2000", "readResource", 1): NO_MEMORY,
    ("zeros-200", "skimResource", 1): OK,
    ("understated-2000", "load", 1): "ClassFormatError",
    ("understated-2000", "readResource", 1): NO_MEMORY,
    ("overstated-7", "load", 1): "ClassNotFoundException",
    ("overstated-2000", "load", 1): "ClassNotFoundException",
    ("overlapping-60000", "readResource", 60000): NO_MEMORY,
    ("classes-5000", "load", 5000): OK,
    ("entries-200000", "load", 1): OK,
    ("longManifest-2000", "load", 1): "ClassNotFoundException",
    ("attributes-900000", "load", 1): OK,
    ("references-10000", "load", 1): "ClassNotFoundException",
}

KEPT = ["permanentClasses", "keptLoaders", "strongHiddenClasses", "lambdas",
        "keptProxies", "arrayClasses", "keptStrings", "inflaters", "loaderConstraints"]
DENSE = ["denseArrays", "finalizers", "references"]
# Enough of each to pass the limit twice over, if nothing were given back.
DROPPED = {"droppedLoaders": 6000, "weakHiddenClasses": 6000, "droppedProxies": 3000,
           "droppedStrings": 2000000, "endedThreads": 3000, "illegalClasses": 6000,
           "duplicateClasses": 6000, "racingDefinitions": 100}
if LIBRARY["release"] == 25:
    KEPT += ["virtualThreads", "blockedVirtualThreads"]
    DROPPED["endedVirtualThreads"] = 1500

# Sizes that are still within every limit, and are compared with a tenth of themselves.
GROWING_SHAPES = ["superclasses-1000", "interfaces-1000", "methods-60000", "virtualMethods-60000",
                  "fields-60000", "instanceFields-500000", "missingClasses-30000",
                  "callSites-13000", "calls-21000", "loops-16000", "adjacentLoops-9000",
                  "branches-16000", "stackMaps-16000", "handlers-5000"]
GROWING_FLOODS = {"permanentClasses": 200000, "keptLoaders": 100000, "lambdas": 30000,
                  "strongHiddenClasses": 200000, "keptStrings": 3000000, "loaderConstraints": 2000}


@dataclass(frozen=True)
class Outcome:
    text: str
    mebibytes: int
    cpu_seconds: float


def run(*command: str | Path) -> tuple[int, Outcome]:
    """The memory is the most that was resident."""
    def limit_cpu() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          errors="replace", preexec_fn=limit_cpu) as process:
        assert process.stdout is not None
        text = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return process.returncode, Outcome(text, usage.ru_maxrss >> 10, usage.ru_utime + usage.ru_stime)


class Base(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="gangway-")))

    def write_shapes(self, names: list[str]) -> None:
        subprocess.run([JDK / "bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp",
                        GUESTS, "Shapes", self.folder, *names], check=True)

    def write_jar(self, name: str) -> str:
        kind, size = name.split("-")
        path = self.folder / f"{name}.jar"
        if not path.exists():
            archives.write_jar(path, archives.entries_of(kind, int(size)))
        return f"{GUESTS}:{path}"

    def check(self, where: str, words: tuple[object, ...], outcome: Outcome, pattern: str,
              most_mebibytes: int) -> None:
        label = " ".join([where, *(str(word).rpartition("/")[2] for word in words)])
        print(f"{outcome.cpu_seconds:6.2f} s {outcome.mebibytes:4} MiB  {label}:",
              outcome.text.partition("\n")[0][:100], flush=True)
        with self.subTest(label):
            self.assertRegex(outcome.text[:2000], pattern)
            self.assertLessEqual(outcome.mebibytes, most_mebibytes)

    def embed(self, pattern: str, *words: object, collector: str = COLLECTORS[0],
              limit: int = LIMIT_MIB) -> Outcome:
        status, outcome = run(BUILD / "tests/hostile/hostile_host", collector, str(limit),
                              *map(str, words))
        growth = re.search(r"^grew (-?\d+)$", outcome.text, re.MULTILINE)
        outcome = Outcome(outcome.text if status == 0 else f"status {status}",
                          int(growth[1]) if growth else 0, outcome.cpu_seconds)
        self.check(collector, words, outcome, pattern, limit + ALLOWANCE_MIB)
        if left := re.search(r"^left (-?\d+)$", outcome.text, re.MULTILINE):
            with self.subTest(words):
                self.assertLessEqual(int(left[1]), LEFT_KIB)
        return outcome

    def launch(self, pattern: str, *words: object, most_mebibytes: int = 4 * LIMIT_MIB) -> None:
        status, outcome = run(BUILD / "gangway", f"-Xmx{LIMIT_MIB}m", "-cp", *map(str, words))
        text = {0: "ok", 1: outcome.text}.get(status, f"status {status}")
        self.check("launcher", words, Outcome(text, outcome.mebibytes, outcome.cpu_seconds),
                   pattern, most_mebibytes)

    def flood(self, collector: str, times: int) -> None:
        self.embed("OutOfMemoryError: .*thread", GUESTS, "Floods", "threads", ENDLESS,
                   collector=collector)
        self.embed(f"{TOO_DEEP}|{NO_MEMORY}", GUESTS, "Floods", "deepThreads", ENDLESS,
                   collector=collector, limit=LIMIT_MIB // 4)
        for name in KEPT + DENSE:
            self.embed(NO_MEMORY, GUESTS, "Floods", name, ENDLESS, collector=collector,
                       limit=LIMIT_MIB // 2 * times)
        for name, count in DROPPED.items():
            self.embed(OK, GUESTS, "Floods", name, count * times, collector=collector,
                       limit=LIMIT_MIB // 2)


class Quick(Base):
    def test_classes(self) -> None:
        self.write_shapes(list(SHAPES))
        for name, pattern in SHAPES.items():
            self.embed(pattern, self.folder / f"{name}.jar", "Main")
            if pattern != OK:
                self.launch(pattern, self.folder / f"{name}.jar", "Main")

    def test_jars(self) -> None:
        for (name, action, count), pattern in JARS.items():
            self.embed(pattern, self.write_jar(name), "Floods", action, count)
            self.launch(pattern, self.write_jar(name), "Floods", action, count)

    def test_manifests_of_programs(self) -> None:
        for name in ("longManifest-2000", "attributes-900000"):
            self.launch(f"Invalid or corrupt jarfile.*\n.*{NO_MEMORY}", ".", "-jar",
                        self.write_jar(name).rpartition(":")[2])

    def test_floods(self) -> None:
        self.flood(COLLECTORS[0], 1)

    def test_full_heap_is_reported_though_no_handler_can_run(self) -> None:
        self.launch(NO_MEMORY, GUESTS, "-Xmx8m", "Floods", "arrayClasses", ENDLESS)

    def test_dead_strings_leave_a_table_that_no_cycle_has_swept(self) -> None:
        self.embed(OK, GUESTS, "Floods", "droppedStrings", DROPPED["droppedStrings"],
                   collector=COLLECTORS[2], limit=LIMIT_MIB // 2)

    def test_copies_outside_the_heap(self) -> None:
        self.embed("OutOfMemoryError: .*read a class file", GUESTS, "Floods", "hugeClassFile", 1)
        self.embed("IllegalArgumentException", GUESTS, "Floods", "hugeNames", 1)
        self.write_shapes(["longTraces-60000"])
        self.embed("^java.lang.Error", self.folder / "longTraces-60000.jar", "Main", limit=8)


class Long(Base):
    def test_floods(self) -> None:
        self.flood(COLLECTORS[0], 10)
        for collector in COLLECTORS[1:]:
            self.flood(collector, 1)

    def test_classes(self) -> None:
        self.write_shapes(list(SHAPES))
        for name, pattern in SHAPES.items():
            self.launch(pattern, self.folder / f"{name}.jar", "Main")
            for collector in COLLECTORS[1:]:
                self.embed(pattern, self.folder / f"{name}.jar", "Main", collector=collector)

    def test_launcher_floods(self) -> None:
        """Beside the heap, metadata may take 512 MiB. Nothing limits zlib streams."""
        for name in (name for name in KEPT if name != "inflaters"):
            self.launch(NO_MEMORY, GUESTS, "Floods", name, ENDLESS, most_mebibytes=700)
        for name, count in DROPPED.items():
            self.launch(OK, GUESTS, "Floods", name, 10 * count)

    def compare(self, small: Outcome, large: Outcome) -> None:
        """Ten times the size would take a hundred times as much, if the cost were quadratic."""
        with self.subTest():
            self.assertLess(large.cpu_seconds, 25 * small.cpu_seconds)
            self.assertLess(large.mebibytes, 15 * max(small.mebibytes, 2))

    def test_growth(self) -> None:
        self.write_shapes([each for name in GROWING_SHAPES for each in (name[:-1], name)])
        for name in GROWING_SHAPES:
            self.compare(*(self.embed(OK, self.folder / f"{each}.jar", "Main", limit=1024)
                           for each in (name[:-1], name)))
        for name, count in GROWING_FLOODS.items():
            self.compare(*(self.embed(OK, GUESTS, "Floods", name, each, limit=1024)
                           for each in (count // 10, count)))
        self.compare(*(self.embed(OK, self.write_jar(f"classes-{each}"), "Floods", "load", each,
                                  limit=1024) for each in (6000, 60000)))


unittest.main()
