"""The .shader_test files also pass unoptimized, rewritten by `shale opt`, and under the JIT."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77
SHADERS = Path(os.environ["SHALE_ROOT"]) / "tests/shaders"
SHALE = Path(os.environ["SHALE_BUILD"]).resolve() / "bin/shale"
TESTS = sorted(str(path.relative_to(SHADERS)) for path in SHADERS.rglob("*.shader_test"))


def shale(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([SHALE, *arguments, *TESTS], cwd=folder, capture_output=True, text=True,
                          check=False)


def require_passes(result: subprocess.CompletedProcess[str], how: str) -> None:
    if result.stdout.splitlines() != [f"pass {test}" for test in TESTS]:
        sys.exit(f"not every test passes {how}:\n{result.stdout}{result.stderr}")


def main() -> int:
    require_passes(shale(SHADERS, "test", "--engine", "interp", "-O0"), "unoptimized")
    with tempfile.TemporaryDirectory() as folder:
        rewriting = shale(SHADERS, "opt", "--keep-uniforms", "--out-dir", folder)
        if rewriting.returncode:
            sys.exit(rewriting.stderr)
        require_passes(shale(Path(folder), "test", "--engine", "interp"), "once rewritten")

    compiled = shale(SHADERS, "test", "--engine", "jit")
    if "the JIT cannot be loaded" in compiled.stderr:
        print(compiled.stderr)
        return SKIPPED
    require_passes(compiled, "under the JIT")
    return 0


if __name__ == "__main__":
    sys.exit(main())
