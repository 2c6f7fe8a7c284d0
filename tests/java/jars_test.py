"""Starts a program from jars as tools write them, and expects what HotSpot does.

Usage: jars_test.py BUILD
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
SHIPPED = json.loads((BUILD / "tools/image/jdk.json").read_text())
JDK, RELEASE = Path(SHIPPED["home"]), SHIPPED["release"]
QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
MANIFEST = "Manifest-Version: 1.0\nMain-Class: Main\nImplementation-Version: 1.2\n"
LIBRARY = "lib/Library.class"


def jdk_tool(name: str, *arguments: str | Path) -> None:
    subprocess.run([JDK / "bin" / name, *(f"-J{flag}" for flag in QUICK), *arguments],
                   check=True, capture_output=True)


class Jars(unittest.TestCase):
    folder: Path
    files: dict[str, bytes]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" é")))
        jdk_tool("javac", "-encoding", "UTF-8", "-d", cls.folder / "classes",
                 *Path(__file__).with_name("jars").glob("*.java"))
        cls.files = {name: (cls.folder / "classes" / name).read_bytes()
                     for name in ("Main.class", LIBRARY)} | {"notes/é.txt": b"a resource"}

    def pack(self, name: str, manifest: str = MANIFEST, files: dict[str, bytes] | None = None,
             method: int = zipfile.ZIP_DEFLATED) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        with zipfile.ZipFile(path, "w", method) as jar:
            jar.writestr("META-INF/MANIFEST.MF", manifest)
            for entry, content in (files or self.files).items():
                jar.writestr(entry, content)
        return path

    def without_library(self) -> dict[str, bytes]:
        return {name: content for name, content in self.files.items() if name != LIBRARY}

    def expect(self, words: str, *arguments: str | Path, status: int = 0, **variables: str) -> None:
        hotspot, gangway = (
            subprocess.run([*vm, *arguments], cwd=self.folder, capture_output=True, timeout=60,
                           encoding="utf-8", env={**os.environ, "LC_ALL": "C.UTF-8", **variables})
            for vm in ([str(JDK / "bin/java"), *QUICK], [str(BUILD / "gangway")]))
        for result in (hotspot, gangway):
            self.assertIn(words, result.stdout + result.stderr, result.args)
            self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(gangway.stdout, hotspot.stdout)

    def test_manifests(self) -> None:
        for manifest in (MANIFEST.replace("\n", "\r\n") + "\r\n", MANIFEST.replace("\n", "\r"),
                         MANIFEST.replace("Main-Class: Ma", "main-class: Ma\r\n "),
                         MANIFEST + "Created-By: a last line without its end"):
            with self.subTest(manifest):
                self.expect("first 1.2", "-jar", self.pack("manifest.jar", manifest))

    def test_native_access_attribute(self) -> None:
        if RELEASE == 17:
            self.skipTest("17 has no such attribute")
        files = {"NativeAccess.class": (self.folder / "classes/NativeAccess.class").read_bytes()}
        for line, words, status in (("", "enabled: false", 0),
                                    ("Enable-Native-Access: ALL-UNNAMED\n", "enabled: true", 0),
                                    ("Enable-Native-Access: other\n", "ALL-UNNAMED", 1)):
            jar = self.pack("native.jar", "Main-Class: NativeAccess\n" + line, files)
            self.expect(words, "-jar", jar, status=status)

    def test_class_path_attribute(self) -> None:
        self.pack("some libs/library.jar", files={LIBRARY: self.files[LIBRARY]})
        manifest = MANIFEST + "Class-Path: absent.jar app.jar some%20li\n bs/library.jar\n"
        jar = self.pack("app.jar", manifest, self.without_library())
        self.expect("Absent is missing", "-jar", jar)
        self.expect("Absent is missing", "-cp", jar, "Main")

    def test_the_first_element_that_has_a_class_wins(self) -> None:
        def library(name: str, edition: bytes, manifest: str = MANIFEST) -> Path:
            return self.pack(name, manifest,
                             {LIBRARY: self.files[LIBRARY].replace(b"first", edition)})

        app = self.pack("order.jar", files=self.without_library())
        library("named.jar", b"named")
        naming = self.pack("naming.jar", MANIFEST + "Class-Path: named.jar\n", {"empty": b""})
        with zipfile.ZipFile(library("commented.jar", b"noted"), "a") as jar:
            jar.comment = b"a comment"
        (self.folder / "damaged.jar").write_bytes(library("cut.jar", b"never").read_bytes()[:-9])
        for words, path in {"named 1.2": f"{naming}:classes", "first null": f"classes:{naming}",
                            "noted 1.2": "damaged.jar:commented.jar:classes"}.items():
            self.expect(words, "-cp", f"{app}:{path}", "Main")

    def test_attributes_of_a_package(self) -> None:
        section = MANIFEST + "\nName: lib/\nImplementation-Version: 3.4\n"
        self.expect("first 3.4", "-jar", self.pack("section.jar", section))
        self.expect("first 3.4", "-jar", self.pack("sealed.jar", section + "Sealed: true\n"))

    def test_damage_is_an_error_and_no_crash(self) -> None:
        jar = self.pack("mutated.jar")
        good = jar.read_bytes()
        rng = random.Random(1)
        for _ in range(40):
            at = rng.randrange(good.index(b"PK\1\2"), len(good))
            jar.write_bytes(good[:at] + bytes([rng.choice((1, 0x7f, 0xff))]) + good[at + 1:])
            result = subprocess.run([BUILD / "gangway", "-jar", jar], capture_output=True,
                                    timeout=60)
            self.assertIn(result.returncode, (0, 1), f"byte {at}")

    def test_multi_release(self) -> None:
        files = self.files | {
            f"META-INF/versions/{version}/{LIBRARY}": self.files[LIBRARY].replace(b"first", text)
            for version, text in ((9, b"ninth"), (RELEASE, b"later"), (RELEASE + 1, b"never"))}
        self.expect("later", "-jar", self.pack("mr.jar", MANIFEST + "Multi-Release: true\n", files))
        self.expect("first", "-jar", self.pack("plain.jar", MANIFEST, files))

    def test_an_index(self) -> None:
        self.pack("listed.jar", files={LIBRARY: self.files[LIBRARY]})
        index = b"JarIndex-Version: 1.0\n\nindexed.jar\nMain.class\n\nlisted.jar\nlib\n\n"
        jar = self.pack("indexed.jar", MANIFEST,
                        self.without_library() | {"META-INF/INDEX.LIST": index})
        if RELEASE == 17:
            self.expect("first 1.2", "-jar", jar)
        else:
            self.expect("NoClassDefFoundError: lib/Library", "-jar", jar, status=1)

    def test_zip64(self) -> None:
        files = {f"padding/{i}": b"" for i in range(66_000)} | self.files
        self.expect("a resource", "-jar", self.pack("big.jar", MANIFEST, files, zipfile.ZIP_STORED))

    def test_script_prefix(self) -> None:
        jar = self.pack("script")
        jar.write_bytes(b'#!/bin/sh\nexec java -jar "$0" "$@"\n' + jar.read_bytes())
        self.expect("a resource", "-jar", jar)

    def test_signed(self) -> None:
        jar = self.pack("signed.jar")
        store = ["-keystore", str(self.folder / "keys"), "-storepass", "only-a-test"]
        jdk_tool("keytool", "-genkeypair", "-keyalg", "RSA", "-dname", "CN=test", "-alias", "test",
                 *store)
        jdk_tool("jarsigner", *store, jar, "test")
        self.expect("true true", "-jar", jar)
        with zipfile.ZipFile(jar) as signed:
            files = {name: signed.read(name) for name in signed.namelist()}
        manifest = files.pop("META-INF/MANIFEST.MF").decode()
        files[LIBRARY] = files[LIBRARY].replace(b"first", b"false")
        self.expect("digest error", "-jar", self.pack("changed.jar", manifest, files), status=1)

    def test_ways_to_name_the_class_path(self) -> None:
        self.pack("all/app.jar", files=self.without_library())
        self.pack("all/library.JAR", files={LIBRARY: self.files[LIBRARY]})
        self.expect("a resource", "-cp", "all/*", "Main")
        self.expect("a resource", "Main", CLASSPATH="absent:all/*")
        (self.folder / "words").write_bytes(
            b'# A comment\r\n-cp "all/*"\r\n\r\n-Dgiven="two words"\r\nMain one\r\n')
        self.expect("one|@kept two words", "@words", "@kept")

    def test_options(self) -> None:
        jar = self.pack("options.jar")
        self.expect("closed", "-Xint", "-server", "-Xmx64M", "-Xms8m", "-Xss512K", "-jar", jar)
        self.expect("open ", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-jar", jar)
        self.expect("open ", "-jar",
                    self.pack("opens.jar", MANIFEST + "Add-Opens: java.base/java.lang\n"))


unittest.main()
