"""Checks that a Clang build refuses to compile an access to a guarded field without its lock.

Usage: unguarded_test.py BUILD_FOLDER
"""

import json
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
SOURCE = """
#include "runtime/thread/sync/monitors.h"
using namespace gangway;
bool IsEmpty(MonitorTable::Bucket& bucket) {
  %s
  return bucket.first == nullptr;
}
"""


def compile_with(statement: str) -> "subprocess.CompletedProcess[str]":
    """Uses the flags with which the build compiles the monitors themselves."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    entry = next(each for each in entries if each["file"].endswith("/sync/monitors.cc"))
    words = shlex.split(entry["command"])
    command = [*words[:words.index("-MD")], "-fsyntax-only", "-x", "c++", "-"]
    return subprocess.run(command, cwd=BUILD, input=SOURCE % statement, capture_output=True,
                          text=True)


class GuardedField(unittest.TestCase):
    def test_compiles_under_its_lock(self):
        result = compile_with("ScopedLock lock(bucket.mutex);")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_is_an_error_without(self):
        result = compile_with("")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("reading variable 'first' requires holding mutex", result.stderr)


unittest.main()
