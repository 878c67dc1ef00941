#!/usr/bin/env python3
"""Compares the default model with a small instruction-tuned language model, on random dev turns.

The language model is shown the logged exchanges nearest by TF-IDF as earlier turns of its chat, and
decodes greedily in f32. Both sides use one thread. Its replies take minutes, so they are kept in
--work and used again.
"""

import argparse
import gzip
import json
import random
import resource
import time
from pathlib import Path
from typing import Any

from airlines import ROOT
from process import measure
from rows import Row
from tokens import reply_tokens

PEER = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXAMPLES, MOST_TOKENS = 4, 48
INSTRUCTION = "You are an airline's support agent on Twitter. Reply briefly, as you did before."
Chat = list[dict[str, str]]


def read_turns(content: bytes) -> list[Chat]:
    """Each agent turn, at the end of the messages before it."""
    chats = (json.loads(line)["messages"] for line in content.splitlines())
    return [c[: i + 1] for c in chats for i, m in enumerate(c) if i and m["role"] == "assistant"]


def prompt_peer(logged: list[Chat], turns: list[Chat]) -> dict[str, Any]:
    # Imported late, because a child's peak memory is never reported as less than its parent's.
    import torch
    from gensim import corpora, models, similarities
    from transformers import AutoModelForCausalLM, AutoTokenizer

    def words(turn: Chat) -> list[str]:
        return reply_tokens(turn[-2]["content"]).split()

    dictionary = corpora.Dictionary(map(words, logged))
    weigh = models.TfidfModel(dictionary=dictionary)
    bags = weigh[[dictionary.doc2bow(words(turn)) for turn in logged]]
    index = similarities.SparseMatrixSimilarity(bags, len(dictionary), num_best=EXAMPLES)
    torch.set_num_threads(1)
    tokeniser = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForCausalLM.from_pretrained(PEER, dtype=torch.float32)

    replies, start = [], time.process_time()
    for turn in turns:
        nearest = index[weigh[dictionary.doc2bow(words(turn))]]
        shown = [message for i, _ in reversed(nearest) for message in logged[i][-2:]]
        chat = [{"role": "system", "content": INSTRUCTION}, *shown, *turn[:-1]]
        prompt = tokeniser.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        written = model.generate(**prompt, max_new_tokens=MOST_TOKENS, do_sample=False)
        new = written[0, prompt["input_ids"].shape[1] :]
        replies.append(tokeniser.decode(new, skip_special_tokens=True))
    seconds, used = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF)
    return {"replies": replies, "cpu_seconds": seconds, "megabytes": used.ru_maxrss / 1024}


def report_quality(program: Path, work: Path, sides: dict[str, list[str]]) -> None:
    for name, replies in sides.items():
        (work / f"{name}.txt").write_text("".join(reply_tokens(r) + "\n" for r in replies), "utf-8")
    files = [f"--hypothesis={work / name}.txt" for name in ("theirs", "ours")]
    call = ("score", *files, "--references", work / "truths.txt", "--no-meteor", "--json")
    theirs, ours = json.loads(measure(program, *call).output)["systems"]
    for key, name in {"Bleu_4": "BLEU-4", "ROUGE_L": "ROUGE-L", "CIDEr": "CIDEr"}.items():
        low, high = ours["against_first"][key]["interval"]
        check = f"Riposte's lead is {low:.3f} to {high:.3f}, at 95%"
        Row(name, "", ours[key], Path(PEER).name, theirs[key], check).report()


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, help="a folder with train.jsonl.gz and dev.jsonl")
    cli.add_argument("model", type=Path, help="the default model of those logs")
    cli.add_argument("--turns", type=int, default=200)
    cli.add_argument("--program", type=Path, default=ROOT / "build" / "riposte")
    cli.add_argument("--work", type=Path, default=ROOT / "build" / "language-model")
    args = cli.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    turns = random.Random(1).sample(read_turns((args.data / "dev.jsonl").read_bytes()), args.turns)
    asked, kept = args.work / "asked.jsonl", args.work / f"peer-{args.turns}.json"
    asked.write_text("".join(json.dumps({"messages": turn[:-1]}) + "\n" for turn in turns))
    ours = measure(args.program, "reply", "-m", args.model, "--threads=1", asked)
    if not kept.exists():
        logged = read_turns(gzip.decompress((args.data / "train.jsonl.gz").read_bytes()))
        kept.write_text(json.dumps(prompt_peer(logged, turns)))
    peer = json.loads(kept.read_text())

    sides = {"ours": ours.output.split("\n")[:-1], "theirs": peer["replies"]}
    report_quality(args.program, args.work, {**sides, "truths": [t[-1]["content"] for t in turns]})
    name, each = Path(PEER).name, 1000 / args.turns
    Row("A reply", "CPU ms", each * ours.cpu_seconds, name, each * peer["cpu_seconds"]).report()
    Row("Peak memory", "MB", ours.megabytes, name, peer["megabytes"]).report()


if __name__ == "__main__":
    main()
