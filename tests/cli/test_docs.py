"""The manual names only pages, headings, files and options that exist."""

import re
import unittest

from program import ROOT, riposte

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "sample" / "README.md"]
PAGES += sorted((ROOT / "docs").glob("*.md"))
FOLDERS = "bench|cli|examples|include|mpi|packaging|sample|scripts|server|src|tests|web"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def found(pattern):
    return [(page, one) for page in PAGES for one in re.findall(pattern, page.read_text("utf-8"))]


class DocsTest(unittest.TestCase):
    def test_links_lead_somewhere(self):
        def is_broken(page, path, anchor):
            target = page.parent / path if path else page
            return not target.exists() or (anchor and anchor not in anchors(target))

        links = found(r"(?<!!)\[[^]]*\]\((?!https?:)([^)#]*)#?([^)]*)\)")
        self.assertEqual([(page.name, *link) for page, link in links if is_broken(page, *link)], [])

    def test_the_readme_links_every_page(self):
        readme = PAGES[0].read_text("utf-8")
        self.assertEqual([page.name for page in PAGES[3:] if f"/{page.name}" not in readme], [])

    def test_files_of_the_project_exist(self):
        paths = found(rf"(?<![\w/.])((?:{FOLDERS})/[\w./-]*[a-z])\b")
        missing = [(page.name, path) for page, path in paths if not any(ROOT.glob(f"{path}*"))]
        self.assertEqual(missing, [])

    def test_commands_have_the_options_shown(self):
        calls = found(r"(?m)(?:^ {4,}|^|`|\$ |build/)riposte ([a-z]+)\b([^`|#&\n]*)")
        helps = {name: riposte(name, "--help").stdout for name in {call[0] for _, call in calls}}
        unknown = [
            (page.name, name, option)
            for page, (name, rest) in calls
            for option in re.findall(r"(?<= )--[a-z-]+", rest)
            if option != "--help" and not re.search(rf"{option}\s", helps[name])
        ]
        self.assertEqual(unknown, [])


if __name__ == "__main__":
    unittest.main()
