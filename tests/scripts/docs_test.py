"""The manual holds together: its links lead somewhere, and it keeps up with the tables."""

from __future__ import annotations

import re
import subprocess
import sys
import unittest
from pathlib import Path

from pages import ROOT, Page, all_pages

PAGES = all_pages()
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
SOURCES = ["bench", "cli", "cmake", "compat", "examples", "fuzz", "include/shale", "packaging",
           "scripts", "src", "tests", "web/playground", "web/src", "web/test", "web/wasm"]


def anchors(path: Path) -> list[str]:
    """As GitHub makes them from the headings."""
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", Page(path).prose, re.MULTILINE)]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def unmentioned(names: list[str], text: str) -> list[str]:
    return [name for name in names if not re.search(rf"(?<![\w-]){name}(?![\w-])", text)]


class ManualTest(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in PAGES:
            for name, anchor in LINK.findall(page.prose):
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    target = (page.path.parent / name).resolve() if name else page.path
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_links_to_every_page(self) -> None:
        linked = {name for name, _ in LINK.findall(Page(ROOT / "README.md").prose)}
        self.assertEqual({page.name for page in PAGES} - linked, {"README.md"})

    def test_each_path_that_a_page_names_exists(self) -> None:
        named = re.compile(rf"`((?:{'|'.join(SOURCES)})/[a-z\d_./*-]*)[` ]")
        self.assertEqual([(page.name, path) for page in PAGES for path in named.findall(page.prose)
                          if not any(ROOT.glob(path))], [])

    def test_each_page_that_the_code_names_exists(self) -> None:
        files = [file for folder in SOURCES for file in (ROOT / folder).rglob("*.*")]
        files.append(ROOT / "web/README.md")
        self.assertEqual([(str(file), name) for file in files if file.is_file()
                          for name in re.findall(rb"docs/[\w/-]+\.md", file.read_bytes())
                          if not (ROOT / name.decode()).exists()], [])

    def test_every_option_is_described(self) -> None:
        commands = re.findall(r"^  (\w+)  ", output_of("shale", "--help"), re.MULTILINE)
        helps = "".join(output_of("shale", command, "--help") for command in commands)
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", helps, re.MULTILINE)
        self.assertIn("--minify", options)
        self.assertEqual(unmentioned(options, "".join(page.text for page in PAGES)), [])

    def test_every_function_warning_and_pass_is_listed(self) -> None:
        headers = "".join(path.read_text() for path in ROOT.glob("include/shale/*.h"))
        for page, names in [
            ("reference/api", re.findall(r"^SHALE_API [^(]*?(\w+)\(", headers, re.MULTILINE)),
            ("guides/validate", output_of("shale", "list", "warnings").split()),
            ("reference/optimizer", output_of("shale", "list", "passes").split()),
        ]:
            with self.subTest(page=page):
                self.assertTrue(names)
                self.assertEqual(unmentioned(names, Page(ROOT / f"docs/{page}.md").text), [])

    def test_the_page_of_language_support_is_current(self) -> None:
        made = output_of(sys.executable, ROOT / "scripts/list_support.py")
        self.assertTrue(made == Page(ROOT / "docs/reference/support.md").text,
                        "`make update-docs` writes it again")


if __name__ == "__main__":
    unittest.main()
