"""Reading logs through the program: files, folders, `inspect`, and what `train` says."""

import gzip
import json
import unittest

from program import ROOT, ProgramTest, riposte

SEEDS = ROOT / "tests" / "fuzz" / "inputs" / "logs"
EXPORT = SEEDS / "messages.csv"


def texts(*arguments, **options):
    lines = riposte("inspect", "--export", *arguments, **options).stdout.splitlines()
    return [[message["content"] for message in json.loads(line)["messages"]] for line in lines]


class Inspect(ProgramTest):
    def test_counts_choices_and_dropped_rows(self):
        found = json.loads(riposte("inspect", EXPORT, "--json").stdout)
        self.assertEqual((found["dialogs"], found["user_turns"], found["examples"]), (3, 4, 4))
        file = found["files"][0]
        self.assertEqual(file["choices"]["text column"], "body")
        self.assertEqual(file["dropped"], [{"reason": "private note", "count": 3, "first_line": 7}])
        shown = riposte("inspect", EXPORT).stdout
        self.assertIn("dropped 3: private note (first at line 7)", shown)
        self.assertIn("customer: I can't log in", shown)
        self.assertNotIn("refund him", shown)

    def test_a_preview_cannot_drive_the_terminal(self):
        shown = riposte("inspect", "-", stdin="U: \x1b[2J" + "谢" * 500).stdout
        self.assertNotIn("\x1b", shown)
        self.assertIn("谢…", shown)

    def test_an_export_reads_back_the_same(self):
        for name in ("messages.csv", "tweets.csv", "chat.jsonl", "mail.csv", "sharegpt.json"):
            once = riposte("inspect", "--export", SEEDS / name).stdout
            self.assertEqual(riposte("inspect", "--export", "-", stdin=once).stdout, once)

    def test_a_folder_is_its_files_in_order(self):
        (self.folder / "logs" / "more").mkdir(parents=True)
        self.write("logs/10.txt.gz", gzip.compress(b"U: b\n"))
        self.write("logs/9.csv", "question,answer\na,yes\n")
        self.write("logs/more/c.txt", "U: c\n")
        self.write("logs/.DS_Store", b"\0")
        self.write("logs/README.md", "About these logs\n")
        self.assertEqual(texts(self.folder / "logs"), [["a", "yes"], ["b"], ["c"]])

    def test_unreadable_files_are_named(self):
        (self.folder / "none").mkdir()
        cut = self.write("cut.gz", gzip.compress(b"U: a\n" * 100)[:-9])
        for path in (self.folder / "missing.csv", self.folder / "none", cut):
            message = riposte("inspect", path, status=1).stderr
            self.assertIn(str(path), message)
            self.assertEqual(message.count("\n"), 1)

    def test_another_encoding_needs_its_option(self):
        for encoding in ("windows-1252", "utf-16"):
            path = self.write("old.csv", "question,answer\ncan’t log in,yes\n".encode(encoding))
            self.assertRegex(riposte("inspect", path, status=1).stderr, r"old.csv:\d: .*--encoding")
            self.assertEqual(texts(path, "--encoding", encoding), [["can’t log in", "yes"]])

    def test_a_ticket_list_is_not_learned_from(self):
        rows = "".join(f"{i},Late order,Where is order {i}?,Ann Lee,open\n" for i in range(50))
        path = self.write("tickets.csv", "Ticket ID,Subject,Description,Agent,Status\n" + rows)
        model = self.folder / "model"
        self.assertIn("no agent replies", riposte("train", path, "-o", model, status=1).stderr)
        self.assertFalse(model.exists())


if __name__ == "__main__":
    unittest.main()
