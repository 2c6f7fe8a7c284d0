"""Hosts outside the checkout. Installed uses this build; Rebuilt builds Gangway afresh."""

import shlex
import shutil
import unittest
from pathlib import Path

from tests.hosts.support import BUILD, HERE, PLUGINS, ROOT, InFolder, run

BUILD_SECONDS = 3600
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(host C CXX)
find_package(gangway 0.1 REQUIRED)
add_executable(shared_host minimal.c)
target_link_libraries(shared_host gangway::gangway)
add_executable(static_host minimal.c)
target_link_libraries(static_host gangway::static)
add_executable(exiting_thread exiting_thread.cc)
target_link_libraries(exiting_thread gangway::static)
"""
MESON_PROJECT = """
project('host', 'c')
executable('host', 'minimal.c', dependencies: dependency('gangway', fallback: 'gangway'))
"""


class Hosts(InFolder):
    def setUp(self) -> None:
        shutil.copy(ROOT / "examples/minimal.c", self.folder)
        shutil.copy(HERE / "exiting_thread.cc", self.folder)

    def check_host(self, host: str | Path) -> None:
        self.assertEqual(self.output(host, PLUGINS), "42\n")

    def check_tree(self, installed: Path) -> None:
        tree = installed.rename(self.folder / f"moved-{installed.name}")
        self.assertTrue((tree / "lib/libgangway.so.0").is_symlink())
        self.assertTrue((tree / "lib/gangway/legal/java.base").is_dir())
        for path in tree.rglob("*"):
            self.assertTrue(path.resolve().is_relative_to(tree), path)

        flags = self.output("pkg-config", "--cflags", "--libs", "gangway",
                            PKG_CONFIG_PATH=str(tree / "lib/pkgconfig"))
        self.output("cc", "minimal.c", *shlex.split(flags), "-o", "host")
        self.check_host("./host")
        self.assertIn(str(tree), self.output("ldd", "host"))

        (self.folder / "CMakeLists.txt").write_text(CMAKE_PROJECT)
        self.output("cmake", "-GNinja", "-Bcmake-build", f"-DCMAKE_PREFIX_PATH={tree}")
        self.output("cmake", "--build", "cmake-build")
        self.check_host("cmake-build/shared_host")
        self.check_host(shutil.copy(self.folder / "cmake-build/static_host", tree / "bin"))
        self.assertEqual(self.output("cmake-build/exiting_thread"), "destructor ran\n")

        static = shlex.split(self.output("pkg-config", "--static", "--cflags", "--libs", "gangway",
                                         PKG_CONFIG_PATH=str(tree / "lib/pkgconfig")))
        self.output("cc", "-static", "minimal.c", *static, "-o", tree / "bin/all_static")
        self.check_host(tree / "bin/all_static")
        archive = ["-l:libgangway.a" if flag == "-lgangway" else flag for flag in static]
        for linking in (["-static", *static], archive):
            self.output("c++", "exiting_thread.cc", *linking, "-o", "exiting_thread")
            self.assertEqual(self.output("./exiting_thread"), "destructor ran\n")

        # A JDK would be found through one of these.
        for launcher in ["bin/gangway", "lib/gangway/bin/java"]:
            run(tree / launcher, "-Xshare:on", "-cp", BUILD / "tests/capi/guests.jar", "Outside",
                tree / "lib/gangway", cwd=self.folder, PATH="/nowhere", JAVA_HOME="/nowhere")


class Installed(Hosts):
    def test_install(self) -> None:
        self.output("meson", "install", "-C", BUILD, "--no-rebuild",
                    "--destdir", self.folder / "stage")
        (launcher,) = (self.folder / "stage").rglob("bin/gangway")
        self.check_tree(launcher.parents[1])


class Packed(Hosts):
    def test_tarball(self) -> None:
        self.output("tar", "xf", self.output(ROOT / "tools/package/make_tarball.sh", BUILD).strip())
        (tree,) = self.folder.glob("gangway-*")
        self.check_tree(tree)


class Rebuilt(Hosts):
    def build(self, *command: str | Path) -> None:
        run(*command, cwd=self.folder, timeout=BUILD_SECONDS)

    def test_install_from_a_clone(self) -> None:
        self.build("git", "clone", ROOT.as_uri(), "clone")
        self.build("meson", "setup", "clone/build", "clone", "--prefix", self.folder / "prefix")
        self.build("meson", "configure", "clone/build", "-Dmodules=java.base")
        self.build("ninja", "-C", "clone/build", "gangway", "libgangway", "commands.stamp")
        self.build("meson", "install", "-C", "clone/build", "--no-rebuild")
        shutil.rmtree(self.folder / "clone")
        self.check_tree(self.folder / "prefix")

    def test_subproject(self) -> None:
        self.build("git", "clone", ROOT.as_uri(), "subprojects/gangway")
        (self.folder / "meson.build").write_text(MESON_PROJECT)
        self.build("meson", "setup", "--wrap-mode=forcefallback", "host-build")
        self.build("ninja", "-C", "host-build", "host")
        self.check_host("host-build/host")


unittest.main()
