"""Runs each file through the formatter and the linters of its language."""

import argparse
import subprocess
import sys
from pathlib import Path

from tools.lint import tidy


def project_files() -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], text=True)
    return [path for path in map(Path, listing.split("\0")) if path.is_file()]


def is_shell_script(path: Path) -> bool:
    with path.open("rb") as file:
        first_line = file.readline()
    return first_line.startswith(b"#!") and first_line.rstrip().endswith(b"sh")


def passes(command: list[str], files: list[Path]) -> bool:
    return not files or subprocess.run([*command, *map(str, files)]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    arguments = parser.parse_args()
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"{path} does not exist; paths start from the top of the project")
    chosen = [path.resolve() for path in arguments.paths or [Path(".")]]
    files = [file for file in project_files() if any(map(file.resolve().is_relative_to, chosen))]

    def ending_in(*suffixes: str) -> list[Path]:
        return [file for file in files if file.suffix in suffixes]

    results = {
        "clang-format": passes(["clang-format-19", "--dry-run", "--Werror"],
                               ending_in(".c", ".cc", ".h")),
        "shellcheck": passes(["shellcheck"], list(filter(is_shell_script, files))),
        # A Node.js that is not Debian's has to be told where Debian's modules are.
        "eslint": passes(["env", "NODE_PATH=/usr/share/nodejs", "eslint", "--format=unix"],
                         ending_in(".js")),
        "flake8": passes(["flake8"], ending_in(".py")),
        "mypy": passes(["mypy", "--no-error-summary"],
                       [file for file in ending_in(".py") if file.parts[0] != "tests"]),
        "clang-tidy": tidy.passes(arguments.build, ending_in(".cc")),
    }
    failed = [tool for tool, passed in results.items() if not passed]
    print(f"lint: {', '.join(failed)} found faults" if failed else f"lint: {len(files)} files pass")
    return 1 if failed else 0


sys.exit(main())
