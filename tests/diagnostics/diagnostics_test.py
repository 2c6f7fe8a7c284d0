"""The GC report, the trace and the dumps, from the launcher and the C API.

Usage: diagnostics_test.py BUILD [unittest's arguments]
"""

import json
import math
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv.pop(1)).resolve()
LIBRARY = json.loads((BUILD / "tools/image/jdk.json").read_text())
JDK, RELEASE = Path(LIBRARY["home"]), LIBRARY["release"]
CLASSES = BUILD / "tests/diagnostics/classes"
HOST = BUILD / "tests/diagnostics/host"
VISUALVM = "/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar"
COLLECTORS = {"G1": "-XX:+UseG1GC", "Shenandoah": "-XX:+UseShenandoahGC", "ZGC": "-XX:+UseZGC"}
MARKUP = "</script><img src=x onerror=\"alert('x')\"><!-- \\ \u00e9\U0001f600"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
TIMEOUT_SECONDS = 120


def setUpModule() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    subprocess.run([JDK / "bin/javac", *(f"-J{flag}" for flag in QUICK_START), "-cp", VISUALVM,
                    "-d", CLASSES, *HERE.glob("*.java"), *HERE.glob(f"java{RELEASE}/*.java"),
                    *(HERE.parents[1] / "examples/collector").glob("*.java")], check=True)


class Base(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="gangway é ")))

    def each_collector(self, check: Any) -> None:
        for name, option in COLLECTORS.items():
            with self.subTest(name):
                self.setUp()
                check(option)

    def execute(self, *command: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8",
                                timeout=TIMEOUT_SECONDS, env={**os.environ, "LC_ALL": "C.UTF-8"})
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def launch(self, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        return self.execute(BUILD / "gangway", "-cp", CLASSES, *words, status=status)

    @contextmanager
    def waiting_subject(self, *options: str,
                        main: str = "Subject") -> Iterator[subprocess.Popen[str]]:
        with subprocess.Popen([BUILD / "gangway", "-cp", CLASSES, *options, main, "wait"],
                              cwd=self.folder, encoding="utf-8", stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            try:
                self.read_until(process, "ready")
                yield process
            finally:
                process.kill()

    def read_until(self, process: subprocess.Popen[str], start: str) -> str:
        assert process.stdout is not None
        text = ""
        for line in process.stdout:
            text += line
            if line.startswith(start):
                return text
        self.fail(f"the output ended before {start!r}:\n{text}")

    def runs_in(self, page: str) -> list[Any]:
        text = (self.folder / page).read_text()
        return [json.loads(data) for data in re.findall(r'class="run">(.*)</script>', text)]

    def read_dump(self, name: str) -> dict[str, str]:
        lines = self.execute(JDK / "bin/java", *QUICK_START, "-cp", f"{CLASSES}:{VISUALVM}",
                             "ReadDump", name).stdout.splitlines()
        return dict(line.split("=", 1) for line in lines)

    def assert_in_order(self, text: str, *patterns: str) -> None:
        position = 0
        for pattern in patterns:
            found = re.compile(pattern).search(text, position)
            assert found, f"no {pattern!r} after offset {position} of:\n{text}"
            position = found.end()


class Report(Base):
    def browse(self, name: str) -> Any:
        page = self.folder / "driven.html"
        page.write_text((self.folder / name).read_text()
                        + f"<script>{{{(HERE / 'drive_page.js').read_text()}}}</script>")
        result = self.execute(
            "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            *(["--no-sandbox"] if os.geteuid() == 0 else []), "--enable-logging=stderr",
            f"--user-data-dir={self.folder / 'profile'}", "--dump-dom", page.as_uri())
        self.assertNotIn("CONSOLE", result.stderr)
        return json.loads(unquote(re.findall(r"<title>(.*?)</title>", result.stdout)[0]))

    def test_figures_match_the_log(self) -> None:
        def check(collector: str) -> None:
            self.launch(collector, "-Xmx48m", "-XX:ParallelGCThreads=2", "-Xlog:gc*:file=gc.log",
                        "-XX:GCReport=gc.html", "-XX:GCTrace=gc.json", "Fragmentation", "300000")
            log = (self.folder / "gc.log").read_text()
            logged = re.findall(r"GC\((\d+)\) Pause .*?(?:(\d+)M->(\d+)M\(\d+M\) )?([\d.]+)ms$",
                                log, re.MULTILINE)
            (run,) = self.runs_in("gc.html")
            pauses = [event for event in run["events"] if event["kind"] == "pause"]
            self.assertGreater(len(pauses), 3)
            # One cycle may be running while the report is written, and the next be asked for.
            self.assertLessEqual(len({number for number, *_ in logged[len(pauses):]}), 2)
            self.assertEqual(run["pause"]["count"], len(pauses))
            for pause, (number, before, after, millis) in zip(pauses, logged):
                self.assertEqual(pause["id"], int(number))
                self.assertAlmostEqual(pause["duration"], float(millis), delta=0.00051)
                if before:
                    self.assertEqual((pause["before"] >> 20, pause["after"] >> 20),
                                     (int(before), int(after)))
                for _, _, start, duration in pause["phases"]:
                    self.assertTrue(0 <= start <= start + duration <= pause["duration"] + 1e-6)
            durations = sorted(pause["duration"] for pause in pauses)
            self.assertAlmostEqual(run["pause"]["total"], sum(durations))
            self.assertEqual(run["pause"]["max"], durations[-1])
            for percent in (50, 90, 99):
                exact = durations[math.ceil(len(durations) * percent / 100) - 1]
                self.assertAlmostEqual(run["pause"][f"p{percent}"], exact, delta=exact / 100)
            self.assertEqual({phase[1] for event in run["events"] for phase in event["phases"]}
                             & {-1, 0}, {-1, 0})
            self.assertTrue(run["live"])

            trace = json.loads((self.folder / "gc.json").read_text())["traceEvents"]
            slices = [event for event in trace if event.get("cat") == "event"]
            self.assertEqual([(event["name"], round(event["dur"] * 1000)) for event in slices],
                             [(event["action"], round(event["duration"] * 1e6))
                              for event in run["events"]])
        self.each_collector(check)

    def test_long_runs_are_thinned(self) -> None:
        self.launch("-Xmx32m", "-XX:GCStressInterval=50", "-XX:GCReport=gc.html",
                    "-XX:GCTrace=gc.json", "Garbage", "300000")
        (run,) = self.runs_in("gc.html")
        pauses = [event for event in run["events"] if event["kind"] == "pause"]
        self.assertGreater(run["pause"]["count"], 10_000)
        self.assertEqual(len(pauses), math.ceil(run["pause"]["count"] / run["pause"]["stride"]))
        self.assertEqual(max(pause["duration"] for pause in pauses), run["pause"]["max"])
        self.assertLess((self.folder / "gc.html").stat().st_size, 4 << 20)
        self.assertLess((self.folder / "gc.json").stat().st_size, 12 << 20)

    def test_comparison_in_a_browser(self) -> None:
        self.launch("--compare-gc=all.html", "-Xmx32m", "-XX:GCTrace=gc.json", "Subject",
                    "overflow", MARKUP)
        seen = self.browse("all.html")
        self.assertEqual(seen["heading"], f"GC report: Subject overflow {MARKUP}")
        self.assertEqual(seen["images"], 0)
        runs = self.runs_in("all.html")
        self.assertEqual([(row[0], int(row[2])) for row in seen["summary"][1:]],
                         [(name, run["pause"]["count"]) for name, run in zip(COLLECTORS, runs)])
        self.assertEqual(sum(MARKUP in line for line in seen["lowMemory"]), 2 * len(COLLECTORS))
        for name, steps in zip(COLLECTORS, seen["runs"], strict=True):
            self.assertEqual(len({step["caption"] for step in steps}), len(steps))
            self.assertTrue(any(step["phases"] for step in steps))
            self.assertGreater(len({str(step["maps"]) for step in steps if step["maps"]}), 1)
            trace = json.loads((self.folder / f"gc-{name}.json").read_text())
            self.assertTrue(any(MARKUP in event["name"] for event in trace["traceEvents"]))

    def test_examples_show_their_behaviour(self) -> None:
        def report(*words: str) -> Any:
            self.launch("-Xmx48m", "-XX:GCReport=gc.html", *words)
            return self.runs_in("gc.html")[0]

        def cells(run: Any) -> str:
            return "".join(map["cells"] for event in run["events"] for map in event["maps"])

        self.assertLess(max(event["after"] for event in report("Garbage", "2000000")["events"]),
                        8 << 20)
        leak = report("Leak")
        self.assertGreater(max(sample["bytes"] for sample in leak["live"]), 40 << 20)
        self.assertIn("OutOfMemoryError", leak["lowMemory"][0]["text"])
        humongous, survivor = "4", "2"
        self.assertIn(humongous, cells(report("Humongous", "60")))
        self.assertIn(survivor, cells(report("Queues", "2000")))

    def test_bad_paths_are_refused_at_start(self) -> None:
        for option in ("-XX:GCReport=", "-XX:GCTrace=", "-XX:HeapDumpPath=", "--compare-gc="):
            result = self.launch(f"{option}no/such/file", "Garbage", "1", status=1)
            self.assertEqual(result.stdout, "")
            self.assertRegex(result.stderr, "cannot write .*no/such/file': No such file")
        self.assertIn("cannot write the GC report", self.execute(
            HOST, CLASSES, "inspect", "-XX:GCReport=.", status=3).stderr)


class Dumps(Base):
    def test_signals(self) -> None:
        def check(collector: str) -> None:
            with self.waiting_subject(collector, "-XX:+PrintClassHistogram",
                                      "-XX:HeapDumpPath=heap.hprof") as process:
                process.send_signal(signal.SIGQUIT)
                text = self.read_until(process, "Total")
                process.send_signal(signal.SIGUSR1)
                self.read_until(process, "Heap dump file created")
            self.check_threads(text)
            self.assertRegex(text, r"\d+: +1234 +\d+  Subject\$Item\n")
            self.assertNotIn("Subject$Dropped", text)
            self.assertEqual((self.folder / "heap.hprof").stat().st_mode & 0o777, 0o600)
            expected = {
                "count Subject$Item": "1234", "count Subject$Dropped": "0", "answer": "42",
                "flag": "true", "small": "-2", "medium": "-300", "ratio": "1.5", "weight": "-2.25",
                "letter": "8364", "numbers": "[1, -2, 3]", "unrooted": "0", "local": "Java frame",
                "frame Subject.holdClassAndWait": "Subject.java",
            }
            dump = self.read_dump("heap.hprof")
            self.assertEqual({key: dump.get(key) for key in expected}, expected)
        self.each_collector(check)

    def check_threads(self, text: str) -> None:
        address = "<(0x[0-9a-f]{16})>"
        self.assert_in_order(
            text, r'"main" #\d prio=5 .* runnable\n',
            r'"left" #\d+ daemon prio=5 .*\n   java.lang.Thread.State: WAITING \(parking\)\n',
            rf"\t- parking to wait for  {address} \(a .*ReentrantLock\$NonfairSync\)\n",
            rf"\tat Subject.lambda.*\(Subject.java:\d+\)\n\t- locked {address} \(a Subject\$Base\)"
            r'\n(?:.+\n)*\n"right".* waiting for monitor entry\n.*BLOCKED \(on object monitor\)\n'
            r"\tat .*\n\t- waiting to lock <\1> ",
            re.escape(r'"victim\u000a\u0022forged\u0022"'),
            rf'"waiter".*\n.*\n\tat java.lang.Object.wait.*\n\t- waiting on {address} \(a \[I\)\n'
            r"(?:\tat java.*\n)*\tat Subject.holdClassAndWait.*\n\t- locked <\1>.*\n"
            r"\t- locked <.*> \(a java.lang.Class for Subject\)\n",
            "Found one Java-level deadlock:\n=+\n"
            '"left":\n  waiting for ownable synchronizer .*\n  which is held by "right"\n\n'
            '"right":\n  waiting to lock monitor .*\n  which is held by "left"\n\n'
            "Java stack information", "Found 1 deadlock.")

    @unittest.skipIf(RELEASE == 17, "it has no virtual threads")
    def test_virtual_threads(self) -> None:
        def check(collector: str) -> None:
            with self.waiting_subject(collector, "-Dloners=2", "-XX:+PrintClassHistogram",
                                      "-XX:HeapDumpPath=heap.hprof",
                                      main="VirtualSubject") as process:
                process.send_signal(signal.SIGQUIT)
                text = self.read_until(process, "Total")
                process.send_signal(signal.SIGUSR1)
                self.read_until(process, "Heap dump file created")
            self.assert_in_order(
                text, r"\n   Carrying virtual thread (#\d+)\n\tat jdk.internal.vm.Continuation.run"
                r".*\n(?:\tat java.*\n)+   Mounted virtual thread \1\n\tat VirtualSubject.spin",
                'Unmounted virtual threads: 3002\n\n"crowd" #\\d+ virtual, and 2999 more with '
                r"this stack\n.*WAITING \(parking\)\n(?:\tat java.*\n)+"
                r"\tat VirtualSubject.keepAndPark.*\n\t- locked <.*> \(a Subject\$Base\)\n",
                *[r'"loner" #\d+ virtual\n'] * 2, r" 3002 +\d+  jdk.internal.vm.StackChunk")
            expected = {"count VirtualSubject$OnlyInFrames": "3002", "unrooted": "0",
                        "frame VirtualSubject.spin": "VirtualSubject.java"}
            dump = self.read_dump("heap.hprof")
            self.assertEqual({key: dump.get(key) for key in expected}, expected)
        self.each_collector(check)

    @unittest.skipIf(RELEASE == 17, "it has no virtual threads")
    def test_virtual_threads_take_bounded_space(self) -> None:
        with self.waiting_subject("-Dloners=5000", main="VirtualSubject") as process:
            process.send_signal(signal.SIGQUIT)
            text = self.read_until(process, "... and")
        self.assertLess(len(text), 1.1 * 2**20)
        counts = re.findall(r"(?m)and (\d+) more with", text)
        self.assertEqual(sum(map(int, counts)) + len(re.findall(r"#\d+ virtual", text)), 8000)

    def test_dump_on_out_of_memory(self) -> None:
        def check(collector: str) -> None:
            (self.folder / "oom.hprof").write_text("an earlier dump")
            self.launch(collector, "-Xmx16m", "-XX:+HeapDumpOnOutOfMemoryError",
                        "-XX:HeapDumpPath=oom.hprof", "Subject", "overflow")
            self.assertEqual(sorted(os.listdir(self.folder)), ["oom.hprof", "oom.hprof.1"])
            self.assertEqual((self.folder / "oom.hprof").read_text(), "an earlier dump")
            self.assertGreater(int(self.read_dump("oom.hprof.1")["count long[]"]), 40)
        self.each_collector(check)

    def test_from_a_host(self) -> None:
        def check(collector: str) -> None:
            text = self.execute(HOST, CLASSES, "inspect", collector, "-XX:GCReport=gc.html").stdout
            self.assert_in_order(
                text, r"suspended task\n.*TIMED_WAITING \(sleeping\)\n(.*Thread.sleep.*\n)+"
                      r"\tat Subject.nap",
                r" 777 +\d+  Subject\$Item\n", "refusal: cannot write a heap dump to 'no/such")
            self.assertEqual(self.read_dump("host.hprof")["count Subject$Item"], "777")
            (run,) = self.runs_in("gc.html")
            self.assertGreater(run["pause"]["count"], 2)
            self.assertEqual(run["lowMemory"][0]["text"], "Low-memory alarm")
        self.each_collector(check)


class Crashes(Base):
    MIXED = (r"j  Subject.inHost\(Native Method\)\n",
             r"j  Subject\$Lazy.<clinit>\(Subject.java:\d+\)\n", "C  gangway::InitializeClass",
             "j  Subject.viaInitializer", "entered from another stack", "C  gw_call", r"C  main\+")

    def test_mixed_trace(self) -> None:
        self.assert_in_order(self.execute(HOST, CLASSES, "trace").stdout,
                             "C  .*TraceInHost", *self.MIXED)
        self.assert_in_order(self.execute(HOST, CLASSES, "task").stdout,
                             "C  .*TraceInHost", "j  Subject.outer", "entered from another stack",
                             "C  gw_task_resume", r"C  main\+")

    def test_failed_check(self) -> None:
        self.assert_in_order(self.execute(HOST, CLASSES, "crash", status=-signal.SIGABRT).stderr,
                             r"check failed at .*host.cc:\d+: vm == nullptr",
                             r"GC\(\d+\) .*K->\d+K", "C  .*FailInHost", *self.MIXED)

    def test_fault_in_the_launcher(self) -> None:
        with self.waiting_subject() as process:
            process.send_signal(signal.SIGSEGV)
            self.assert_in_order(self.read_until(process, "  C  main+"), "Segmentation fault",
                                 "j  Subject.main")


unittest.main()
