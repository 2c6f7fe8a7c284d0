"""Checks the translator's output, the engine's polls and the handlers' machine code.

Usage: translator_test.py LAUNCHER JDK
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LAUNCHER, JDK = sys.argv.pop(1), sys.argv.pop(1)


def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def setUpModule():
    global CLASSES
    CLASSES = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    output(f"{JDK}/bin/javac", "-d", CLASSES, *Path(__file__).parent.glob("*.java"))


class Disassembly(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.listings = output(LAUNCHER, "-Xint", "--disassemble=Samples", "-cp", CLASSES,
                              "Samples").split("\n\n")

    def listing(self, method, index):
        title = f" Samples.{method}("
        return [text for text in self.listings if title in text.split("\n")[0]][index]

    def code(self, method, index=-1):
        """The register code, less labels' numbers and remarks. The first is unoptimised."""
        rows = (row.rpartition("|")[2] for row in self.listing(method, index).split("\n")[1:])
        return [re.sub(r"L\d+", "L", row.split(";")[0]).strip() for row in rows if row]

    def test_bytecode_stands_beside_register_code(self):
        self.assertRegex(self.listing("polynomial", 0), r"1: iload_0 +\| +MulI r")

    def test_loads_stores_and_constants_become_operands(self):
        self.assertEqual(self.code("polynomial", 0), [
            "Count #400", "MulI r3, a0, a0", "MulIK r4, a1, #2", "AddI r0, r3, r4",
            "AddIK r3, r0, #-1", "Return r3"])

    def test_first_translation_links_nothing(self):
        self.assertIn("Call r2, (r2), unlinked", self.code("sideOf", 0))

    def test_static_finals_decide_branches(self):
        self.assertEqual(self.code("scaled"), ["MulIK r2, a0, #3", "Return r2"])

    def test_loop_is_tested_at_its_end(self):
        self.assertEqual(self.code("sum")[-8:], [
            "GetElement32 r7, a0, r2", "IToL r7, r7", "AddL r0, r0, r7", "AddIK r2, r2, #1",
            "ArrayLength r6, a0", "LoopIfLt r2, r6, L", "L:", "Return r0"])

    def test_loop_keeps_the_head_where_a_running_frame_comes_in(self):
        self.assertIn("IfGeK r1, #100, L", self.code("spin"))

    def test_getter_is_one_instruction(self):
        self.assertEqual(self.code("sideOf"), ["GetField32 r2, a0, #8", "Return r2"])

    def test_inlined_predicate_makes_no_boolean(self):
        self.assertEqual([row.split()[0] for row in self.code("halve")],
                         ["AndIK", "IfEqK", "Return", "L:", "ShrIK", "Return"])

    def test_one_receiver_is_inlined_behind_a_guard(self):
        self.assertEqual([row.split()[0] for row in self.code("oneReceiver")[:5]],
                         ["IfNotClass", "GetField32", "GetField32", "MulI", "Return"])

    def test_two_receivers_are_called(self):
        self.assertEqual(self.code("twoReceivers"), [
            "Move r2, a0", "CallInterface r2, (r2), Samples$Shape.area", "Return r2"])

    def test_guard_at_the_end_of_a_loop_becomes_its_back_edge(self):
        self.assertRegex("\n".join(self.code("tickForever")), r"LoopIfSelects \w+, #\d+, L")


class Polls(unittest.TestCase):
    def collections(self, kind, count):
        log = output(LAUNCHER, "-XX:GCStressInterval=1", "-XX:+ZapUnusedHeapArea", "-Xlog:gc",
                     "-cp", CLASSES, "Polls", kind, str(count))
        self.assertIn(f"sum {3 * count}\n", log)
        return len(set(re.findall(r"GC\((\d+)\)", log)))

    def test_the_stress_mode_collects_at_every_loop_and_call(self):
        """The counts are past the point where the method is optimised, and its frame moves."""
        for kind in ("loop", "calls"):
            with self.subTest(kind):
                self.assertGreaterEqual(self.collections(kind, 999) - self.collections(kind, 499),
                                        500 if kind == "loop" else 250)


class MachineCode(unittest.TestCase):
    def test_the_c_stack_stays_flat(self):
        """A handler reaches another by a jump, and calls through a pointer only into a native or
        the compiler."""
        code = output("objdump", "--disassemble", "--demangle", "--no-show-raw-insn", LAUNCHER)
        parameters = "(gangway::interp::Instruction const*, gangway::Slot*, gangway::JavaThread&"
        functions = [(name, body) for name, body in
                     re.findall(r"^[0-9a-f]+ <(.*)>:\n((?:.+\n)+)", code, re.MULTILINE)
                     if parameters in name]
        self.assertGreater(len(functions), 500)
        helpers = re.compile(r"\(anonymous namespace\)::(?!Execute)")
        dispatching = {name for name, body in functions
                       if re.search(r"jmp +\*", body) and not helpers.search(name)}
        for name, body in functions:
            pointer_calls = len(re.findall(r"call +\*", body))
            self.assertLessEqual(pointer_calls, len(re.findall("Leaf|Native|AskUpperTier", name)),
                                 name)
            self.assertFalse(dispatching & set(re.findall(r"call +\w+ <(.*)>", body)), name)


unittest.main()
