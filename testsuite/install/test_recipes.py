"""Runs the recipes of docs/build-systems.md, taken from the page itself."""
import os
import re
import shutil

from installed import CC, KERNEL_LOOP, ROOT, InstallCase, needs

PAGE = (ROOT / "docs/build-systems.md").read_text()
FILES = {"make": "Makefile", "cmake": "CMakeLists.txt", "meson": "meson.build"}


def blocks(title):
    section = PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))


@needs("pkg-config")
class Recipes(InstallCase):
    def setUp(self):
        super().setUp()
        prefix = self.top / "prefix"
        self.make("install", f"PREFIX={prefix}", "GCC_PLUGIN_DIR=")
        (prefix / "bin/gcc").symlink_to(CC)
        self.plugin, = prefix.glob("lib/loopopt/*/loopopt.so")
        self.environment.update(PATH=f"{prefix}/bin:{os.environ['PATH']}",
                                PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig",
                                CCACHE_DIR=f"{self.top}/cache")

    def write_files(self, title):
        for language, text in blocks(title).items():
            if language != "sh":
                (self.work / FILES[language]).write_text(text)

    def follow(self, title, program="./program"):
        self.write_files(title)
        self.assertIn(KERNEL_LOOP, self.call("sh", "-ec", blocks(title)["sh"]))
        self.assertEqual(self.call(program), "4950\n")

    def test_make(self):
        self.follow("Make")

    def test_lto(self):
        self.follow("LTO")

    @needs("cmake")
    def test_cmake_with_and_without_lto(self):
        self.follow("CMake", "build/program")
        shutil.rmtree(self.work / "loops")
        self.call("cmake", "build", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
                  "-DLOOPOPT_OPTIONS=stats;no-licm")
        said = self.call("cmake", "--build", "build", "--verbose")
        self.assertRegex(said, "-flto.*-fplugin-arg-loopopt-no-licm.* -o program")
        self.assertIn(KERNEL_LOOP, self.call("loopopt-report", "loops"))

    @needs("cmake")
    def test_cmake_says_that_the_plugin_is_for_another_gcc(self):
        self.write_files("CMake")
        self.plugin.parent.rename(self.plugin.parent.with_name("another-gcc"))
        self.assertIn("loopopt is not installed for", self.call("cmake", "-B", "build", fails=True))

    @needs("cmake", "ccache")
    def test_cmake_behind_a_launcher(self):
        self.environment["CC"] = "ccache gcc"
        self.follow("CMake", "build/program")

    @needs("cmake", "g++")
    def test_cmake_gives_each_language_its_own_plugin(self):
        other = self.top / "prefix/bin/other-g++"
        other.write_text('#!/bin/sh\n[ "$1" = -dumpmachine ] && echo other || exec g++ "$@"\n')
        other.chmod(0o755)
        version = self.call("g++", "-dumpfullversion").strip()
        theirs = self.plugin.parent.with_name(f"other-{version}") / self.plugin.name
        theirs.parent.mkdir()
        theirs.touch()
        (self.work / "more.cc").touch()
        recipe = blocks("CMake")["cmake"].replace("example C", "example C CXX")
        (self.work / "CMakeLists.txt").write_text(recipe.replace("main.c", "main.c more.cc"))
        self.call("cmake", "-B", "build", f"-DCMAKE_CXX_COMPILER={other}")
        rules = self.work / "build/CMakeFiles/program.dir"
        flags = (rules / "flags.make").read_text()
        self.assertEqual(re.findall(r"(?m)^(\w+)_FLAGS = .*-fplugin=(\S+)$", flags),
                         [("C", str(self.plugin)), ("CXX", str(theirs))])
        self.assertEqual(re.findall(r"-fplugin=(\S+)", (rules / "link.txt").read_text()),
                         [str(theirs)])

    @needs("meson", "ninja")
    def test_meson_with_and_without_lto(self):
        self.follow("Meson", "build/program")
        shutil.rmtree(self.work / "loops")
        self.call("meson", "configure", "build", "-Db_lto=true")
        self.call("ninja", "-C", "build")
        self.assertIn(KERNEL_LOOP, self.call("loopopt-report", "loops"))

    @needs("autoconf")
    def test_configure_gives_the_same_answers(self):
        def answers():
            return re.search("DEFS = .*", (self.work / "Makefile").read_text())[0]

        self.call("autoconf")
        self.call("./configure", "CFLAGS=-O3")
        plain = answers()
        self.assertIn("-DQUIET_LOOP=1", plain)
        self.follow("Autotools")
        self.assertEqual(answers(), plain)

    @needs("ccache")
    def test_ccache_reports_when_warm_and_notices_a_new_plugin(self):
        def hits():
            self.call("ccache", "--zero-stats")
            self.call("ccache", "gcc", "-O3", f"-fplugin={self.plugin}", "-c", "kernel.c")
            said = self.call("ccache", "--print-stats")
            return sum(map(int, re.findall(r"(?:direct|preprocessed)_cache_hit\t(\d+)", said)))

        self.environment.pop("CCACHE_DISABLE", None)  # runtest sets it
        self.write_files("Make")
        for _ in range(2):
            self.follow("ccache")
            self.call("rm", "-r", "loops", "main.o", "kernel.o")
        self.assertEqual([hits(), hits()], [0, 1])
        with self.plugin.open("ab") as plugin:
            plugin.write(b"changed")
        self.assertEqual(hits(), 0)
