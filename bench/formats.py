"""Writes dialogs in each format that Riposte reads."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

Turns = list[str]  # the customer's and the agent's, in turn


class Format(NamedTuple):
    title: str
    write: Callable[[int, Turns], str]  # one dialog, given its number
    head: str = ""
    between: str = ""
    tail: str = ""


def exchanges(turns: Turns) -> Iterator[tuple[str, str]]:
    return zip(turns[::2], turns[1::2], strict=True)


def cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def as_text(_: int, turns: Turns) -> str:
    return "".join(f"U: {asked}\nS: {said}\n" for asked, said in exchanges(turns)) + "\n"


def as_chat(_: int, turns: Turns) -> str:
    messages = [{"role": ("user", "assistant")[i % 2], "content": t} for i, t in enumerate(turns)]
    return json.dumps({"messages": messages}, ensure_ascii=False) + "\n"


def as_sharegpt(_: int, turns: Turns) -> str:
    messages = [{"from": ("human", "gpt")[i % 2], "value": t} for i, t in enumerate(turns)]
    return json.dumps({"conversations": messages}, ensure_ascii=False)


def as_track1(number: int, turns: Turns) -> str:
    answer = {"candidate_id": "1", "utterance": turns[-1]}
    record = {"dialog_id": str(number), "utterances": turns[:-1], "answer": answer}
    return json.dumps({**record, "candidates": [answer]}, ensure_ascii=False)


def as_table(number: int, turns: Turns) -> str:
    return "".join(
        f"{number},{('customer', 'agent')[i % 2]},2024-01-31 10:{i:02}:00,{cell(text)}\n"
        for i, text in enumerate(turns)
    )


def as_questions(number: int, turns: Turns) -> str:
    return "".join(f"{number},{cell(asked)},{cell(said)}\n" for asked, said in exchanges(turns))


def as_tweets(number: int, turns: Turns) -> str:
    return "".join(
        f"{number}{i:02},{('105,True', 'Acme,False')[i % 2]},Tue Oct 31 22:{i:02}:47 +0000 2017,"
        f"{cell(text)},{f'{number}{i - 1:02}' if i else ''}\n"
        for i, text in enumerate(turns)
    )


def as_babi(_: int, turns: Turns) -> str:
    numbered = enumerate(exchanges(turns), 1)
    return "".join(f"{i} {asked}\t{said}\n" for i, (asked, said) in numbered) + "\n"


def as_parlai(_: int, turns: Turns) -> str:
    lines = (f"text:{asked}\tlabels:{said}" for asked, said in exchanges(turns))
    return "\n".join(lines) + "\tepisode_done:True\n"


TWEET_COLUMNS = "tweet_id,author_id,inbound,created_at,text,in_response_to_tweet_id\n"
FORMATS = {
    "table": Format("a table of messages", as_table, "ticket_id,role,created_at,text\n"),
    "questions": Format("questions and answers", as_questions, "ticket_id,question,answer\n"),
    "tweets": Format("tweets", as_tweets, TWEET_COLUMNS),
    "chat": Format("chat JSON Lines", as_chat),
    "sharegpt": Format("ShareGPT", as_sharegpt, "[", ",\n", "]\n"),
    "track1": Format("DSTC6 track 1", as_track1, "[", ",\n", "]\n"),
    "text": Format("DSTC6 track 2", as_text),
    "babi": Format("dialog bAbI", as_babi),
    "parlai": Format("ParlAI", as_parlai),
}


def write_logs(path: Path, form: Format, dialogs: Iterable[Turns]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(form.head)
        for i, turns in enumerate(dialogs):
            file.write((form.between if i else "") + form.write(i + 1, turns))
        file.write(form.tail)
