"""Runs real build tools through their own scripts, with only JAVA_HOME and PATH changed. Each must
print and write what it does on the HotSpot of the same library, under each collector."""

import os
import re
import shutil
import unittest
from pathlib import Path

from tests.hosts.support import BUILD, CHOSEN, RELEASE, ROOT, InFolder, run

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>test</groupId> <artifactId>sample</artifactId> <version>1</version>
  <properties>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <build><plugins>%s</plugins></build>
</project>"""
PLUGIN = "<plugin><artifactId>%s</artifactId><version>%s</version></plugin>"
REPOSITORY = Path("/usr/share/maven-repo")
KOTLIN = """data class Pair(val name: String, val size: Int)
fun main() {
    val unused = 1
    println(listOf("a", "bc").map { Pair(it, it.length) })
}"""
# What differs from one run to the next.
VARYING = re.compile(r"(?m)^.*(Total time|Finished at|Picked up|-noverify).*\n")


def newest_plugin(name):
    versions = [path.name for path in (REPOSITORY / "org/apache/maven/plugins" / name).iterdir()]
    return PLUGIN % (name, max(versions, key=lambda text: [*map(int, re.findall(r"\d+", text))]))


class Tools(InFolder):
    def outcome(self, command, output, home, **environment):
        shutil.rmtree(self.folder / output, ignore_errors=True)
        result = run(*command, cwd=self.folder, timeout=600, JAVA_HOME=str(home),
                     PATH=f"{home}/bin:{os.environ['PATH']}", **environment)
        classes = {path: path.read_bytes() for path in (self.folder / output).rglob("*.class")}
        self.assertTrue(classes)
        return VARYING.sub("", result.stdout), VARYING.sub("", result.stderr), classes

    def compare(self, command, output, releases=CHOSEN["jdks"]):
        for release in releases:
            home = BUILD / ("lib/gangway" + ("" if int(release) == RELEASE else f"-{release}"))
            expected = self.outcome(command, output, CHOSEN["jdks"][release])
            for collector, name in {"G1": "G1", "Shenandoah": "Shenandoah", "Z": "ZGC"}.items():
                with self.subTest(release=release, collector=collector):
                    # Only Gangway knows this option, so its report shows which VM has run.
                    options = f"-XX:+Use{collector}GC -XX:GCReport=report.html"
                    self.assertEqual(
                        self.outcome(command, output, home, JAVA_TOOL_OPTIONS=options), expected)
                    report = (self.folder / "report.html").read_text()
                    self.assertIn(f'"collector":"{name}"', report)

    def test_javac(self):
        (self.folder / "Raw.java").write_text("class Raw { java.util.List list; }")
        programs = ROOT / "tests/java/programs"
        self.compare(["javac", "-Xlint:rawtypes", "-sourcepath", programs, "-d", "classes",
                      "Raw.java", *sorted(programs.glob("[A-F]*.java"))], "classes")

    def test_maven(self):
        plugins = map(newest_plugin, ["maven-compiler-plugin", "maven-resources-plugin"])
        (self.folder / "pom.xml").write_text(POM % "".join(plugins))
        (self.folder / "src/main/java").mkdir(parents=True)
        (self.folder / "src/main/java/Sample.java").write_text(
            "class Sample { Runnable job = () -> System.out.println(\"é\" + this); }")
        self.compare(["mvn", "--offline", "--batch-mode", f"-Dmaven.repo.local={REPOSITORY}",
                      "compile"], "target")

    @unittest.skipIf("17" not in CHOSEN["jdks"], "Debian's Kotlin 1.3 cannot read 25's classes")
    def test_kotlinc(self):
        (self.folder / "sample.kt").write_text(KOTLIN)
        self.compare(["kotlinc", "sample.kt", "-d", "kotlin"], "kotlin", ["17"])


unittest.main()
