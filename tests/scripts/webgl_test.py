#!/usr/bin/env python3
"""Check that a browser's WebGL accepts shale's output wherever it accepts the input.

WebGL is stricter than most drivers: it enforces Appendix A of GLSL ES 1.00, among other rules.
With no arguments this takes the shaders in tests/webgl, all of which the browser must accept.
Given folders, it takes the vertex and fragment shaders in them that the browser accepts.  WebGL 1
lets a few things pass that ES 1.00 forbids; shale refuses those inputs, and they are counted apart.

$SHALE_BUILD names the build folder, and $CHROMIUM the browser if it is not on PATH.
"""

from __future__ import annotations

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHALE = Path(os.environ.get("SHALE_BUILD", ROOT / "build")).resolve() / "bin/shale"
SKIPPED = 77
WRONG_SHADER = 1
SECONDS_FOR_THE_BROWSER = 900
MODES = {"unoptimized": ["-O0"], "optimized": [], "minified": ["--minify"]}
DESKTOP_VERSION = re.compile(r"(?m)^\s*#\s*version\s+(?!100\b|300\s+es\b)")

BROWSER_FLAGS = [
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

PAGE = """<!doctype html>
<pre id="logs"></pre>
<script>
const [webgl1, webgl2] = ["webgl", "webgl2"].map((kind) => {
  const gl = document.createElement("canvas").getContext(kind);
  gl.getSupportedExtensions().forEach((name) => gl.getExtension(name));
  return gl;
});
const logs = SHADERS.map(([isVertex, text]) => {
  const gl = /^\\s*#\\s*version\\s+300/m.test(text) ? webgl2 : webgl1;
  const shader = gl.createShader(isVertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, text);
  gl.compileShader(shader);
  const log = gl.getShaderParameter(shader, gl.COMPILE_STATUS)
    ? ""
    : gl.getShaderInfoLog(shader) || "refused";
  gl.deleteShader(shader);
  return log;
});
document.getElementById("logs").textContent = JSON.stringify(logs);
</script>
"""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def browser_errors(browser: str, scratch: Path, paths: list[Path]) -> list[str]:
    """The compiler's log for each shader that WebGL refuses, and "" for the others."""
    shaders = json.dumps([[path.suffix == ".vert", read(path)] for path in paths])
    page = scratch / "page.html"
    page.write_text(PAGE.replace("SHADERS", shaders.replace("<", "\\u003c")), encoding="utf-8")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    command = [browser, *BROWSER_FLAGS, *(["--no-sandbox"] if is_root else [])]
    command += [f"--user-data-dir={scratch / 'profile'}", "--dump-dom", page.as_uri()]
    result = subprocess.run(
        command, capture_output=True, text=True, timeout=SECONDS_FOR_THE_BROWSER, check=False
    )
    found = re.search(r'(?s)<pre id="logs">(.+?)</pre>', result.stdout)
    if not found:
        sys.exit(f"the browser gave no WebGL results:\n{result.stderr}")
    return [str(log) for log in json.loads(html.unescape(found[1]))]


def rewrite(scratch: Path, mode: str, paths: list[Path]) -> list[Path]:
    """Where shale has written each shader, unless it refused to."""
    names = [path.relative_to(path.anchor) for path in paths]
    listing = scratch / "list"
    listing.write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
    command = [str(SHALE), "opt", "--default-version", "100es", *MODES[mode]]
    command += ["--out-dir", str(scratch / mode), f"@{listing}"]
    subprocess.run(command, cwd=paths[0].anchor, capture_output=True, check=False)
    return [scratch / mode / name for name in names]


def find_shaders(folders: list[Path]) -> list[Path]:
    paths = [path for folder in folders for path in sorted(folder.resolve().rglob("*"))]
    paths = [path for path in paths if path.suffix in (".vert", ".frag")]
    return [path for path in paths if not DESKTOP_VERSION.search(read(path))]


def is_valid(path: Path) -> bool:
    command = [str(SHALE), "check", "--default-version", "100es", str(path)]
    return subprocess.run(command, capture_output=True, check=False).returncode != WRONG_SHADER


def check_outputs(browser: str, scratch: Path, inputs: list[Path]) -> list[str]:
    outputs = [
        (f"{source} ({mode})", output)
        for mode in MODES
        for source, output in zip(inputs, rewrite(scratch, mode, inputs))
    ]
    faults = [f"{title}: shale wrote nothing" for title, path in outputs if not path.exists()]
    written = [(title, path) for title, path in outputs if path.exists()]
    errors = browser_errors(browser, scratch, [path for _, path in written])
    return faults + [f"{title}: {log.strip()}" for (title, _), log in zip(written, errors) if log]


def main() -> int:
    browser = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not browser:
        print("skipped: needs Chromium")
        return SKIPPED
    folders = [Path(argument) for argument in sys.argv[1:]]
    paths = find_shaders(folders or [ROOT / "tests/webgl"])
    with tempfile.TemporaryDirectory() as scratch:
        errors = dict(zip(paths, browser_errors(browser, Path(scratch), paths)))
        accepted = [path for path in paths if not errors[path]]
        if not accepted:
            sys.exit("WebGL accepts none of the inputs")
        faults = [] if folders else [f"{path}: {log}" for path, log in errors.items() if log]
        valid = [path for path in accepted if not folders or is_valid(path)]
        faults += check_outputs(browser, Path(scratch), valid)
    print(*faults, sep="\n", end="\n" if faults else "")
    print(f"WebGL accepts {len(accepted)} of {len(paths)} inputs, and shale {len(valid)} of those")
    print(f"{len(faults)} faults in the output")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
