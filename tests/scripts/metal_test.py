"""The Metal for tests/metal/shaders, optimized and not, computes what the interpreter does.

Where Apple's compiler exists, it must accept that Metal too.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(os.environ["SHALE_ROOT"], "tests/metal")
sys.path.insert(0, str(FOLDER))

import compare  # noqa: E402

SKIPPED = 77


def has_apples_compiler() -> bool:
    return bool(shutil.which("xcrun")) and not subprocess.run(
        ["xcrun", "metal", "--version"], capture_output=True, check=False).returncode


def main() -> int:
    if not shutil.which("clang++"):
        print("the stand-in for Metal needs clang++")
        return SKIPPED
    shaders = [compare.Shader.load(str(path), flags)
               for path in sorted(FOLDER.glob("shaders/*")) for flags in ([], ["-O0"])]
    with tempfile.TemporaryDirectory() as folder:
        compare.check(shaders, Path(folder))
    failed = [shader for shader in shaders if shader.verdict != "agrees"]
    for shader in failed:
        print(shader.verdict, shader.path, shader.detail)
    if has_apples_compiler():
        for shader in shaders:
            subprocess.run(["xcrun", "metal", "-fsyntax-only", "-x", "metal", "-"],
                           input=shader.metal, text=True, check=True)
    return 1 if failed or not shaders else 0


if __name__ == "__main__":
    sys.exit(main())
