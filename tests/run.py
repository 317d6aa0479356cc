#!/usr/bin/env python3
"""Run the tests on a build that has the target `tests`.  CONTRIBUTING.md says how to add one."""

from __future__ import annotations

import argparse
import difflib
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from transcript import Broken, Transcript

ROOT = Path(__file__).resolve().parent.parent
SECONDS_FOR_A_PROGRAM = 600
SKIP_STATUS = 77
SANITIZER_STATUS = 99


@dataclass
class Result:
    passed: int = 0
    skipped: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)


class Runner:
    def __init__(self, build: Path, update: bool) -> None:
        self.build = build
        self.update = update
        folders = [str(build / name) for name in ("bin", "tests", "examples")]
        self.env = os.environ | {
            "PATH": os.pathsep.join([*folders, os.environ["PATH"]]),
            "LC_ALL": "C",
            "SHALE_BUILD": str(build),
            "SHALE_ROOT": str(ROOT),
            "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:print_stacktrace=1",
        }
        self.env.pop("NO_COLOR", None)

    def program(self, path: Path, *command: str | Path) -> Result:
        name = path.relative_to(ROOT)
        try:
            done = subprocess.run(command, cwd=ROOT, env=self.env, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                  errors="replace", timeout=SECONDS_FOR_A_PROGRAM, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            return Result(failed=[f"{name}: {error}"])
        if done.returncode == SKIP_STATUS:
            return Result(skipped=[f"{name}: {done.stdout.strip()}"])
        if done.returncode:
            return Result(failed=[f"{name}: status {done.returncode}\n{done.stdout}"])
        lines = done.stdout.splitlines()
        skipped = {line for line in lines if line.startswith(("[  SKIPPED ]", "skip "))}
        return Result(passed=max(1, sum(line.startswith("[       OK ]") for line in lines)),
                      skipped=[f"{name}: {line}" for line in sorted(skipped)])

    def unit(self, path: Path) -> Result:
        return self.program(path, self.build / "tests" / path.stem)

    def script(self, path: Path) -> Result:
        return self.program(path, sys.executable, "-B", path)

    def shader_test(self, path: Path) -> Result:
        result = self.program(path, "shale", "test", path)
        return result if not result.skipped else Result(failed=result.skipped)

    def transcript(self, path: Path) -> Result:
        transcript = Transcript(path)
        result = Result()
        for case in transcript.cases:
            title = f"{path.relative_to(ROOT)}:{case[0].line_number}: {case[0].heading}"
            try:
                changes = transcript.replay(case, self.env)
            except Broken as error:
                result.failed.append(f"{title}\n{error}")
                continue
            report = [title]
            for command, printed in changes:
                difference = difflib.unified_diff(command.body(), printed, lineterm="")
                report += [f"$ {command.heading}", *list(difference)[2:]]
                command.record(printed)
            if changes and not self.update:
                result.failed.append("\n".join(report))
            else:
                result.passed += 1
        if self.update:
            transcript.save()
        return result

    def find(self, words: list[str]) -> list[tuple[Callable[[Path], Result], Path]]:
        kinds = {"cases/**/*.test": self.transcript}
        if not self.update:
            kinds = {"scripts/*_test.py": self.script, "unit/*_test.c": self.unit,
                     "shaders/**/*.shader_test": self.shader_test, **kinds}
        return [(run, path) for pattern, run in kinds.items()
                for path in sorted((ROOT / "tests").glob(pattern))
                if not words or any(word in str(path.relative_to(ROOT)) for word in words)]


def show(label: str, text: str) -> None:
    print(label, text.encode(errors="backslashreplace").decode(), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the files whose path has one of these")
    parser.add_argument("-b", "--build", type=Path, default=ROOT / "build")
    parser.add_argument("-u", "--update", action="store_true",
                        help="rewrite the transcripts with what their commands print now")
    args = parser.parse_args()

    tests = Runner(args.build.resolve(), args.update).find(args.words)
    if not tests:
        parser.error("no test matches")
    passed = skipped = failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for future in [pool.submit(run, path) for run, path in tests]:
            result = future.result()
            for text in result.skipped:
                show("SKIP", text)
            for text in result.failed:
                show("FAIL", text + "\n")
            passed += result.passed
            skipped += len(result.skipped)
            failed += len(result.failed)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
