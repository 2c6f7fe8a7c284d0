"""Reads the compiler's graphs as text, with each pass on and off."""

import functools
import re
import unittest

from support import LAUNCHER, compiled, run


def setUpModule():
    global CLASSES
    CLASSES = compiled("Passes.java")


@functools.cache
def launch(*options):
    return run(LAUNCHER, "-Xbatch", "-XX:CompileThreshold=200", "-XX:PrintGraph=Passes", *options,
               "-cp", CLASSES, "Passes")


def graph(method, without=""):
    """The final graph of the code that is entered at the method's start."""
    printed = launch(f"-XX:DisablePasses={without}").stdout
    return re.search(rf"^Passes\.{method} after layout\n((?:.+\n)+)", printed, re.M)[1]


def operations(text):
    return re.findall(r"^  (?:\w+ = )?(\w+)", text, re.M)


def in_loop(text):
    return "".join(re.findall(r"^B\d+:.* in loop .*\n((?:  .*\n)+)", text, re.M))


class Passes(unittest.TestCase):
    def expect(self, method, operation, with_pass, name, without_pass, part=str):
        counts = [operations(part(graph(method, off))).count(operation) for off in ("", name)]
        self.assertEqual(counts, [with_pass, without_pass], graph(method))

    def test_constants_fold(self):
        self.assertEqual(operations(graph("folded")), ["Parameter", "ShlI", "Return"])
        self.assertIn("MulI", graph("folded", "simplify"))

    def test_equal_values_are_computed_once(self):
        self.expect("numbered", "XorI", 1, "simplify", 2)

    def test_a_field_is_loaded_and_its_object_tested_once(self):
        self.expect("loadedOnce", "Load", 1, "simplify", 2)
        self.expect("loadedOnce", "Guard", 1, "simplify", 2)

    def test_a_load_is_repeated_if_it_is_volatile_or_may_have_been_overwritten(self):
        for method in ("loadedTwice", "aliased"):
            self.expect(method, "Load", 2, "simplify", 2)

    def test_a_cast_after_instanceof_needs_no_check(self):
        self.expect("castOnce", "Guard", 0, "simplify", 2)

    def test_a_branch_that_was_never_taken_becomes_a_guard(self):
        self.assertIn("(untaken branch)", graph("rare"))
        self.expect("rare", "MulI", 0, "speculate", 1)

    def test_receivers_are_inlined_behind_tests_of_their_class(self):
        self.assertRegex(graph("oneReceiver"), r"Guard r\d+ class is Passes\$Square")
        self.assertEqual(graph("twoReceivers").count(" class is "), 2)
        self.expect("oneReceiver", "Call", 0, "inline", 1)
        self.expect("twoReceivers", "Call", 0, "speculate", 1)

    def test_a_method_with_no_override_is_inlined_with_no_test(self):
        self.assertNotIn("class is", graph("noOverride"))
        self.expect("noOverride", "Call", 0, "inline", 1)

    def test_an_intrinsic_is_one_node(self):
        self.expect("bits", "BitCount", 1, "intrinsics", 0)

    def test_an_invariant_load_leaves_its_loop(self):
        self.expect("invariant", "Load", 0, "hoist", 1, in_loop)

    def test_a_load_stays_in_a_loop_that_may_write_it(self):
        self.expect("written", "Load", 1, "hoist", 1, in_loop)

    def test_range_checks_leave_a_counted_loop(self):
        self.expect("window", "Guard", 0, "range-checks", 1, in_loop)

    def test_every_loop_keeps_its_poll(self):
        for method in ("invariant", "written", "window"):
            self.assertEqual(operations(in_loop(graph(method))).count("Poll"), 1)

    def test_only_a_store_into_a_new_object_loses_its_barrier(self):
        self.assertIn("without barrier", graph("linked"))
        self.assertNotIn("without barrier", graph("linked", "barriers"))
        self.assertNotIn("without barrier", graph("relinked"))

    def test_unused_values_go(self):
        self.expect("unused", "MulI", 0, "dead-code", 1)

    def test_the_result_is_the_same_without_any_pass(self):
        expected = run(LAUNCHER, "-Xint", "-cp", CLASSES, "Passes").stderr
        names = ["speculate", "inline", "intrinsics", "simplify", "hoist", "range-checks",
                 "barriers", "dead-code"]
        for without in ["", *names, ",".join(names)]:
            self.assertEqual(launch(f"-XX:DisablePasses={without}").stderr, expected, without)


unittest.main()
