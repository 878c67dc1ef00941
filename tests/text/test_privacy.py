"""Planted details reach no reply and no model file, whichever system is trained."""

import json
import re
import unittest

from program import ProgramTest, riposte

SYSTEMS = ("auto", "examples", "lstm", "blstm", "hred", "baseline")
NAMES = ("Priya", "Omar", "Ingrid", "Tunde", "Mei")
DETAILS = ("priya", "48213", "elm", "raman", "4111", "7946", "sarah")
LINK = "https://shop.example/Returns"


def line(*turns):
    roles = ("user", "assistant")
    messages = [{"role": roles[i % 2], "content": text} for i, text in enumerate(turns)]
    return json.dumps({"messages": messages}) + "\n"


def logs():
    for i in range(20):
        name = NAMES[i % len(NAMES)]
        order = 48213 if name == "Priya" else 50000 + 37 * i
        street = "9 Elm Rd" if name == "Priya" else f"{i + 1} Oak Street"
        yield line(f"where is order #{order}?", f"Hi {name}, #{order} goes to {street}. ^Sarah")
        yield line("how do I send it back?", f"Hi {name}, start at {LINK} today. ^Sarah")
    yield line(
        "I'm Priya Raman, p.raman@mail.example, 020 7946 0958, card 4111 1111 1111 1111",
        "Thanks, Priya. We will ring 020 7946 0958.",
    )


def without_figures(model):
    """The 17 digits of a learning curve's figures can spell a planted number by chance."""
    return re.sub(rb'"(loss|dev_perplexity)":[-+.e0-9]+', b"", model)


class PlantedDetails(ProgramTest):
    def test_no_system_keeps_them(self):
        training = self.write("logs.jsonl", "".join(logs()))
        asked = self.write(
            "asked.jsonl", line("where is order #77001?") + line("how do I send it back?")
        )
        for system in SYSTEMS:
            with self.subTest(system):
                model = self.folder / f"{system}.model"
                options = ("--system", system, "--threads", 1)
                if system not in ("auto", "examples"):
                    options += ("--epochs", 25, "--batch", 8, "--layers", 1, "--cells", 32)
                    options += ("--embedding", 16, "--learning-rate", 0.02, "--dropout", 0)
                    options += ("--dev", training)
                riposte("train", training, "-o", model, *options)
                printed = riposte("reply", "-m", model, "-n", 5, "--json", asked).stdout
                order, returns = (json.loads(answer)["replies"] for answer in printed.splitlines())
                self.assertEqual(order[0]["text"], "Hi, #77001 goes to your address.")
                self.assertEqual(returns[0]["text"], f"Hi, start at {LINK} today.")
                texts = " ".join(reply["text"] for reply in order + returns).lower()
                self.assertNotIn("⟦", texts)
                stored = without_figures(model.read_bytes()).lower()
                for detail in DETAILS:
                    self.assertNotIn(detail, texts)
                    # Shorter ones turn up in the bytes of weights by chance.
                    if len(detail) > 4:
                        self.assertNotIn(detail.encode(), stored)


if __name__ == "__main__":
    unittest.main()
