"""A restored VM must behave as a cold-booted one does. A wrong snapshot or library is refused.

Usage: snapshot_test.py BUILD
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
LIBRARY = json.loads((BUILD / "tools/image/jdk.json").read_text())
JDK, RELEASE = Path(LIBRARY["home"]), LIBRARY["release"]
HOME = BUILD / "lib/gangway"
SNAPSHOT = "lib/boot32.snapshot"


class Snapshot(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" é€")))
        subprocess.run([JDK / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", cls.folder,
                        Path(__file__).with_name("Surroundings.java")],
                       check=True, env={"LC_ALL": "C.UTF-8"})

    def launch(self, *options: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([BUILD / "gangway", *options, "Surroundings"], cwd=self.folder,
                              env=variables, capture_output=True, encoding="utf-8", timeout=60)

    def expect_as_cold(self, lines: list[str], *options: str, share: str = "on",
                       **variables: str) -> None:
        """The output must be that of a cold boot, and must include `lines`."""
        restored = self.launch(f"-Xshare:{share}", *options, **variables)
        self.assertEqual(restored.returncode, 0, restored.stderr)
        cold = self.launch("-Xshare:off", *options, **variables)
        self.assertEqual(restored.stdout, cold.stdout)
        # The last line holds random numbers.
        self.assertEqual(restored.stderr.splitlines()[:-1], cold.stderr.splitlines()[:-1])
        for line in lines:
            self.assertIn(line, restored.stdout.splitlines())

    def expect_refusal(self, words: str, *options: str) -> None:
        result = self.launch(*options)
        self.assertEqual(result.returncode, 1)
        self.assertIn(words, result.stderr)

    def home_with(self, name: str, snapshot: bytes | None) -> list[str]:
        """Options for the class library under another path, with this snapshot."""
        home = self.folder / name
        (home / "lib").mkdir(parents=True)
        for part in [*HOME.iterdir(), *(HOME / "lib").iterdir()]:
            if part not in (HOME / "lib", HOME / SNAPSHOT):
                (home / part.relative_to(HOME)).symlink_to(part)
        if snapshot is not None:
            (home / SNAPSHOT).write_bytes(snapshot)
        return ["--java-home", str(home)]

    def home_with_changed_classes(self, name: str, old: bytes, new: bytes) -> list[str]:
        """Options for a library in whose class files `old` has become `new`."""
        options = self.home_with(name, (HOME / SNAPSHOT).read_bytes())
        modules = Path(options[1], "lib/modules")
        changed = modules.read_bytes().replace(old, new) + b"\0"  # The byte gives another key.
        modules.unlink()
        modules.write_bytes(changed)
        return options

    def test_another_directory(self) -> None:
        self.expect_as_cold([f"file: {self.folder}/here", f"path: {self.folder}/here",
                             "locales: en en en", "variable: null", "digits: 10001",
                             f"java.vm.specification.version: {RELEASE}"])

    def test_another_locale_and_time_zone(self) -> None:
        self.expect_as_cold(["locales: tr_TR de_AT tr_TR", "upper: İ", "variable: hello",
                             "time: 1970-01-01T09:00+09:00[Asia/Tokyo]"],
                            LANG="tr_TR.UTF-8", LC_CTYPE="de_AT", TZ="Asia/Tokyo", GREETING="hello")

    def test_locales_from_properties(self) -> None:
        self.expect_as_cold(["locales: fr_CA_x de_CA_x fr_CA_x"], "-Duser.language=fr",
                            "-Duser.region=CA_x", "-Duser.language.format=de")
        self.expect_as_cold(["locales: sr__#Latn sr__#Latn sr_RS_#Latn"], "-Duser.language=sr",
                            "-Duser.script=Latn", "-Duser.country.display=RS")
        self.expect_as_cold(["locales: en__#u-nu-thai en__#u-nu-thai en__#u-nu-thai"],
                            "-Duser.extensions=u-nu-thai")

    def test_fewer_processors(self) -> None:
        allowed = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, {min(allowed)})
        self.expect_as_cold(["processors: 1", "parallelism: 1"])

    def test_the_common_pool_is_not_in_the_snapshot(self) -> None:
        self.expect_as_cold(["parallelism: 7"],
                            "-Djava.util.concurrent.ForkJoinPool.common.parallelism=7")

    def test_a_missing_temporary_folder(self) -> None:
        self.expect_as_cold(["java.io.tmpdir: absent"], "-Djava.io.tmpdir=absent")
        for folder, is_warned_of in (("absent", RELEASE == 25), (".", False)):
            stderr = self.launch(f"-Djava.io.tmpdir={folder}").stderr
            self.assertEqual("WARNING: java.io.tmpdir directory does not exist" in stderr,
                             is_warned_of)

    def test_a_security_manager(self) -> None:
        self.expect_as_cold([], "-Djava.security.manager=disallow", share="auto")
        if RELEASE == 17:
            self.expect_as_cold([], "-Djava.security.manager=allow", share="auto")
        else:
            for value in ("", "=allow", "=default", "=Mine"):
                self.expect_refusal("has no Security Manager", f"-Djava.security.manager{value}")

    def test_other_collectors(self) -> None:
        for option in ("-XX:+UseShenandoahGC", "-XX:+UseZGC"):
            self.expect_as_cold([f"file: {self.folder}/here"], option, "-XX:+VerifyAfterGC",
                                "-XX:GCStressInterval=20000")

    def test_options(self) -> None:
        self.expect_as_cold(
            ["number: 1.234,5", f"temporary: {self.folder}", "direct: refused", "own.name: é"],
            "-Duser.language=de", f"-Djava.io.tmpdir={self.folder}", "-Duser.timezone=UTC",
            "-Dfile.encoding=UTF-8", "-Down.name=é", "-Xmx32m", "-ea", "-cp", "missing:.")

    def test_a_property_that_booting_reads_means_a_cold_boot(self) -> None:
        option = "-Djava.lang.Integer.IntegerCache.high=1000"
        self.expect_as_cold(["cached: true"], option, share="auto")
        for each in (option, "-Dfile.encoding=ISO-8859-1", "-Dline.separator=;", "-esa",
                     "--add-opens=java.base/java.lang=ALL-UNNAMED"):
            self.expect_refusal("the boot snapshot cannot be used with", "-Xshare:on", each)
        if RELEASE == 25:
            for name in ("stdout.encoding", "stderr.encoding", "java.properties.date",
                         "java.locale.useOldISOCodes", "jdk.serialFilter"):
                self.expect_refusal(f"the property {name}", "-Xshare:on", f"-D{name}=UTF-16")

    def test_random_seeds_are_fresh(self) -> None:
        first, second = (self.launch("-Xshare:on").stderr.split() for _ in range(2))
        self.assertEqual(len({*first, *second}), 4)

    def test_a_moved_installation(self) -> None:
        moved = self.home_with("moved", (HOME / SNAPSHOT).read_bytes())
        self.expect_as_cold([f"java.home: {moved[1]}", "resource: 202"], *moved)

    def test_no_snapshot(self) -> None:
        bare = self.home_with("bare", None)
        self.expect_as_cold(["cached: false"], *bare, share="auto")
        self.expect_refusal("cannot read the boot snapshot", "-Xshare:on", *bare)

    def test_a_wrong_snapshot(self) -> None:
        good = (HOME / SNAPSHOT).read_bytes()
        library_key = 72  # Its offset in SnapshotHeader.
        for words, content in {
            "is from another build": b"x" + good[1:],
            "is for another class library": good[:library_key] + bytes(8) + good[library_key + 8:],
            "is truncated": good[:-1],
        }.items():
            self.expect_refusal(words, *self.home_with(words, content))

    def test_a_library_that_lacks_what_the_vm_uses(self) -> None:
        other = self.home_with_changed_classes("other library", b"\0\x05eetop", b"\0\x05eetoq")
        words = f"class library in {other[1]}: java/lang/Thread.eetop:J is missing."
        self.expect_refusal("is for another class library", *other)
        self.expect_refusal(words, "-Xshare:off", *other)
        Path(other[1], SNAPSHOT).unlink()
        self.expect_refusal(words, *other)

    def test_a_library_of_another_release(self) -> None:
        def header(release: int) -> bytes:
            return b"\xca\xfe\xba\xbe" + (44 + release).to_bytes(4, "big")

        other = self.home_with_changed_classes("release 21", header(RELEASE), header(21))
        for share in ("auto", "off"):
            self.expect_refusal("it is that of Java 21, and only those of OpenJDK 25 and 17",
                                f"-Xshare:{share}", *other)


if __name__ == "__main__":
    unittest.main()
