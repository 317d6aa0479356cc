"""No file is ever half written, lands outside its folder, or replaces an input."""

from __future__ import annotations

import os
import resource
import signal
import stat
import subprocess
import time
import unittest

from scratch import ScratchTest

SHADER = "uniform vec4 tint; void main() { gl_FragColor = tint; }\n"
FILES = {
    "a.frag": SHADER,
    "a.comp": "#version 430\nlayout(local_size_x = 1) in; buffer Out { int n; };"
              "void main() { n++; }",
    "a.shader_test": f"[vertex shader passthrough]\n[fragment shader]\n{SHADER}"
                     "[test]\ndraw rect -1 -1 2 2\nprobe all rgba 1 1 1 1\n",
}
# Each way to write a file, and the file's name.
WRITERS = [
    ("shale opt a.frag -o out", "out"),
    ("shale opt a.frag --out-dir dir", "dir/a.frag"),
    ("shale opt a.shader_test -o out", "out"),
    ("shale opt a.frag -o /dev/null -MF out", "out"),
    ("shale opt a.frag --c-array a --out-dir dir", "dir/a.frag.h"),
    ("shale opt a.frag --to 330 --moves out", "out"),
    ("shale reflect a.frag -o out", "out"),
    ("shale stats a.frag --save out", "out"),
    ("shale manual -o out", "out"),
    ("shale run a.frag --size 4x4 -o out.png", "out.png"),
    ("shale run a.frag --size 4x4 -o out%d.bmp", "out0.bmp"),
    ("shale run a.frag --size 4x4 --heatmap out.png", "out.png"),
    ("shale opt a.frag --emit spirv -o out", "out"),
    ("shale run a.comp --save Out=out", "out"),
    ("shale test a.shader_test --junit out", "out"),
    ("shale test a.shader_test --save-frames dir", "dir/a.shader_test.png"),
    ("glslopt a.frag out", "out"),
    ("glsl_compiler --do-jit a.frag", "mesa.bmp"),
]
OLD = b"precious"


def fill_the_disk() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (2, 2))


class OutputTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in FILES.items():
            self.write(name, text)

    def temporaries(self) -> list[str]:
        return [name for _, _, names in os.walk(self.folder) for name in names if ".tmp" in name]


class Failures(OutputTest):
    def test_a_full_disk_leaves_the_old_file(self) -> None:
        for command, name in WRITERS:
            with self.subTest(command):
                self.write(name, OLD)
                done = self.attempt(*command.split(), preexec_fn=fill_the_disk)
                self.assertIn(done.returncode, (1, 2))
                self.assertIn(b"File too large", done.stdout + done.stderr)
                self.assertEqual((self.read(name), self.temporaries()), (OLD, []))

    def test_a_full_disk_leaves_the_old_map_of_names(self) -> None:
        command = ["shale", "opt", "--minify", "--rename-map", "map", "a.frag"]
        self.output_of(*command)
        old = self.read("map")
        self.write("a.frag", SHADER.replace("tint", "shade"))
        self.complaint_of(*command, preexec_fn=fill_the_disk)
        self.assertEqual(self.read("map"), old)
        self.output_of(*command)
        self.assertIn(b"shade", self.read("map"))

    def stop_while_writing(self, process: subprocess.Popen[bytes]) -> None:
        """Lets the process run in short steps, until it is caught with a temporary file."""
        while True:
            process.send_signal(signal.SIGSTOP)
            _, status = os.waitpid(process.pid, os.WUNTRACED)
            self.assertTrue(os.WIFSTOPPED(status), "it ended without being caught")
            if self.temporaries():
                return
            process.send_signal(signal.SIGCONT)
            time.sleep(0.0002)

    def interrupt(self, number: int, *command: str) -> int:
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL,
                              preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
            try:
                self.stop_while_writing(process)
                process.send_signal(number)
                process.send_signal(signal.SIGCONT)
                return process.wait(60)
            finally:
                process.kill()

    def test_a_signal_leaves_whole_files_and_nothing_else(self) -> None:
        whole = self.output_of("shale", "opt", "a.frag")
        self.write("list", "a.frag\n" * 2000)
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE:
            with self.subTest(number):
                self.write("dir/a.frag", OLD)
                status = self.interrupt(number, "shale", "opt", "-j4", "--out-dir", "dir", "@list")
                self.assertEqual((status, self.temporaries()), (-number, []))
                self.assertIn(self.read("dir/a.frag"), (OLD, whole))

    def test_an_ignored_signal_stays_ignored(self) -> None:
        os.mkfifo(self.folder / "out1.rgba")
        command = ["shale", "run", "a.frag", "--size", "1x1", "--frames", "3", "-o", "out%d.rgba"]
        os.mkfifo(self.folder / "out2.rgba")
        with subprocess.Popen(command, cwd=self.folder, preexec_fn=lambda: signal.signal(
                signal.SIGHUP, signal.SIG_IGN)) as process:
            self.assertEqual(len(self.read("out1.rgba")), 4)
            process.send_signal(signal.SIGHUP)
            self.assertEqual(len(self.read("out2.rgba")), 4)
        self.assertEqual(process.returncode, 0)

    def test_a_closed_pipe_ends_the_command_quietly(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.write("out", OLD)
        for command in "shale opt a.frag", "shale test a.shader_test --junit out":
            printed = self.complaint_of(*command.split(), stdout=writer, status=-signal.SIGPIPE)
            self.assertEqual((printed, self.read("out"), self.temporaries()), ("", OLD, []))


class Targets(OutputTest):
    def test_a_pipe_is_written_directly(self) -> None:
        for command, name in WRITERS:
            with self.subTest(command):
                path = self.write(name, "")
                path.unlink()
                os.mkfifo(path)
                reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
                with subprocess.Popen(command.split(), cwd=self.folder, stdout=subprocess.DEVNULL,
                                      stderr=subprocess.DEVNULL) as process:
                    self.assertTrue(read_while_running(reader, process))
                os.close(reader)
                self.assertTrue(stat.S_ISFIFO(path.stat().st_mode))
                path.unlink()

    def test_a_file_that_the_shell_opened_is_added_to(self) -> None:
        whole = self.output_of("shale", "opt", "a.frag")
        for target in "/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log":
            self.write("log", OLD)
            self.output_of("sh", "-c", f"shale opt a.frag -o {target}")
            self.assertEqual(self.read("log"), OLD + whole)

    def test_a_link_to_a_file_that_is_yet_to_be_made_stays(self) -> None:
        self.write("far/other", "")
        (self.folder / "far/second").symlink_to("made")
        (self.folder / "first").symlink_to("far/second")
        self.output_of("shale", "opt", "a.frag", "-o", "first")
        self.assertTrue((self.folder / "first").is_symlink())
        self.assertIn(b"tint", self.read("far/made"))

    def test_a_loop_of_links_is_refused(self) -> None:
        (self.folder / "loop").symlink_to("loop")
        self.assertIn("symbolic links", self.complaint_of("shale", "opt", "a.frag", "-o", "loop"))

    def test_the_longest_name_can_be_written(self) -> None:
        self.output_of("shale", "opt", "a.frag", "-o", "n" * 255)
        self.assertIn(b"tint", self.read("n" * 255))

    def test_two_results_cannot_share_a_file(self) -> None:
        for command in ("opt a.frag -o out -MF ./out", "opt a.frag --minify -o x --rename-map x",
                        "run a.comp --save Out=x --save Out=./x",
                        "run a.frag --size 1x1 -o x.png --heatmap x.png"):
            self.assertIn("both be written", self.complaint_of("shale", *command.split()))


def read_while_running(reader: int, process: subprocess.Popen[bytes]) -> bytes:
    contents = b""
    while True:
        has_ended = process.poll() is not None
        try:
            piece = os.read(reader, 1 << 16)
        except BlockingIOError:
            piece = b""
        contents += piece
        if not piece:
            if has_ended:
                return contents
            time.sleep(0.002)


class Inputs(OutputTest):
    def test_no_file_that_was_read_is_replaced(self) -> None:
        self.write("uses.frag", '#include "b.png"\n' + SHADER)
        self.write("uses.shader_test", "[fragment shader file]\nb.png\n")
        self.write("b.png", "// included")
        self.write("list", "a.frag")
        os.link(self.folder / "a.frag", self.folder / "hard")
        (self.folder / "soft").symlink_to("a.frag")
        self.write("image.frag", "uniform sampler2D t; void main() {"
                   "gl_FragColor = texture2D(t, vec2(0)); }")
        self.output_of("shale", "run", "a.frag", "--size", "1x1", "-o", "frame0.png")
        for command, name in [("opt uses.frag -o b.png", "b.png"),
                              ("opt uses.frag -o out -MF b.png", "b.png"),
                              ("reflect uses.frag -o b.png", "b.png"),
                              ("stats uses.frag --save b.png", "b.png"),
                              ("run uses.frag -o b.png", "b.png"),
                              ("test uses.shader_test --junit b.png", "b.png"),
                              ("opt @list -o list", "list"),
                              ("opt a.frag -o hard", "hard"),
                              ("opt a.frag -o soft", "a.frag"),
                              ("run image.frag --texture t=frame0.png -o frame%d.png",
                               "frame0.png")]:
            with self.subTest(command):
                old = self.read(name)
                self.assertIn("is an input", self.complaint_of("shale", *command.split()))
                self.assertEqual(self.read(name), old)

    def test_nor_is_one_that_a_later_file_of_the_batch_includes(self) -> None:
        self.write("later.frag", '#include "lib/a.frag"')
        self.write("lib/a.frag", f"// by hand\n{SHADER}")
        self.assertEqual(self.complaint_of("shale", "opt", "-j1", "--out-dir", "lib", "a.frag",
                                           "later.frag").count("error"), 1)
        self.assertIn(b"by hand", self.read("lib/a.frag"))
        self.assertIn(b"tint", self.read("lib/later.frag"))

    def test_nor_is_the_file_on_standard_input(self) -> None:
        command = "shale opt --stage frag - -o a.frag <a.frag"
        self.assertIn("is an input", self.complaint_of("sh", "-c", command))

    def test_a_buffer_may_be_saved_where_it_came_from(self) -> None:
        self.write("state", b"\x05\0\0\0")
        self.output_of("shale", "run", "a.comp", "--buffer", "Out=state", "--save", "Out=state")
        self.assertEqual(self.read("state"), b"\x06\0\0\0")


class OutputFolders(OutputTest):
    def files_in(self, name: str) -> list[str]:
        folder = self.folder / name
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())

    def test_absolute_paths_and_parents_land_inside(self) -> None:
        self.write("in/deep/b.frag", SHADER)
        self.output_of("shale", "opt", "--out-dir", "../../out/", "../../a.frag",
                       "../deep/./../../in/deep/b.frag", self.folder / "a.frag",
                       cwd=self.folder / "in/deep")
        self.assertEqual(self.files_in("out"),
                         sorted(["a.frag", "in/deep/b.frag", f"{self.folder}/a.frag"[1:]]))

    def test_no_link_inside_is_followed(self) -> None:
        self.write("outside/file", OLD)
        self.write("in/a.frag", SHADER)
        for place, (link, target, command) in enumerate([
                ("in", "outside", "opt in/a.frag --out-dir"),
                ("a.frag", "outside/file", "opt a.frag --out-dir"),
                ("a.frag", "outside/missing", "opt a.frag --out-dir"),
                ("a.frag.d", "outside/file", "opt -MD a.frag --out-dir"),
                ("a.shader_test.png", "outside/file", "test a.shader_test --save-frames")]):
            with self.subTest(command):
                folder = self.folder / f"out{place}"
                folder.mkdir()
                (folder / link).symlink_to(self.folder / target)
                self.assertIn("symbolic link", self.complaint_of("shale", *command.split(), folder))
                self.assertEqual((self.files_in("outside"), self.read("outside/file")),
                                 (["file"], OLD))

    def test_the_folder_itself_may_be_a_link(self) -> None:
        (self.folder / "real").mkdir()
        (self.folder / "out").symlink_to("real")
        self.output_of("shale", "opt", "--out-dir", "out", "a.frag")
        self.assertEqual(self.files_in("real"), ["a.frag"])

    def test_but_not_one_that_leads_to_the_inputs(self) -> None:
        (self.folder / "out").symlink_to(".")
        self.assertIn("is an input", self.complaint_of("shale", "opt", "--out-dir=out", "a.frag"))

    def test_two_inputs_with_one_target_are_refused(self) -> None:
        self.write("far/a.frag", SHADER)
        self.write("far/deep/a.shader_test", FILES["a.shader_test"])
        (self.folder / "link").symlink_to("far/deep")
        self.assertIn("both be written", self.complaint_of("shale", "opt", "--out-dir", "out",
                                                           "a.frag", "link/../a.frag"))
        self.assertIn("both be written", self.complaint_of(
            "shale", "test", "--save-frames", "out", "a.shader_test", "../../a.shader_test",
            cwd=self.folder / "far/deep"))
        self.assertEqual(list(self.folder.rglob("out")), [])


if __name__ == "__main__":
    unittest.main()
