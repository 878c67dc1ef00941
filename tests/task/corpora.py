"""Invented task logs: a scripted ferry desk in bAbI's form, and a clinic with tool calls."""

import datetime
import json
import random
from typing import Any

PORTS = ["port ash", "elmby", "north oak", "firth", "yew bay", "larch"]
CRAFTS = ["ketch", "sloop", "yawl", "cutter"]
NEW_PORTS, NEW_CRAFTS = ["cedar point", "birchmoor"], ["junk", "dhow"]
DECKS = ["upper", "lower"]
QUESTIONS = {"port": "which port", "craft": "what kind of boat"}
DECK_QUESTION = "above or below"

Turns = list[tuple[str, str]]
Message = dict[str, Any]


def boats(ports: list[str], crafts: list[str]) -> dict[str, dict[str, str]]:
    """Three boats for each port and craft. The cheapest is offered first."""
    chance = random.Random(1)
    fleet = {}
    for port in ports:
        for craft in crafts:
            for number, fare in enumerate(chance.sample(range(5, 99), 3)):
                name = f"{port[:3]}_{craft}_{'abc'[number]}"
                facts = {"port": port, "craft": craft, "fare": str(fare), "radio": f"{name}_radio"}
                fleet[name] = facts | {"deck": DECKS[number % 2]}
    return fleet


FLEET = boats(PORTS + NEW_PORTS, CRAFTS + NEW_CRAFTS)


def knowledge_base() -> str:
    facts = ((name, *fact) for name, boat in FLEET.items() for fact in boat.items())
    return "".join(f"1 {name} {field}\t{value}\n" for name, field, value in facts)


def gather_slots(
    chance: random.Random, wanted: dict[str, str], pools: dict[str, list[str]]
) -> Turns:
    early = [slot for slot in wanted if chance.random() < 0.4]
    links = {"port": "from", "craft": "on a"}
    said = " ".join(["i need a trip", *(f"{links[slot]} {wanted[slot]}" for slot in early)])
    turns = [("hi", "ahoy")]
    for slot, value in wanted.items():
        if slot in early:
            continue
        turns.append((said, QUESTIONS[slot]))
        other = chance.choice([one for one in pools[slot] if one != value])
        if chance.random() < 0.3:
            turns.append((f"maybe {other} but let me think", "take your time"))
        ways = [f"{links[slot]} {value}", f"not {other}, {value}", f"{value} rather than {other}"]
        said = chance.choice(ways)
    return [*turns, (said, "one moment"), ("<SILENCE>", f"api_call {' '.join(wanted.values())}")]


def ferry_dialog(chance: random.Random, ports: list[str], crafts: list[str]) -> str:
    wanted = {"port": chance.choice(ports), "craft": chance.choice(crafts)}
    found = [name for name, boat in FLEET.items() if wanted.items() <= boat.items()]
    lines = [
        "\t".join(turn) for turn in gather_slots(chance, wanted, {"port": ports, "craft": crafts})
    ]
    lines += [f"{name} {field} {value}" for name in found for field, value in FLEET[name].items()]
    offers = sorted(found, key=lambda name: int(FLEET[name]["fare"]))[: chance.randint(1, 3)]
    lines += [
        f"{'another' if i else '<SILENCE>'}\thow about {name}" for i, name in enumerate(offers)
    ]
    booked, agreement = offers[-1], "that will do"
    if len(offers) > 1 and chance.random() < 0.7:
        lines.append(f"what came first\tthat was {offers[0]}")
        booked, agreement = chance.choice([(offers[0], "take that one"), (booked, "the newer one")])
    lines += [f"{agreement}\tbooked", f"how do i reach them\tcall {booked}_radio"]
    return "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1)) + "\n"


def ferry_logs(count: int, seed: int, new_values: bool = False) -> str:
    chance = random.Random(seed)
    pools = (NEW_PORTS, NEW_CRAFTS) if new_values else (PORTS, CRAFTS)
    return "".join(ferry_dialog(chance, *pools) for _ in range(count))


TODAY = datetime.date(2031, 5, 1)
TOWNS = {"Saint Ives": "Ives", "New Haven": "NH", "Dover": "Dover", "Ely": "Ely"}
SYLLABLES = ["ka", "lo", "mir", "zu", "ben", "tav", "osh", "ny", "qua", "dre"]
FILLERS = ["Okay", "Right", "Sure", "Well", "Fine", "Good", "So", "Alright", "Lovely", "Great"]


def user(text: str) -> Message:
    return {"role": "user", "content": text}


def agent(text: str) -> Message:
    return {"role": "assistant", "content": text}


def call(name: str, result: object, **arguments: object) -> list[Message]:
    function = {"name": name, "arguments": json.dumps(arguments)}
    made = {"id": name, "type": "function", "function": function}
    return [
        {"role": "assistant", "content": None, "tool_calls": [made]},
        {"role": "tool", "tool_call_id": name, "content": json.dumps(result)},
    ]


def person(chance: random.Random) -> str:
    return " ".join("".join(chance.sample(SYLLABLES, 4)).title() for _ in range(2))


def say_day(chance: random.Random, day: datetime.date) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(day.day, "th")
    ways = [f"on May {day.day}{ending}", f"on the {day.day}{ending}"]
    return chance.choice(ways + ["tomorrow"] * 2 * (day.day == 2))


def clinic_dialog(chance: random.Random) -> list[Message]:
    def loosely(text: str) -> Message:
        return agent(f"{chance.choice(FILLERS)}, {chance.choice(FILLERS).lower()}. {text}")

    def confirm() -> Message:
        return loosely(f"Shall I book {doctor} for {name} on May {day.day} at {hour} pm?")

    town, name, hour = chance.choice([*TOWNS]), person(chance), chance.randint(1, 6)
    day = TODAY + datetime.timedelta(chance.randrange(9))
    typed = chance.choice([town, TOWNS[town]])
    turns = [user(f"I need a doctor in {typed}")]
    if chance.random() < 0.5:
        turns = [user("I need a doctor"), loosely("Which town?"), user(f"In {typed} please")]
    wishes = {"visits": True} if chance.random() < 0.25 else {}
    if wishes:
        turns[0]["content"] += chance.choice([" who comes to the house", " for a home visit"])
    doctors = [person(chance) for _ in range(chance.choice([0, 2, 2, 3, 3]))]
    turns += call("find", [{"doctor": one, "town": town} for one in doctors], town=town, **wishes)
    if not doctors:
        return [*turns, loosely("Nobody is free there."), user("Thanks"), loosely("Goodbye.")]
    doctor = doctors[0]
    turns.append(loosely(f"You could see {doctor}."))
    if chance.random() < 0.4:
        doctor = doctors[1]
        turns += [user("Anyone else?"), loosely(f"You could see {doctor}.")]
    spelled = ["one", "two", "three", "four", "five", "six"][hour - 1]
    time = chance.choice([f"{hour} pm", f"{spelled} in the afternoon", f"{hour + 12}:00"])
    turns += [user(f"Book that {say_day(chance, day)} at {time}"), loosely("What is your name?")]
    turns += [
        user(chance.choice(["I am {}", "My name is {}, thanks", "{}"]).format(name)),
        confirm(),
    ]
    if chance.random() < 0.3:
        hour = hour % 6 + 1
        turns += [user(f"No, make it {hour} pm"), confirm()]
    turns.append(user(chance.choice(["Yes", "Yes please", "That is right"])))
    code = f"ZX{chance.randrange(10**5, 10**6)}"
    when = {"date": day.isoformat(), "time": f"{hour + 12}:00"}
    turns += call("book", {"code": code}, doctor=doctor, patient=name, **when)
    return [*turns, loosely(f"Your code is {code}."), user("Thanks"), loosely("Goodbye.")]


def as_lines(dialogs: list[list[Message]]) -> str:
    return "".join(json.dumps({"messages": messages}) + "\n" for messages in dialogs)


def clinic_dialogs(count: int, seed: int) -> list[list[Message]]:
    chance = random.Random(seed)
    return [clinic_dialog(chance) for _ in range(count)]
