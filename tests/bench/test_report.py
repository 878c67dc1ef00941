"""The parts of the benchmark that need no peer: its logs, its table and its chart."""

import json
import sys
import unittest
from xml.etree import ElementTree

from program import ROOT, ProgramTest, riposte

sys.path.append(str(ROOT / "bench"))

from chart import AHEAD, BEHIND, draw_chart
from formats import FORMATS, write_logs
from rows import Row
from run import PARTS, Results
from table import HEAD, cells_of, update_page

FASTER = cells_of(Row("Fast & <b>", "words/s", 3000, "Peer", 1000))
SLOWER = cells_of(Row("Slow", "s", 4, "Peer", 2, "1 and 2", agrees=False))
ALONE = cells_of(Row("Alone", "ms", 5))


class Report(ProgramTest):
    def test_every_format_is_read_as_the_same_dialogs(self):
        dialogs = [['a "b", c', "d e", "f", "g"], ["h é", "i"]]
        for kind, form in FORMATS.items():
            with self.subTest(kind):
                write_logs(self.folder / kind, form, dialogs)
                lines = riposte("inspect", "--export", self.folder / kind).stdout.splitlines()
                read = [[m["content"] for m in json.loads(line)["messages"]] for line in lines]
                self.assertEqual(read, dialogs)

    def test_a_rate_and_a_time_have_opposite_ratios(self):
        self.assertEqual([FASTER[4], SLOWER[4], ALONE[4]], ["3.00x", "0.500x", ""])
        self.assertIn("differ", SLOWER[5])

    def test_publishing_keeps_what_was_not_measured(self):
        page = self.write("page.md", f"Before\n\n{HEAD}\nAfter\n")
        update_page(page, {"One": [SLOWER], "Two": [FASTER, ALONE]}, ["One", "Two"])
        groups = update_page(page, {"One": [ALONE]}, ["One", "Two"])
        self.assertEqual(groups, {"One": [ALONE], "Two": [FASTER, ALONE]})
        self.assertNotIn("Slow", page.read_text())
        self.assertRegex(page.read_text(), r"(?s)^Before\n\n\|.*\|\n\nAfter\n$")

    def test_the_real_page_can_be_published_again(self):
        text = (ROOT / "docs" / "performance.md").read_text("utf-8")
        page = self.write("performance.md", text)
        update_page(page, {}, [part.title for part in PARTS.values()])
        self.assertEqual(page.read_text("utf-8"), text)

    def test_the_chart_has_a_bar_for_each_ratio(self):
        chart = ElementTree.fromstring(draw_chart({"One": [FASTER, ALONE, SLOWER]}))
        bars = [shape.get("fill") for shape in chart if shape.get("x") and shape.get("height")]
        self.assertEqual(bars, [AHEAD, BEHIND])
        self.assertIn("Fast & <b>", [shape.text for shape in chart])

    def test_a_part_that_fails_keeps_its_rows(self):
        row, path = {"work": "Half", "unit": "s", "ours": 1}, self.folder / "results.json"
        script = f"print({json.dumps(row)!r}); exit(1)"
        self.assertFalse(Results(path).gather("part", [sys.executable, "-c", script]))
        self.assertEqual(Results(path).rows, {"part": [row]})


if __name__ == "__main__":
    unittest.main()
