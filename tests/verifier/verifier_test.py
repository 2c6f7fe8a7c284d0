"""The verifier on real classes, on damaged ones and on hostile ones, with HotSpot as the judge.

Usage: verifier_test.py BUILD [unittest's arguments]
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv.pop(1)).resolve()
LIBRARY = json.loads((BUILD / "tools/image/jdk.json").read_text())
JDK = Path(LIBRARY["home"])
CLASSES = BUILD / "tests/verifier/classes"
JARS = Path("/usr/share/java")
# Version 49 has no stack maps, so a class relabelled with it goes through type inference.
OWN_VERSION, INFERRED = "0", "49"
# Gangway lets harmless faults pass, in debug tables and in a switch's padding. And HotSpot lets an
# old constructor store `this` before it is initialised.
KNOWN_DIFFERENCE = re.compile(
    r"LVTT|local variable table|Non ?zero padding|putfield Reason: Type uninitializedThis")


def setUpModule() -> None:
    subprocess.run([JDK / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", CLASSES, "-sourcepath",
                    HERE.parent / "java/programs/linking", *HERE.glob("*.java")], check=True)


def verdicts(launcher: Path, *words: str | Path) -> dict[str, str]:
    output = subprocess.check_output([launcher, "-cp", CLASSES, *words], errors="replace",
                                     timeout=1200)
    return dict(re.findall(r"^(\S+) ((?:ok|refused|unlinked).*)$", output, re.MULTILINE))


def shipped_modules() -> str:
    release = (BUILD / "lib/gangway/release").read_text()
    return ",".join(re.findall('MODULES="(.*)"', release)[0].split())


class Base(unittest.TestCase):
    def compare(self, *words: str | Path, least_ok: int) -> None:
        """Which of several faults is met first may differ, but not whether there is one."""
        expected = verdicts(JDK / "bin/java", "-XX:TieredStopAtLevel=1",
                            f"--limit-modules={shipped_modules()}", "LinkAll", *words)
        actual = verdicts(BUILD / "gangway", "LinkAll", *words)
        self.assertEqual(len(actual), len(expected))
        accepted = list(actual.values()).count("ok")
        print(f"{' '.join(map(str, words))[:80]}: {accepted} of {len(actual)} link")
        differences = [f"{name}\n  HotSpot: {verdict[:250]}\n  Gangway: {actual[name][:250]}"
                       for name, verdict in expected.items()
                       if (verdict == "ok") != (actual[name] == "ok")
                       and not KNOWN_DIFFERENCE.search(verdict + actual[name])]
        self.assertEqual(len(differences), 0, "\n".join(["", *differences[:40]]))
        self.assertGreaterEqual(accepted, least_ok)


class Quick(Base):
    def test_limits(self) -> None:
        refused = "refused Method is too complex to verify"
        self.assertEqual(verdicts(BUILD / "gangway", "Limits"), {
            "many-blocks": "ok", "many-blocks-and-locals": refused,
            "many-frames-and-locals": refused, "many-handlers": refused,
            "nested-subroutines": refused, "many-subroutines": "ok",
            "stale-return-address": "ok 4 3 "})

    def test_generated_accessors(self) -> None:
        # 25 calls the constructor through a handle, so a guest's loader is asked for no name.
        renamed = "refused" if LIBRARY["release"] == 17 else "ok"
        self.assertEqual(verdicts(BUILD / "gangway", "Impostor"),
                         {"honest": "ok", "impostor": renamed, "neighbour": "refused",
                          "superclass": renamed})

    def test_generated_lambdas_and_record_methods_pass(self) -> None:
        names = ("capturing constructor boxing unboxing serializable hidden "
                 "equals hashCode toString")
        self.assertEqual(verdicts(BUILD / "gangway", "ShortCuts"),
                         dict.fromkeys(names.split(), "ok"))

    def test_mutants(self) -> None:
        for version in (OWN_VERSION, INFERRED):
            self.compare("mutants", version, "1000", JARS / "gson.jar", least_ok=50)


class Long(Base):
    def test_class_library(self) -> None:
        listing = subprocess.check_output(
            [JDK / "bin/jimage", "list", BUILD / "lib/gangway/lib/modules"], text=True)
        names = [name.replace("/", ".")
                 for name in re.findall(r"^ +([^-\s]+)\.class$", listing, re.MULTILINE)]
        (CLASSES / "names").write_text("\n".join(names))
        actual = verdicts(BUILD / "gangway", "-Xverify:all", "-Xshare:off",
                          "LinkAll", "library", CLASSES / "names")
        print(f"{len(actual)} classes of the library")
        self.assertEqual(actual, dict.fromkeys(names, "ok"))

    def test_other_modules(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([JDK / "bin/jimage", "extract", "--dir", folder, "--include", "/jdk.**",
                            JDK / "lib/modules"], check=True)
            archives = [shutil.make_archive(str(module), "zip", module)
                        for module in sorted(Path(folder).iterdir())]
            self.compare("archives", OWN_VERSION, *archives, least_ok=5000)

    def test_jars(self) -> None:
        for names in ("ecj", "gson", "guava", "h2", "js", "snakeyaml", "antlr4 antlr4-runtime",
                      "jackson-databind jackson-core jackson-annotations"):
            for version in (OWN_VERSION, INFERRED):
                with self.subTest(names=names, version=version):
                    self.compare("archives", version,
                                 *(JARS / f"{name}.jar" for name in names.split()), least_ok=200)

    def test_mutants(self) -> None:
        for name in ("gson", "js", "snakeyaml"):
            for version in (OWN_VERSION, INFERRED):
                with self.subTest(name=name, version=version):
                    self.compare("mutants", version, "10000", JARS / f"{name}.jar", least_ok=500)

    def test_accepted_mutants_run_safely(self) -> None:
        for name in ("gson", "js", "snakeyaml", "guava"):
            with self.subTest(name):
                output = subprocess.check_output(
                    [BUILD / "tests/verifier/run_mutants", CLASSES, JARS / f"{name}.jar", "5000"],
                    text=True, timeout=1200)
                print(f"{name}: {output.strip()} mutants ran")
                self.assertGreater(int(output), 200)


unittest.main()
