"""Checks what is compiled and when, and that people can see it."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import LAUNCHER, compiled, run

LOGGED = ("-Xbatch", "-XX:+PrintCompilation")


def setUpModule():
    global CLASSES
    CLASSES = compiled("Tiers.java")


def output(program, *options):
    return run(LAUNCHER, *options, "-cp", CLASSES, "Tiers", program).stdout


def output_of_source(text, *options):
    """Runs a class named Made."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Made.java").write_text(text)
        return run(LAUNCHER, *options, "-cp", compiled(Path(folder, "Made.java")), "Made").stdout


class Tiering(unittest.TestCase):
    def test_a_hot_method_is_compiled_and_a_long_loop_is_entered(self):
        log = output("hot", *LOGGED)
        self.assertRegex(log, r"compiled +Tiers\.step: \d+ bytecodes, \d+ bytes, \d+ us, \d+ KiB")
        self.assertRegex(log, r"compiled +Tiers\.heat @\d+: ")
        self.assertNotIn("Tiers.main", log)
        self.assertIn("sum 500000500000\n", log)

    def test_xint_compiles_nothing_and_the_last_mode_wins(self):
        self.assertEqual(output("hot", *LOGGED, "-Xint"), "sum 500000500000\n")
        self.assertIn("compiled", output("hot", *LOGGED, "-Xint", "-Xmixed"))

    def test_xcomp_compiles_at_the_first_call(self):
        self.assertRegex(output("hot", *LOGGED, "-Xcomp"), r"compiled +Tiers\.main: ")

    def test_a_guess_that_keeps_failing_is_left_out_of_the_next_code(self):
        log = output("turn", *LOGGED, "-XX:PrintGraph=Tiers.heat")
        self.assertRegex(log, r"exit +Tiers\.heat: untaken branch in Tiers\.step @1\n")
        graphs = re.findall(r"^Tiers\.heat @\d+ after layout\n((?:.+\n)+)", log, re.M)
        self.assertEqual(["(untaken branch)  ; step" in graph for graph in graphs], [True, False])
        self.assertIn("sum 5000100000\n", log)

    def test_a_new_override_invalidates_a_running_frame(self):
        log = output("override", *LOGGED)
        self.assertRegex(
            log, r"invalidated Tiers\.countLegs: a new class overrides Tiers\$Animal\.legs")
        self.assertIn("sum 180000\n", log)


class Budgets(unittest.TestCase):
    def check_refused(self, body, reason):
        text = f"""public class Made {{
            static int a;
            static int[] cells = {{1, 0}};
            static int work(int x) {{ {body} return x; }}
            public static void main(String[] arguments) {{
                int sum = 0;
                for (int i = 0; i < 3000; i++) sum += work(i);
                System.out.println("sum " + sum);
            }} }}"""
        log = output_of_source(text, *LOGGED)
        self.assertEqual(re.findall(r"(\w+) +Made\.work(?: @\d+)?: (.*)", log),
                         [("refused", reason)])
        self.assertIn(output_of_source(text, "-Xint"), log)

    def test_an_enormous_method_stays_interpreted(self):
        self.check_refused("x = x * 31 + a;" * 5000, "it is too large")

    def test_deep_loops_stay_interpreted(self):
        loops = "".join(f"for (int i{n} = 0; i{n} < 1; i{n}++) " for n in range(60))
        self.check_refused(loops + "x += 3;", "its loops nest too deeply")

    def test_a_method_with_many_values_at_many_exits_runs_out_of_its_budget(self):
        count = 900
        body = "int[] it = cells; x &= 1;"
        body += "".join(f"int v{n} = x + {n % 100};" for n in range(count))
        body += "x = it[x];" * 3000
        body += "".join(f"x += v{n};" for n in range(count))
        self.check_refused(body, "it takes too much memory to compile")


class Showing(unittest.TestCase):
    def test_no_page_is_both_writable_and_executable(self):
        compiling, interpreting = (
            [line.split()[1] for line in output("maps", mode).splitlines()]
            for mode in ("-Xbatch", "-Xint"))
        self.assertEqual(compiling.count("r-xs"), 1)
        self.assertEqual(interpreting.count("r-xs"), 0)
        self.assertEqual([each for each in compiling if "wx" in each], [])

    def test_the_graph_is_shown_after_each_pass(self):
        log = output("hot", "-Xbatch", "-XX:PrintGraph=Tiers.heat")
        self.assertEqual(re.findall(r"^Tiers\.heat @\d+ after (.*)", log, re.M), [
            "build", "simplify", "hoist", "range-checks", "simplify", "dead-code", "barriers",
            "layout"])

    def test_machine_code_follows_the_register_code(self):
        text = output("hot", "-Xbatch", "--disassemble=Tiers.step")
        if "built with libzydis-dev" in text:
            self.skipTest("this build has no disassembler")
        self.assertRegex(text, r"(?s)iload_0 .*Tiers\.step, compiled\n  0000  .* ret\n")

    def test_perf_gets_a_map(self):
        with subprocess.Popen([LAUNCHER, "-Xbatch", "-XX:+PerfMap", "-cp", CLASSES, "Tiers", "hot"],
                              stdout=subprocess.DEVNULL) as process:
            names = Path(f"/tmp/perf-{process.pid}.map")
            self.addCleanup(names.unlink)
        self.assertRegex(names.read_text(), r"(?m)^[0-9a-f]{8,} [0-9a-f]+ Tiers\.step$")


unittest.main()
