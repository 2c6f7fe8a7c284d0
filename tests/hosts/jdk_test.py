"""How a build chooses its JDK, what it takes from it, and how it follows a change."""

import json
import os
import re
import unittest
from pathlib import Path

from tests.hosts.support import BUILD, CHOSEN, JDK, RELEASE, ROOT, InFolder, run

TOOLS = ROOT / "tools/image"
IMAGE_TARGET = "tools/image/class_library.stamp"


class Choosing(InFolder):
    def fake_jdk(self, name: str, version: str, tools: str = "java javac jimage jlink") -> Path:
        jdk = self.folder / name
        (jdk / "bin").mkdir(parents=True)
        (jdk / "release").write_text(f'IMPLEMENTOR="x"\nJAVA_VERSION="{version}"\n')
        for tool in tools.split():
            (jdk / "bin" / tool).touch(0o755)
        return jdk

    def find(self, named: str | Path = "", java_home: str | Path = "", path: tuple[Path, ...] = (),
             build: str = "build", status: int = 0) -> list[str]:
        """The lines of the answer, or of the refusal."""
        folders = [*(str(jdk / "bin") for jdk in path), "/usr/bin", "/bin"]
        result = run(TOOLS / "find_jdks.sh", self.folder / build, named, cwd=self.folder,
                     status=status, JAVA_HOME=str(java_home), PATH=":".join(folders))
        return (result.stderr if status else result.stdout).splitlines()

    def test_the_option_comes_first_then_java_home_then_25(self) -> None:
        named, home = self.fake_jdk("nämed one", "17.0.9"), self.fake_jdk("at home", "25")
        path = (self.fake_jdk("21", "21.0.1"), self.fake_jdk("a jre", "25.0.1", "java javac"),
                self.fake_jdk("old one", "17"), self.fake_jdk("new one", "25.0.1"))
        old, new = f"17 {path[2]}", f"25 {path[3]}"
        self.assertEqual(self.find(named, home, path), [f"17 {named}", new])
        self.assertEqual(self.find(named, path[0], path), [f"17 {named}", new])
        self.assertEqual(self.find("", f"{home}/", path), [f"25 {home}", old])
        self.assertEqual(self.find(path=path), [new, old])

    def test_all_builds_share_the_one_from_conda(self) -> None:
        jdk = self.fake_jdk("with conda/openjdk/lib/jvm", "25.0.2")
        for build in ["with conda", "with conda/checked"]:
            self.assertEqual(self.find(build=build)[0], f"25 {jdk}")

    def test_refusals_give_the_cause_and_the_remedy(self) -> None:
        for jdk, cause in {
            self.fake_jdk("eight", "1.8.0_402"): "is Java 8",
            self.fake_jdk("twenty-one", "21.0.4"): "is Java 21",
            self.fake_jdk("later", "250"): "is Java 250",
            self.fake_jdk("jre", "25.0.1", "java"): "lacks javac",
            self.folder / "gone": "does not exist",
            self.folder: "is not a JDK",
        }.items():
            with self.subTest(cause):
                self.assertRegex(" ".join(self.find(jdk, status=1)),
                                 f"option jdk names {jdk}, .*{cause}.*25 or 17.*-Djdk=")
                self.assertRegex(" ".join(self.find("", jdk, status=1)),
                                 f"JAVA_HOME names {jdk}, .*{cause}.*25 or 17.*unset JAVA_HOME")


class Image(InFolder):
    def test_it_holds_the_chosen_modules_and_no_others(self) -> None:
        options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
        (chosen,) = (option["value"] for option in options if option["name"] == "modules")
        roots = ",".join(chosen + ["jdk.random"] * (RELEASE == 17))
        required = self.output(JDK / "bin/java", "--limit-modules", roots, "--list-modules")
        listing = self.output(JDK / "bin/jimage", "list", BUILD / "lib/gangway/lib/modules")
        self.assertCountEqual(re.findall(r"(?m)^Module: (.*)", listing),
                              re.findall(r"(?m)^(.*)@", required))

    def test_it_has_the_files_that_the_library_reads(self) -> None:
        for name in ["conf/security/java.security", "conf/logging.properties", "lib/tzdb.dat",
                     "lib/security/cacerts", "legal/java.base/LICENSE"]:
            self.assertTrue((BUILD / "lib/gangway" / name).is_file(), name)

    def test_it_has_no_native_code_but_the_launcher(self) -> None:
        files = [path for path in (BUILD / "lib/gangway").rglob("*") if path.is_file()]
        native = {path.resolve() for path in files if path.read_bytes().startswith(b"\x7fELF")}
        self.assertLessEqual(native, {BUILD / "lib/gangway/bin/java"})

    def test_an_update_with_older_times_changes_the_fingerprint(self) -> None:
        jdk, fingerprint = self.folder / "a jdk", self.folder / "fingerprint"
        files = [jdk / name for name in ["jmods/java.base.jmod", "lib/modules", "lib/tzdb.dat"]]
        for file in files:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("content")
        (jdk / "release").write_text('JAVA_VERSION="25.0.1"\n')

        def is_rewritten() -> bool:
            self.output(TOOLS / "fingerprint_jdk.sh", jdk, fingerprint)
            rewritten = fingerprint.stat().st_mtime > 0
            os.utime(fingerprint, (0, 0))
            return rewritten

        self.assertEqual([is_rewritten(), is_rewritten()], [True, False])
        for file in files:
            os.utime(file, (1, 1))
            self.assertEqual([is_rewritten(), is_rewritten()], [True, False], file)
        self.assertIn("jdk_fingerprint.txt",
                      self.output("ninja", "-C", BUILD, "-t", "query", IMAGE_TARGET))


class Changing(InFolder):
    @unittest.skipIf(len(CHOSEN["jdks"]) < 2, "it needs both 25 and 17")
    def test_nothing_of_the_earlier_jdk_stays(self) -> None:
        build = self.folder / "a build"
        home, jar = build / "lib/gangway", "examples/plugins.jar"
        self.output("meson", "setup", build, ROOT, "-Dmodules=java.base")
        for release, jdk in [*CHOSEN["jdks"].items()] * 2:
            self.output(ROOT / "dev", "build", IMAGE_TARGET, jar,
                        GANGWAY_BUILD_DIR=str(build), JAVA_HOME=jdk)
            self.assertIn(f'JAVA_VERSION="{release}', (home / "release").read_text())
            self.assertFalse((home / "lib/boot32.snapshot").exists())
            (home / "lib/boot32.snapshot").touch()
            class_file = (build / f"{jar}.classes/Adder.class").read_bytes()
            self.assertEqual(class_file[7], int(release) + 44)


unittest.main()
