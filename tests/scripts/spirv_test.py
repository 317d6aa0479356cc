"""spirv-val accepts what shale writes, and the project's tests still pass by way of SPIR-V."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SKIPPED = 77
ROOT = Path(os.environ["SHALE_ROOT"])
BUILD = Path(os.environ["SHALE_BUILD"]).resolve()
RANDOM_PROGRAMS = 20
# Each environment takes its turn with some of the options.
VARIANTS: dict[str, list[str]] = {
    "vulkan1.0": ["-O0", "-g"],
    "vulkan1.1": ["--flip-y", "--map-depth", "--two-sided"],
    "vulkan1.2": ["--minify"],
    "vulkan1.3": ["-O0", "--descriptor-set", "2"],
    "opengl": [],
}
LEAST_ROUND_TRIPS = 22


def run(*command: object, folder: Path = ROOT) -> str:
    result = subprocess.run([str(word) for word in command], cwd=folder, capture_output=True,
                            text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))}:\n{result.stdout}{result.stderr}")
    return result.stdout


def programs() -> Iterator[list[str]]:
    """The files of tests/spirv that differ only in their ending are one program."""
    by_stem: dict[str, list[str]] = defaultdict(list)
    for path in sorted((ROOT / "tests/spirv").iterdir()):
        by_stem[path.stem].append(path.name)
    for stem, names in by_stem.items():
        yield ["--link", *names] + ["--vulkan"] * stem.endswith(".vulkan")


def validate(environment: str, folder: Path, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        run(BUILD / "bin/shale", "opt", "--emit", "spirv", "--target-env", environment,
            *VARIANTS[environment], "--out-dir", out, *arguments, folder=folder)
        for module in Path(out).iterdir():
            run("spirv-val", "--target-env", environment.replace("opengl", "opengl4.5"), module)


def main() -> int:
    if not shutil.which("spirv-val") or not shutil.which("spirv-cross"):
        print("this needs spirv-val and spirv-cross")
        return SKIPPED
    for environment in VARIANTS:
        for arguments in programs():
            if environment != "opengl" or "--vulkan" not in arguments:
                validate(environment, ROOT / "tests/spirv", *arguments)

    with tempfile.TemporaryDirectory() as folder:
        names = [f"{seed}.frag" for seed in range(RANDOM_PROGRAMS)]
        for seed, name in enumerate(names):
            Path(folder, name).write_text(run("random_programs", "--show", seed))
        for environment in "vulkan1.0", "vulkan1.2":
            validate(environment, Path(folder), *names)

    report = run(sys.executable, ROOT / "scripts/spirv_round_trip.py", "--build", BUILD, "-j1",
                 "--runner", "shale", ROOT / "tests/shaders")
    passed = int(report.splitlines()[-2].split()[0])
    if passed < LEAST_ROUND_TRIPS:
        sys.exit(f"fewer than {LEAST_ROUND_TRIPS} tests make the round trip:\n{report}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
