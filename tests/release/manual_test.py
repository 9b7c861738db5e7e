#!/usr/bin/env python3
"""The manual leads nowhere that does not exist."""

import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
README = SOURCE / "README.md"
PAGES = sorted((SOURCE / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(page):
    """Each relative link, as the file that it names and its anchor."""
    for target in re.findall(r"\]\(([^):\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


class Manual(unittest.TestCase):
    maxDiff = None

    def test_every_relative_link_resolves(self):
        broken = [
            f"{page.name}: {path.name}#{anchor}"
            for page in [README, *PAGES]
            for path, anchor in links(page)
            if not path.exists() or (anchor and anchor not in anchors(path))
        ]
        self.assertEqual(broken, [])

    def test_the_readme_leads_to_every_page(self):
        self.assertTrue(PAGES)
        self.assertEqual(set(PAGES) - {path for path, _ in links(README)}, set())

    def test_every_function_that_it_names_is_public(self):
        headers = "".join(path.read_text(encoding="utf-8") for path in (SOURCE / "lib/include").rglob("*.h"))
        unknown = [
            f"{page.name}: {name}"
            for page in [README, *PAGES]
            if page.name != "architecture.md"
            for name in re.findall(r"\bosf_\w+\(", page.read_text(encoding="utf-8"))
            if name not in headers
        ]
        self.assertEqual(unknown, [])


if __name__ == "__main__":
    unittest.main()
