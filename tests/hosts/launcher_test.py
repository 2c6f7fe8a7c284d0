"""The launcher's command line, exit codes and messages."""

import signal
import subprocess
import unittest
import zipfile

from tests.hosts.support import BUILD, HERE, JDK, RELEASE, InFolder, run

GANGWAY = BUILD / "gangway"


class Launcher(InFolder):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        run(JDK / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", ".", HERE / "Launched.java",
            HERE / "Mains.java", HERE / "Truncated.java", cwd=cls.folder)

    def refusal(self, *words: str, **environment: str) -> str:
        return run(GANGWAY, *words, cwd=self.folder, status=1, timeout=120, **environment).stderr

    def write_jar(self, name: str, manifest: str) -> None:
        with zipfile.ZipFile(self.folder / name, "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", manifest)
            for file in ("Launched.class", "Mains$WithoutArguments.class"):
                jar.write(self.folder / file, file)

    def test_ends_as_java_does(self) -> None:
        for line in ["-Dnote=é Launched echo -x @y é", "Launched throw", "Launched exit",
                     "-ea Launched assert", "Launched assert", "Launched linger 50",
                     "Launched$Heir echo", "Launched$Failing"]:
            with self.subTest(line):
                java = subprocess.run([JDK / "bin/java", "-Xint", *line.split()], cwd=self.folder,
                                      capture_output=True, encoding="utf-8",
                                      env={"LC_ALL": "C.UTF-8"})
                ours = run(GANGWAY, *line.split(), cwd=self.folder, status=java.returncode)
                self.assertEqual((ours.stdout, ours.stderr), (java.stdout, java.stderr))

    def test_a_signal_runs_the_hooks(self) -> None:
        with subprocess.Popen([GANGWAY, "Launched", "linger", "100000"], cwd=self.folder, text=True,
                              stdout=subprocess.PIPE) as process:
            assert process.stdout
            self.assertEqual(process.stdout.readline(), "user thread\n")
            process.send_signal(signal.SIGTERM)
            self.assertEqual((process.stdout.read(), process.wait()), ("hook\n", 143))

    def test_a_truncated_mapping_throws(self) -> None:
        for collector in ("G1", "Shenandoah", "Z"):
            self.assertEqual(self.output(GANGWAY, f"-XX:+Use{collector}GC", "Truncated"),
                             "grown again: 42\n")

    @unittest.skipIf(RELEASE == 17, "17 has no segments")
    def test_a_truncated_segment_throws(self) -> None:
        run(JDK / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-d", ".",
            HERE / "TruncatedSegment.java", cwd=self.folder)
        self.assertEqual(self.output(GANGWAY, "TruncatedSegment"), "9 of 9\n")

    def test_output_past_the_file_size_limit_is_dropped(self) -> None:
        self.output("sh", "-c", 'ulimit -f 0; "$0" -Xlog:gc Launched echo >full', GANGWAY)

    def test_help_and_version(self) -> None:
        self.assertIn("-XX:GCStressInterval=N", self.output(GANGWAY, "--help"))
        self.assertRegex(self.output(GANGWAY, "--version"),
                         rf"^gangway \d+\.\d+\.\d+ \(Java {RELEASE}\)$")
        self.assertIn("Usage:", self.refusal())

    def test_refusals_name_cause_and_remedy(self) -> None:
        good = (self.folder / "Launched.class").read_bytes()
        for name, damaged in {"cut": good[:100], "new": good[:7] + bytes([good[7] + 1]) + good[8:],
                              "preview": good[:4] + b"\xff\xff" + good[6:]}.items():
            (self.folder / name).mkdir()
            (self.folder / name / "Launched.class").write_bytes(damaged)
        (self.folder / "bad.jar").write_text("not a zip file")
        self.write_jar("library.jar", "Manifest-Version: 1.0\n")
        self.write_jar("unended.jar", "Main-Class: Launched")
        self.write_jar("lost.jar", "Main-Class: Elsewhere\nClass-Path: other.jar")
        for line, expected in {
            "Missing": "Could not find or load main class Missing.*ClassNotFoundException.*-cp",
            "Launched.class": 'without ".class"',
            "library.jar": "gangway -jar library.jar",
            "-cp cut Launched": "ClassFormatError.*compile or copy it again",
            "-cp new Launched": f"UnsupportedClassVersionError.*{RELEASE + 1}.*--release {RELEASE}",
            "-cp preview Launched": "UnsupportedClassVersionError.*run with --enable-preview",
            "Launched$Empty": "Main method not found.*public static void main",
            "--source": "--source lacks its value",
            "-jar missing.jar": "Unable to access jarfile missing.jar",
            "-jar bad.jar": "Invalid or corrupt jarfile bad.jar.*again",
            "-jar library.jar": "no main manifest attribute.*-cp library.jar",
            "-jar unended.jar": "no main manifest attribute.*line break",
            "-jar lost.jar": "main class Elsewhere.*Class-Path.*line break",
            "LIBRARY.JAR": "gangway -jar LIBRARY.JAR",
            "in.Java": "main class in.Java",
            "-jar": "-jar FILE.jar",
            "-cp": "-cp PATH",
            "-Xmx1q Launched": "Invalid option -Xmx1q: give",
            "-XX:+Bogus Launched": "Unrecognized option.*--help",
            "@missing": "argument file missing: No such file",
            "-cp @missing Launched": "argument file missing: No such file",
            "-m": "-m MODULE/CLASS",
        }.items():
            with self.subTest(line):
                self.assertRegex(self.refusal(*line.split()), "(?s)^Error: .*" + expected)
        self.assertEqual(
            self.output(GANGWAY, "--enable-preview", "-cp", "preview", "Launched", "echo"),
            "null[echo]\n")

    def test_chooses_the_main_method_as_java_does(self) -> None:
        for file in sorted(self.folder.glob("Mains$*.class")):
            with self.subTest(file.stem):
                java = subprocess.run([JDK / "bin/java", "-Xint", file.stem, "a"], cwd=self.folder,
                                      capture_output=True, text=True, env={})
                ours = run(GANGWAY, file.stem, "a", cwd=self.folder, status=java.returncode)
                self.assertEqual(ours.stdout, java.stdout)
                # 17 has other words for a `main` that returns a value.
                if RELEASE > 17 or "must return" not in java.stderr:
                    self.assertEqual(ours.stderr, java.stderr.partition("or a JavaFX")[0])

    @unittest.skipIf(RELEASE == 17, "needs the language of 25")
    def test_compact_source_files(self) -> None:
        (self.folder / "Compact.java").write_text(
            "void main(String[] a) { IO.println(List.of(a[0] + (a.length instanceof byte))); }")
        self.assertIn("preview feature", self.refusal("Compact.java"))
        self.assertEqual(self.output(GANGWAY, "--enable-preview", "Compact.java", "x"),
                         "[xtrue]\n")
        (self.folder / "script").write_text("#!/bin/false\r\nvoid main() { IO.println(1); }")
        self.assertEqual(self.output(GANGWAY, "--source", "25", "script"), "1\n")
        self.assertIn("script:2: error", self.refusal("--source=17", "script"))
        self.write_jar("instance.jar", "Main-Class: Mains$WithoutArguments\n")
        self.assertEqual(self.output(GANGWAY, "-jar", "instance.jar"), "instance()\n")

    def test_class_path_and_argument_files(self) -> None:
        (self.folder / "my lib é").mkdir()
        self.write_jar("my lib é/app.JAR", "Main-Class: Launched \r\n")
        self.assertEqual(self.output(GANGWAY, "-jar", "my lib é/app.JAR", "echo"), "null[echo]\n")
        inside = run(GANGWAY, "Launched", "echo", cwd=self.folder / "my lib é", CLASSPATH="*")
        self.assertEqual(inside.stdout, "null[echo]\n")
        (self.folder / "words").write_text(
            "\ufeff# A comment\r\n-cp 'my lib é/*'\r\n\r\n"
            "-Dnote=\"a\\t#\\\r\n  b\" Launched echo @kept")
        self.assertEqual(self.output(GANGWAY, "@words", "last"), "a\t#b[echo, @kept, last]\n")

    def test_source_files(self) -> None:
        (self.folder / "Script.java").write_text(
            "class Z { enum In {} public static void main(String[] a) { A.go(); } }\n"
            "class A extends Launched { static void go() { System.out.println(\"é\"); } }")
        self.assertEqual(self.output(GANGWAY, "Script.java", PATH="/nowhere"), "é\n")
        (self.folder / "Script.java").rename(self.folder / "SCRIPT.JAVA")
        self.assertEqual(self.output(GANGWAY, "SCRIPT.JAVA"), "é\n")
        (self.folder / "Wrong.java").write_text("class Wrong { int x = ; }")
        self.assertRegex(self.refusal("Wrong.java"), "(?s)^Wrong.java:1: error.*compilation failed")
        self.assertIn("file not found: Missing.java", self.refusal("Missing.java"))

    @unittest.skipIf(RELEASE == 17, "17 runs one file only")
    def test_a_program_of_several_source_files(self) -> None:
        (self.folder / "program/p").mkdir(parents=True)
        (self.folder / "program/Start.java").write_text("void main() { IO.println(p.Other.N); }")
        (self.folder / "program/p/Other.java").write_text(
            "package p; public class Other { public static int N = 7; }")
        self.assertEqual(self.output(GANGWAY, "program/Start.java"), "7\n")


unittest.main()
