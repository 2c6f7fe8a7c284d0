"""The options that the launcher shares with `java`, and lib/gangway as a script's JAVA_HOME."""

import re
import shutil
import subprocess
import unittest

from tests.hosts.support import BUILD, HERE, JDK, RELEASE, InFolder, run

GANGWAY = BUILD / "gangway"
HOME = BUILD / "lib/gangway"
SOURCES = {
    "sources/app/module-info.java": "module app { requires static extra; uses Runnable; }",
    "sources/app/p/Main.java": """package p;
        public class Main {
            public static void main(String[] a) {
                System.out.println(Main.class.getModule() + " " + java.util.List.of(a) + " "
                    + System.getProperty("jdk.module.main") + " "
                    + ModuleLayer.boot().findModule("extra") + " "
                    + ClassLoader.getSystemResource("Settings.class"));
            }
        }""",
    "sources/extra/module-info.java": "module extra { exports q; }",
    "sources/extra/q/Part.java": "package q; public class Part {}",
}


class Programs(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        for name, text in SOURCES.items():
            (cls.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.folder / name).write_text(text)
        javac = [JDK / "bin/javac", "-J-XX:TieredStopAtLevel=1"]
        run(*javac, "-d", ".", HERE / "Launched.java", HERE / "Settings.java", cwd=cls.folder)
        run(*javac, "-d", "mödules", "--module-source-path", "sources", *SOURCES, cwd=cls.folder)

    def launch(self, line, status=0, **environment):
        return run(GANGWAY, *line.split(), cwd=self.folder, status=status, **environment)

    def answer(self, line, status=0):
        return self.launch(line, status).stdout.strip()

    def assert_as_java(self, line, **environment):
        with self.subTest(line):
            java = subprocess.run([JDK / "bin/java", *line.split()], cwd=self.folder, text=True,
                                  capture_output=True, env={"LC_ALL": "C.UTF-8", **environment})
            ours = self.launch(line, java.returncode, **environment)
            self.assertEqual((ours.stdout, ours.stderr), (java.stdout, java.stderr))


class Options(Programs):
    def test_variables(self):
        (self.folder / "more").write_text("-Dnote=filed")
        both = {"JAVA_TOOL_OPTIONS": " -ea\t-Dnote='a \"b'\"é\" ",
                "JDK_JAVA_OPTIONS": "-cp . @more"}
        self.assert_as_java("Launched echo", JAVA_TOOL_OPTIONS=both["JAVA_TOOL_OPTIONS"])
        self.assert_as_java("Launched echo", **both)
        self.assert_as_java("-Dnote=given Launched echo", **both)
        self.assert_as_java("-Dnote=given Launched echo", _JAVA_OPTIONS="-Dnote=last")
        for text, expected in {"-Da='b": "Unmatched quote", "Launched": "may hold only options",
                               "-version": "may hold only options", "-jar": "-jar lacks",
                               "-cp": r"lacks its value.*\(in JDK_JAVA_OPTIONS\)"}.items():
            refusal = self.launch("Launched echo", 1, JDK_JAVA_OPTIONS=text).stderr
            self.assertRegex(refusal, expected)

    def test_a_main_module(self):
        self.assertEqual(self.answer("-p mödules --add-modules extra -m app/p.Main -x"),
                         "module app [-x] app Optional[module extra] null")

    def test_commands(self):
        (self.folder / "lib é").mkdir()
        self.output(HOME / "bin/jar", "cf", "lib é/part.jar", "-C", "mödules/extra", "q")
        (self.folder / "User.java").write_text(
            "class User extends q.Part { public static void main(String[] a) {\n"
            "  System.out.println(System.getProperty(\"java.home\")); } }")
        self.output(HOME / "bin/javac", "-J-Xmx64m", "-cp", "lib é/*", "User.java")
        self.assertEqual(self.output(HOME / "bin/java", "User", CLASSPATH=".:lib é/*"), f"{HOME}\n")
        self.assertIn("class User extends q.Part", self.output(HOME / "bin/javap", "User"))

    def test_boot_class_path(self):
        (self.folder / "boot").mkdir()
        (self.folder / "boot/note.txt").touch()
        self.output(JDK / "bin/jar", "cf", "part.jar", "-C", "mödules/extra", "q")
        self.assert_as_java(
            "-Xbootclasspath/a:gone:boot -Xbootclasspath/a:part.jar Settings q.Part")
        self.assert_as_java("-Xbootclasspath/a:. -cp gone Launched echo")
        damaged = (self.folder / "Launched.class").read_bytes().replace(b"()V", b"(?V")
        (self.folder / "boot/Launched.class").write_bytes(damaged)
        self.assertIn("ClassFormatError", self.launch("-Xbootclasspath/a:boot Launched", 1).stderr)

    def test_version(self):
        java = run(JDK / "bin/java", "-version", cwd=self.folder).stderr.splitlines()
        ours = self.launch("-version").stderr
        self.assertEqual(ours.splitlines()[:2], java[:2])
        self.assertRegex(ours.splitlines()[2], r"^Gangway .*\(build .*mode\)$")
        shown = self.launch("-showversion Launched echo")
        self.assertEqual((shown.stdout, shown.stderr), ("null[echo]\n", ours))
        self.assertRegex(self.output(HOME / "bin/java", "--version"), rf"^openjdk {RELEASE}\b")

    def test_sizes_and_counts(self):
        for line, expected in {
            "-Xms2g Settings heap": "2048",
            "-XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5 Settings heap": "128",
            "-XX:ActiveProcessorCount=37 Settings processors": "37",
            "-XX:MaxDirectMemorySize=2m Settings direct": "2097152",
            "Settings collect": "true",
            "-XX:+DisableExplicitGC Settings collect": "false",
            "-XX:MaxMetaspaceSize=4m Settings dropClasses": "done",
            "-XX:MaxMetaspaceSize=4m Settings keepClasses": "caught Metaspace",
            "-XX:+Bogus -Xbogus -XX:+IgnoreUnrecognizedVMOptions Launched echo": "null[echo]",
        }.items():
            with self.subTest(line):
                self.assertEqual(self.answer(line), expected)
        self.assert_as_java("-Xshare:auto -XX:MaxDirectMemorySize=1m Settings direct")
        self.assert_as_java("-Da=b -cp . -XX:+UseSerialGC -p mödules -Xss2m Settings arguments")

    def test_exit_on_out_of_memory(self):
        self.assertEqual(self.answer("-Xmx8m Settings fill"), "caught Java heap space")
        terminating = "Terminating due to java.lang.OutOfMemoryError: "
        for collector in ("G1", "Shenandoah", "Z"):
            options = f"-XX:+Use{collector}GC -XX:+ExitOnOutOfMemoryError"
            self.assertEqual(self.answer(f"{options} -Xmx8m Settings fill", 3),
                             terminating + "Java heap space")
        self.assertEqual(self.answer(f"{options} -XX:MaxMetaspaceSize=4m Settings keepClasses", 3),
                         terminating + "Metaspace")
        self.assertRegex(self.answer(f"{options} -XX:MaxDirectMemorySize=1m Settings direct"),
                         "^caught ")

    def test_verbose_class(self):
        for share in ("auto", "off"):
            log = self.answer(f"-Xshare:{share} -verbose:class Settings dropClasses")
            for name, source in [("java.lang.Object", "jrt:/java.base"),
                                 ("Settings", f"file:{self.folder}/")]:
                self.assertRegex(log, rf"(?m)^\[\d+\.\d{{3}}s\]\[info\]\[class,load\] {name} "
                                      rf"source: {re.escape(source)}$")
            self.assertIn("[info][class,unload] unloading class Settings$Small\n", log)

    def test_each_log_takes_its_tags(self):
        result = self.launch("-Xlog:gc,safepoint:stderr -Xlog:gc*,gc=off,class+load:a.log:time "
                             "-Xloggc:b-%p-%t.log Settings collect")
        self.assertEqual(result.stdout, "true\n")
        (named,) = self.folder.glob("b-*")
        self.assertRegex(named.name, r"^b-\d+-\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.log$")

        def tags(log):
            return set(re.findall(r"(?m)^\[.*?\]\[info\]\[([a-z,]+)", log))

        self.assertEqual(tags(result.stderr), {"gc"})
        self.assertEqual(named.read_text(), result.stderr)
        detail = tags((self.folder / "a.log").read_text())
        self.assertLessEqual({"class,load", "gc,safepoint"}, detail)
        self.assertNotIn("gc", detail)

    def test_rotation(self):
        def collections(*names):
            text = "".join((self.folder / name).read_text() for name in names)
            return [int(number) for number in re.findall(r"GC\((\d+)\) Pause Full", text)]

        self.answer("-Xlog:gc:many.log::filecount=20,filesize=1k Settings collectOften")
        archives = sorted(path.name for path in self.folder.glob("many.log.*"))
        self.assertEqual(archives[:2], ["many.log.00", "many.log.01"])
        self.assertEqual(collections(*archives, "many.log"), list(range(40)))
        self.answer("-Xlog:gc:few.log::filecount=2,filesize=200 Settings collectOften")
        few = [path.name for path in self.folder.glob("few.log*")]
        self.assertCountEqual(few, ["few.log", "few.log.0", "few.log.1"])
        self.assertEqual(max(collections(*few)), 39)

        (self.folder / "link.log").symlink_to("target.log")
        for _ in range(2):
            self.answer("-Xlog:gc:kept.log -Xlog:gc:only.log::filecount=0,filesize=1 "
                        "-Xlog:gc:link.log::filesize=1 Settings collect")
        self.assertEqual(collections("kept.log.0", "kept.log", "only.log", "target.log"), [0] * 4)
        self.assertEqual([*self.folder.glob("only.log.*"), *self.folder.glob("link.log.*")], [])


class Long(Programs):
    def test_modules(self):
        for line in ["-p mödules -m app/p.Main -x y", "--module-path=mödules --module=app/p.Main",
                     "-p mödules --add-modules extra --module app/p.Main", "-p mödules -m app",
                     "-p mödules -m app/p.Missing", "-p mödules --describe-module extra",
                     "-p mödules --limit-modules app --list-modules"]:
            self.assert_as_java(line)
        # The module has the package, so the copy on the class path is not used.
        shutil.copytree(self.folder / "mödules/extra/q", self.folder / "copy/q")
        self.assertRegex(self.answer(
            "-verbose:class -cp .:copy -p mödules --add-modules extra Settings q.Part"),
            r"q\.Part source: file:.*dules/extra")
        self.assertIn("Module gone not found", self.launch("-m gone", 1).stderr)

    def test_a_smaller_image(self):
        """The JDK's own jlink makes it, through the script that the build uses."""
        small = self.folder / "small home"
        self.output(HERE / "../../tools/image/make_image.sh", JDK, "java.base", small, "stamp")
        hello = ["Launched", "echo"]
        self.assertEqual(self.output(GANGWAY, "--java-home", small, *hello), "null[echo]\n")
        self.output(GANGWAY, "--java-home", small, "-Xshare:dump")
        (small / "bin").mkdir()
        java = shutil.copy(HOME / "bin/java", small / "bin")
        for collector in ("G1", "Z"):
            self.assertEqual(self.output(java, "-Xshare:on", f"-XX:+Use{collector}GC", *hello),
                             "null[echo]\n")
        self.assertRegex(run(java, HERE / "Launched.java", cwd=self.folder, status=1).stderr,
                         "small home cannot run a source file")


unittest.main()
