"""What the compiler's tests share. Each takes the launcher and the JDK as its arguments."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LAUNCHER, JDK = sys.argv.pop(1), sys.argv.pop(1)


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=600)


def compiled(*sources):
    """A folder of their classes, which lasts as long as the module's tests."""
    classes = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    run(f"{JDK}/bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", classes,
        *(Path(__file__).parent / source for source in sources))
    return classes
