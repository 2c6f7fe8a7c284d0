"""Runs clang-tidy on many files at a time, and so on the headers that they include.

Most of clang-tidy's time goes to system headers, so neighbouring files are included into one
translation unit. Those whose private names clash there are moved to a further unit.
"""

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CONFIG = Path(".clang-tidy").resolve()
FILES_PER_UNIT = 32


@dataclass
class Unit:
    build: Path
    flags: tuple[str, ...]
    files: list[Path]

    def run(self, before: list[str], after: list[str]) -> "subprocess.CompletedProcess[str]":
        with tempfile.NamedTemporaryFile("w", suffix=".cc") as joined:
            joined.writelines(f'#include "{file}"\n' for file in self.files)
            joined.flush()
            return subprocess.run([*before, joined.name, *after, *self.flags], cwd=self.build,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def split(self) -> list["Unit"]:
        """Divides the files into units that compile, or that hold a single file."""
        if len(self.files) == 1:
            return [self]
        result = self.run(["clang++-19", "-fsyntax-only", "-ferror-limit=0", "-w"], [])
        if result.returncode == 0:
            return [self]
        blamed = set(re.findall(r"^(.+?):\d+:\d+: error:", result.stdout, re.MULTILINE))
        moved = [file for file in self.files[1:] if str(file) in blamed]
        moved = moved or self.files[len(self.files) // 2:]
        kept = [file for file in self.files if file not in moved]
        return [unit for files in (kept, moved)
                for unit in Unit(self.build, self.flags, files).split()]

    def tidy(self) -> bool:
        result = self.run(["clang-tidy-19", "--quiet", f"--config-file={CONFIG}"], ["--"])
        if result.returncode != 0:
            print(result.stdout, end="", flush=True)
        return result.returncode == 0


def language_flags(command: str) -> tuple[str, ...]:
    """The flags that decide what the source means. Assertions stay on, to be checked too."""
    words = shlex.split(command)
    kept = (word for word in words
            if word.startswith(("-I", "-isystem", "-D", "-W", "-std=", "-fno-exceptions"))
            and word not in ("-DNDEBUG", "-Werror"))
    return (*kept, "-Wthread-safety")


def passes(build: Path, files: list[Path]) -> bool:
    commands = {(build / entry["file"]).resolve(): entry["command"]
                for entry in json.loads((build / "compile_commands.json").read_text())}
    groups: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    for file in sorted(path.resolve() for path in files):
        if file in commands:
            groups[language_flags(commands[file])].append(file)
        else:
            print(f"{file}: no target of this build compiles it, so clang-tidy skips it")
    whole = [Unit(build, flags, members[start:start + FILES_PER_UNIT])
             for flags, members in groups.items()
             for start in range(0, len(members), FILES_PER_UNIT)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        units = [unit for parts in pool.map(Unit.split, whole) for unit in parts]
        return all(list(pool.map(Unit.tidy, units)))
