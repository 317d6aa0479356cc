#!/usr/bin/env python3
"""Use shale in each way that it is shipped, outside the checkout.

It builds all of shale again, so it is a step of CI and no part of `make test`.  It needs a build
with the JIT, in build/ or $SHALE_BUILD, on which scripts/package has been run.
"""

from __future__ import annotations

import os
import shlex
import shutil
import tarfile
import unittest
from pathlib import Path

from pages import Page
from scratch import BUILD, ROOT, ScratchTest

SHADER = "void main() { gl_FragColor = vec4(0.2, gl_FragCoord.x * 0.4 * 2.0, 0.6, 1.0); }"
PIXEL = [51, 102, 153, 255]


class PackageTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "tests/package/client", self.folder / "client")
        self.write("a.frag", SHADER)

    def packed(self, pattern: str) -> Path:
        version = self.output_of(BUILD / "bin/shale", "--version").decode().split()[1]
        [path] = BUILD.glob(f"package/{pattern.format(version)}")
        return path

    def drawn_by(self, program: str, shader: str, **environment: str) -> list[int]:
        printed = self.output_of(self.folder / program, stdin=None, input=self.read(shader),
                                 env=os.environ | environment)
        return [int(word) for word in printed.split()]

    def check_command(self, shale: Path) -> None:
        self.output_of(shale, "opt", "--minify", "a.frag", "-o", "small.frag")
        self.assertLess(len(self.read("small.frag")), len(SHADER))
        picture = self.output_of(shale, "run", "small.frag", "--engine", "jit", "--size", "1x1",
                                 "-o", "-")
        self.assertEqual(list(picture), PIXEL)

    def build_client(self, folder: str) -> bytes:
        return self.output_of("cmake", "--build", folder, "--parallel", str(os.cpu_count()))

    def check_client(self, generator: str, *flags: str) -> str:
        """Builds the client, runs it, and edits an included file.  Gives its build folder."""
        folder = generator.split()[0]
        self.output_of("cmake", "-G", generator, "-S", "client", "-B", folder, *flags)
        self.assertIn(b"Building shader", self.build_client(folder))
        self.assertEqual(os.listdir(self.folder / folder / "shaders"), ["tint.frag"])
        shader = f"{folder}/shaders/tint.frag"
        self.assertNotIn(b"    ", self.read(shader))
        for program in "draw_shared", "draw_static":
            self.assertEqual(self.drawn_by(f"{folder}/{program}", shader), PIXEL)
        self.assertIn(b"0.375", self.output_of(self.folder / folder / "migrated"))
        self.assertIn(b"* 0.8", self.output_of(self.folder / folder / "standalone", "a.frag"))

        self.assertNotIn(b"Building", self.build_client(folder))
        palette = "client/shaders/lib/palette.glsl"
        original = self.read(palette)
        self.write(palette, "#define RED 0.0\n")
        self.build_client(folder)
        self.assertEqual(self.drawn_by(f"{folder}/draw_shared", shader), [0, *PIXEL[1:]])
        self.write(palette, original)
        return folder

    def check_pkg_config(self, libraries: Path) -> None:
        def flags(*options: str) -> list[str]:
            environment = os.environ | {"PKG_CONFIG_LIBDIR": str(libraries / "pkgconfig")}
            return shlex.split(self.output_of("pkg-config", "--cflags", "--libs", *options, "shale",
                                              env=environment).decode())

        self.output_of("cc", "client/draw.c", "-o", "shared", *flags())
        self.assertRegex(self.output_of("objdump", "-p", "shared"), rb"NEEDED +libshale\.so\.\d+\n")
        self.assertEqual(self.drawn_by("shared", "a.frag", LD_LIBRARY_PATH=str(libraries)), PIXEL)
        static = [flag.replace("-lshale", "-l:libshale.a") for flag in flags("--static")]
        self.output_of("cc", "client/draw.c", "-o", "static", *static)
        shutil.copy(libraries / "libshale-jit.so", self.folder)
        self.assertEqual(self.drawn_by("static", "a.frag"), PIXEL)


class Installed(PackageTest):
    def test_an_installed_tree_works_after_it_is_moved(self) -> None:
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "moved here")
        for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]:
            self.assertNotIn(str(ROOT), path.read_text())
        (self.folder / "link").symlink_to(prefix / "bin/shale")
        self.check_command(self.folder / "link")
        self.output_of(prefix / "bin/glslopt", "a.frag", "a.out")
        self.assertIn(b"frames of", self.output_of(prefix / "bin/glsl_compiler"))
        for name in ("man/man1/shale.1", "bash-completion/completions/shale",
                     "zsh/site-functions/_shale", "fish/vendor_completions.d/shale.fish"):
            self.assertIn("shale", (prefix / "share" / name).read_text())
        self.check_pkg_config(next(prefix.rglob("libshale.a")).parent)
        for generator in "Unix Makefiles", "Ninja":
            self.check_client(generator, f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_a_project_with_no_compiler_can_build_shaders(self) -> None:
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(art NONE)\n"
                   "find_package(shale REQUIRED)\n"
                   "shale_add_shaders(metal SOURCES a.frag SUFFIX .metal OUTPUT_DIRECTORY out\n"
                   "                  OPTIONS --emit metal OUTPUTS_VARIABLE made)\n"
                   'message(STATUS "made ${made}")')
        printed = self.output_of("cmake", "-Bbuild", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.assertIn(f"made {self.folder}/build/out/a.frag.metal\n", printed.decode())
        self.build_client("build")
        self.assertIn(b"metal_stdlib", self.read("build/out/a.frag.metal"))


class Debian(PackageTest):
    def test_the_package_installs_works_and_is_removed(self) -> None:
        package = self.packed("shale_{}_*.deb")
        self.assertIn(b"libc6", self.output_of("dpkg-deb", "--field", package, "Depends"))
        self.assertNotIn(b"llvm", self.output_of("dpkg-deb", "--field", package, "Depends"))
        self.assertIn(b"llvm", self.output_of("dpkg-deb", "--field", package, "Recommends"))

        # An empty system of its own, in which the libraries that it depends on are not listed.
        self.write("root/var/lib/dpkg/status", "")
        root = self.folder / "root"
        dpkg = ["dpkg", f"--root={root}", f"--log={self.folder}/log", "--path-include=*",
                "--force-not-root,depends,bad-path"]
        self.output_of(*dpkg, "--install", package)
        self.assertEqual(self.output_of(*dpkg, "--verify", "shale"), b"")
        self.check_command(root / "usr/bin/shale")
        self.check_pkg_config(next(root.rglob("libshale.a")).parent)
        self.check_client("Ninja", f"-DCMAKE_PREFIX_PATH={root}/usr")
        self.assertTrue((root / "usr/share/man/man1/shale.1.gz").exists())
        self.output_of(*dpkg, "--purge", "shale")
        self.assertFalse((root / "usr").exists())


class Fetched(PackageTest):
    def test_fetch_content_builds_what_the_source_archive_holds(self) -> None:
        archive = self.packed("shale-{}.tar.gz")
        with tarfile.open(archive) as contents:
            [top] = {name.split("/")[0] for name in contents.getnames()}
        self.output_of("tar", "--extract", "--file", archive)
        git = ["git", "-C", top, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in "init --initial-branch=main", "add --all", "commit --message=Import":
            self.output_of(*git, *command.split())

        # With no build type it is unoptimized, and quick to build.
        folder = self.check_client("Ninja", f"-DSHALE_GIT={(self.folder / top).as_uri()}",
                                   "-DSHALE_INSTALL=ON", "-DCMAKE_INSTALL_LIBDIR=lib/elsewhere")
        self.output_of("cmake", "--install", folder, "--prefix", self.folder / "prefix")
        self.check_command(self.folder / "prefix/bin/shale")
        self.check_pkg_config(self.folder / "prefix/lib/elsewhere")

    def test_the_recipe_that_replaces_glsl_optimizer(self) -> None:
        """Only planned, since the test above builds and runs the same library."""
        [recipe] = [block.text for block in Page(ROOT / "docs/guides/migrate.md").blocks
                    if block.language == "cmake"]
        (self.folder / "shale").symlink_to(ROOT)
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.18)\nproject(engine C)\n"
                   f"add_executable(engine client/migrated.c)\n{recipe}")
        self.output_of("cmake", "-GNinja", "-Bbuild")
        commands = self.output_of("ninja", "-Cbuild", "-t", "commands", "engine")
        self.assertIn(b"libglsl_optimizer.a", commands.splitlines()[-1])
        self.assertNotIn(b"/cli/", commands)


if __name__ == "__main__":
    unittest.main()
