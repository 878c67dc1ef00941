"""ffnn and memnet, on an invented task and on the sample's tool calls."""

import json
import random
import unittest

from program import ProgramTest, riposte
from shop import SAMPLE, answers, jsonl, texts, train

SYSTEMS = ["ffnn", "memnet"]
SEEN = {"hue": ["red", "blue", "green"], "cloth": ["wool", "silk", "linen"]}
UNSEEN = {"hue": ["teal", "pink", "grey"], "cloth": ["felt", "lace", "denim"]}


def stock(values):
    for hue in values["hue"]:
        for cloth in values["cloth"]:
            for grade in range(3):
                yield f"coat_{hue}_{cloth}_{grade}", hue, cloth


def dialog(chance, values):
    """The user corrects the hue; coats are then offered by a grade that is drawn anew."""
    wrong, hue = chance.sample(values["hue"], 2)
    cloth = chance.choice(values["cloth"])
    wish = chance.choice([f"{hue} and never {wrong}", f"not {wrong} but {hue}"])
    coats = [name for name, *made in stock(values) if made == [hue, cloth]]
    grades = dict(zip(coats, chance.sample(range(1, 9), 3), strict=True))
    best = sorted(coats, key=grades.get, reverse=True)
    lines = ["a coat please\twhich hue", f"{wish}\twhich cloth"]
    lines.append(f"in {cloth}\tapi_call {hue} {cloth}")
    lines += [f"{coat} R_grade {grade}" for coat, grade in grades.items()]
    lines += [f"<SILENCE>\ttry {best[0]}", f"another\ttry {best[1]}", "fine\tit is yours"]
    return "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1))


def logs(seed, count, values):
    chance = random.Random(seed)
    return "\n".join(dialog(chance, values) for _ in range(count))


class Baselines(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        coats = [*stock(SEEN), *stock(UNSEEN)]
        facts = "".join(f"1 {n} R_hue\t{h}\n1 {n} R_cloth\t{c}\n" for n, h, c in coats)
        cls.training = [cls.write("train.txt", logs(1, 100, SEEN)), "--threads=1"]
        cls.training += ["--kb", cls.write("kb.txt", facts)]
        cls.models = {name: cls.learn(name, f"--system={name}", "--epochs=8") for name in SYSTEMS}

    @classmethod
    def learn(cls, name, *options):
        riposte("train", *cls.training, *options, "-o", cls.folder / name)
        return cls.folder / name

    def test_replies_use_values_that_training_never_saw(self):
        new = logs(2, 20, UNSEEN)
        wanted = [line.split("\t")[1] for line in new.splitlines() if "\t" in line]
        for model in self.models.values():
            done = riposte("reply", "-m", model, "--every-turn", self.write("new.txt", new))
            self.assertEqual(done.stdout.splitlines(), wanted)

    def test_rank_finds_the_right_call_among_many(self):
        said = ["a coat please", "which hue", "not pink but teal", "which cloth", "in lace"]
        offers = ["which hue", "<silence>", "api_call pink lace", "api_call grey lace"] * 20
        offers.append("api_call teal lace")
        candidates = [{"candidate_id": str(i), "utterance": u} for i, u in enumerate(offers)]
        task = [{"dialog_id": "d", "utterances": said, "candidates": candidates}]
        for model in self.models.values():
            done = riposte("rank", "-m", model, self.write("task.json", json.dumps(task)))
            ranks = json.loads(done.stdout)[0]["lst_candidate_id"]
            self.assertEqual([r["candidate_id"] for r in ranks if r["rank"] == 1], ["80"])

    def test_a_slot_cannot_be_required(self):
        asked = self.write("asked.txt", logs(2, 1, SEEN))
        for model in self.models.values():
            done = riposte("reply", "-m", model, asked, "--require", "size=which size", status=2)
            self.assertIn("leave out --require", done.stderr)

    def test_no_value_is_invented_for_odd_dialogs(self):
        dialogs = [[""], ["! " * 20000], ["hello", "hi"] * 600 + ["hello"]]
        for model in self.models.values():
            for answer in answers(model, dialogs, "-n", 10):
                self.assertCountEqual(texts(answer), ["which hue", "which cloth", "it is yours"])

    def test_a_resumed_run_gives_the_same_bytes(self):
        self.learn("resumed", "--system=memnet", "--epochs=3")
        resumed = self.learn("resumed", "--system=memnet", "--epochs=8", "--resume")
        self.assertEqual(resumed.read_bytes(), self.models["memnet"].read_bytes())

    def test_the_papers_memory_network_has_only_words(self):
        model = self.learn("paper", "--system=memnet", "--recipe=paper", "--epochs=2")
        self.assertFalse(json.loads(riposte("inspect", "--json", model).stdout)["entity_inputs"])
        self.assertEqual(texts(answers(model, [["a coat please"]])[0]), ["which hue"])

    def test_tool_calls_take_the_users_value_and_the_model_keeps_none(self):
        orders = (SAMPLE / "orders.jsonl").read_text()
        model = train(self.folder / "orders", orders, "--system=memnet", "--epochs=8")
        called = next(
            messages[: i + 1]
            for messages in (json.loads(line)["messages"] for line in orders.splitlines())
            for i, message in enumerate(messages)
            if message.get("tool_calls")
        )
        known = json.loads(called[-1]["tool_calls"][0]["function"]["arguments"])["order_id"]
        self.assertNotIn(known.encode(), model.read_bytes())
        asked = json.dumps({"messages": called[:-1]}).replace(known, "BW70707")
        reply = json.loads(riposte("reply", "-m", model, "--json", "-", stdin=asked).stdout)
        self.assertEqual(reply["replies"][0]["tool_call"]["arguments"], {"order_id": "BW70707"})

    def test_refusals_name_the_remedy(self):
        out = ["--system=ffnn", "-o", self.folder / "none"]
        done = riposte("train", "-", *out, stdin=jsonl(["hello", "hi"]), status=1)
        self.assertIn("add more logs", done.stderr)


if __name__ == "__main__":
    unittest.main()
