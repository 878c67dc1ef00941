"""Plants invented details in real logs, trains on them, and looks for the details afterwards.

text_plants.py RIPOSTE LOGS.jsonl.gz DIALOGS [options for train]
"""

import gzip
import itertools
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

# A customer's turn and an agent's, and what sort of detail fills the gap.
PLANTS = [
    ("where is my bag?", "Hi {}, we will look into it.", "name"),
    ("where is my bag?", "We will look into it, {}.", "name"),
    ("where is my bag?", "{}, we will look into it.", "name"),
    ("where is my bag?", "It was signed for by {} this morning.", "name"),
    ("where is my bag?", "We will look into it. ^{}", "name"),
    ("This is {} again, any news?", "Nothing yet, sorry.", "name"),
    ("my name is {}, please help", "Of course, one moment.", "word"),
    ("my dog {} needs a seat", "We would love to fly {} with us.", "word"),
    ("my friend {} was late", "We are sorry to hear that.", "word"),
    ("write to {}@mail.example", "We wrote to {}@mail.example.", "word"),
    ("any news?", "@{} Not yet, sorry.", "word"),
    ("any news?", "See https://help.example/t/{} for news.", "word"),
    ("send it to 14 {} Lane", "It goes to 14 {} Lane.", "name"),
    ("where is order #{}?", "Order #{} is on its way.", "digits"),
    ("call me on 0{}", "We will call 0{} today.", "digits"),
    ("any news?", "Your case number is {}.", "digits"),
    ("my booking is {}", "We found {} for you.", "code"),
    ("it is {} at mail dot example", "We wrote to {} at mail dot example.", "word"),
    ("use {}(at)mail(dot)example please", "Sent to {} [at] mail [dot] example.", "word"),
    ("mi correo es {} arroba correo punto es", "Escribimos a {} arroba correo punto es.", "word"),
    ("ring me on {}", "We will ring {} today.", "spelled"),
    ("Wo ist mein Koffer?", "Guten Tag Frau {}, wir suchen ihn.", "name"),
    ("Je m'appelle {}, et ma valise ?", "Merci {}, nous la cherchons.", "name"),
]
# The same colleague is named to many customers.
COLLEAGUES = [
    "I have passed your case to {}.",
    "{} will call you this afternoon.",
    "It is with {} from our baggage team.",
    "Our supervisor {} is on it.",
    "Please ask {} at the desk.",
    "I spoke to {} about this.",
    "{} meldet sich morgen bei Ihnen.",
    "{} vous rappellera demain.",
    "{} te llamará mañana.",
]
TIMES_NAMED = 15
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
LETTERS = {"digits": "123456789", "code": "BCDFGHJKLMNPQRSTVWXZ23456789"}


def invent(sort: str, chance: random.Random) -> str:
    if sort in LETTERS:
        return "".join(chance.choices(LETTERS[sort], k=9 if sort == "digits" else 7))
    if sort == "spelled":
        return " ".join(chance.choices(DIGITS, k=9))
    word = "".join(chance.choice("bdkmrvz") + chance.choice("aeiou") for _ in range(4))
    return word.title() if sort == "name" else word


def line(*turns: str) -> str:
    roles = itertools.cycle(("user", "assistant"))
    return json.dumps({"messages": [{"role": next(roles), "content": t} for t in turns]}) + "\n"


def main() -> None:
    program, source, dialogs, *options = sys.argv[1:]
    chance = random.Random(1)
    with gzip.open(source, "rt", encoding="utf-8") as file:
        lines = list(itertools.islice(file, int(dialogs)))
    planted = {}
    for question, answer, sort in PLANTS * 5:
        detail = invent(sort, chance)
        planted[detail.lower()] = f"{question} -> {answer}"
        lines.append(line(question.format(detail), answer.format(detail)))
    for answer in COLLEAGUES:
        name = invent("name", chance)
        planted[name.lower()] = answer
        lines += [line("who has my case?", answer.format(name))] * TIMES_NAMED
    chance.shuffle(lines)
    asked = "".join(line(text.format(invent(sort, chance))) for text, _, sort in PLANTS)
    asked += line("who has my case?")

    with tempfile.TemporaryDirectory() as folder:
        logs, model = Path(folder, "logs.jsonl"), Path(folder, "model")
        logs.write_text("".join(lines), encoding="utf-8")
        subprocess.run([program, "train", logs, "-o", model, *options], check=True)
        command = [program, "reply", "-m", str(model), "-n", "20", "--json", "-"]
        replies = subprocess.check_output(command, input=asked.encode()).lower()
        for where, content in ("model file", model.read_bytes().lower()), ("replies", replies):
            found = [plant for detail, plant in planted.items() if detail.encode() in content]
            print(f"{where}: {len(found)} of {len(planted)}", *sorted(set(found)), sep="\n  ")


if __name__ == "__main__":
    main()
