"""What the program writes, it reads back, whatever the text."""

import json
import random
import unittest

from program import ProgramTest, riposte

PIECES = [
    " ",
    " ",
    "\n",
    "\t",
    "word",
    "Late",
    "é",
    "谢谢",
    "😀",
    "\u2028",
    '"',
    "\\",
    ",",
    "{",
    "[",
]
PIECES += ["<b>", "&amp;", "|||", "S_HYP:", "U:", "=1", "0", "\x1b"]


def random_text(chance):
    return "".join(["a", *chance.choices(PIECES, k=chance.randrange(9)), "z"])


def random_dialog(chance):
    messages = []
    for number in range(chance.randint(1, 3)):
        messages.append({"role": "user", "content": random_text(chance)})
        if chance.random() < 0.3:
            arguments = json.dumps({random_text(chance): random_text(chance)})
            call = {"id": f"c{number}", "function": {"name": "find", "arguments": arguments}}
            messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": arguments})
        messages.append({"role": "assistant", "content": random_text(chance)})
    return messages


def content(messages):
    def calls(message):
        return [json.loads(call["function"]["arguments"]) for call in message.get("tool_calls", [])]

    return [(message["role"], message["content"] or "", calls(message)) for message in messages]


def records(output):
    return [json.loads(line) for line in output.split("\n")[:-1]]


class RoundTrips(ProgramTest):
    def test_exported_logs(self):
        chance = random.Random(1)
        dialogs = [random_dialog(chance) for _ in range(300)]
        logs = "".join(json.dumps({"messages": messages}) + "\n" for messages in dialogs)
        once = riposte("inspect", "--export", "--verbatim", "-", stdin=logs).stdout
        exported = [content(record["messages"]) for record in records(once)]
        self.assertEqual(exported, [content(messages) for messages in dialogs])
        self.assertEqual(riposte("inspect", "--export", "--verbatim", "-", stdin=once).stdout, once)

    def test_files_of_replies(self):
        chance = random.Random(2)
        texts = [random_text(chance) for _ in range(300)]
        given = self.write("given", "".join(json.dumps([text]) + "\n" for text in texts))

        def chosen(path):
            answers = records(riposte("combine", path, path, "--json").stdout)
            return [answer["replies"][0]["text"] for answer in answers]

        def words(text):
            return text.replace("\x1b", " ").split()

        self.assertEqual(chosen(given), texts)
        for form in ("json", "text", "dstc6"):
            written = self.write(form, riposte("combine", given, given, "--format", form).stdout)
            self.assertEqual(list(map(words, chosen(written))), list(map(words, texts)), form)


if __name__ == "__main__":
    unittest.main()
