"""What the tests of hosts and of the launcher share. Each takes the build folder first."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(sys.argv.pop(1)).resolve()
CHOSEN = json.loads((BUILD / "tools/image/jdk.json").read_text())
JDK = Path(CHOSEN["home"])
RELEASE: int = CHOSEN["release"]
PLUGINS = BUILD / "examples/plugins.jar"

# Meson points this at the build folder, where it would hide an installed library.
os.environ.pop("LD_LIBRARY_PATH", None)


def run(*command: str | Path, cwd: Path, status: int = 0, timeout: int = 120,
        **environment: str) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8",
                            timeout=timeout, env={**os.environ, "LC_ALL": "C.UTF-8", **environment})
    if result.returncode != status:
        raise AssertionError(f"{command} ended with {result.returncode}, not {status}:\n"
                             f"{result.stdout}{result.stderr}")
    return result


class InFolder(unittest.TestCase):
    """The tests of a class share one scratch folder."""

    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="gangway-")))

    def output(self, *command: str | Path, **environment: str) -> str:
        return run(*command, cwd=self.folder, status=0, timeout=120, **environment).stdout
