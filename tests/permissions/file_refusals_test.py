"""A guest with no trust is refused on the less common ways to a file, many of them new in 25.

Usage: file_refusals_test.py MAIN_HOST JAR RELEASE
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HOST, JAR, RELEASE = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3]
REFUSED = "SecurityException"
EXPECTED = {
    "copy": "secret=shelf",
    "copy from secret": REFUSED,
    "copy through a link": REFUSED,
    "copy to shelf": REFUSED,
    "transfer": "60000",
    "mode within": "done",
    "mode within shelf": REFUSED,
    "mode within shelf, unfollowed": REFUSED,
    "mode within, upwards": REFUSED,
    "mode within, through a link": REFUSED,
    "time of link": "open/out",
    "time of link on shelf": REFUSED,
    "questions": "false",
    "attributes of secret": REFUSED,
    "own image": "true",
    "other image": "jrt:/",  # The library cannot read it, and falls back on its own.
    "console": "null",
}
EXPECTED_IN_25 = {
    "line of input": "null",
    "list of the empty path": REFUSED,
    "thread dump": REFUSED,
    "security include": "null",  # The library passes over a file that it cannot read.
}


def state_of(*folders):
    return {path: (path.lstat().st_mode, path.lstat().st_mtime_ns, path.lstat().st_size)
            for folder in folders for path in folder.iterdir()}


class FileRefusals(unittest.TestCase):
    maxDiff = None

    def test_only_the_writable_folder_changes(self):
        with tempfile.TemporaryDirectory(prefix="gangway é ") as name:
            root = Path(name)
            for folder in ("open", "shelf", "secret"):
                (root / folder).mkdir()
                (root / folder / "file").write_text(f"secret={folder}")
                (root / folder / "out").symlink_to("../secret/file")
            before = state_of(root / "shelf", root / "secret")
            output = subprocess.check_output(
                [HOST, f"--write={root / 'open'}", f"--read={root / 'shelf'}",
                 f"--class-path={JAR}", "FileRefusals"], cwd=root, text=True, input="secret\n")
            self.assertEqual(dict(line.split(": ", 1) for line in output.splitlines()),
                             EXPECTED | (EXPECTED_IN_25 if RELEASE == "25" else {}))
            self.assertEqual(state_of(root / "shelf", root / "secret"), before)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
