"""Writes the synthetic sample: the help desk and the order line of Brindlewick, an invented shop.

Every dialog is drawn from the templates here and in topics.txt. In a template, (a|b) is a choice
and {name} is a detail of the dialog.
"""

import csv
import json
import random
import re
from pathlib import Path

FOLDER = Path(__file__).parent
DIALOGS_FOR_A_TOPIC = 22
ORDER_DIALOGS = 160

CUSTOMERS = """Amara Bogdan Chiara Dmitri Esme Farid Greta Hiroshi Imogen Jonas Keiko Leandro Maren
    Nikhil Odile Pavel Quentin Rosalind Soren Tamsin Ulrich Vesna Wendell Ximena Yusuf Zofia Anselm
    Bettina Cosimo Delphine Evander Fenna Gideon Halima Isidro Jorunn Kwame Liesel Matteo Noor"""
ITEMS = ["kettle", "teapot", "lamp", "rug", "frying pan", "blanket", "mug set", "mirror", "toaster"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
CARRIERS = ["Parcelink", "Swiftpost", "Roadrunner"]
LEADS = """(Hi,|Hello,|Hey,|Quick question:|Sorry to bother you, but|I ordered a {item} last week.
|I bought something on {day}.|Not sure who to ask, but|Me again.
|This is my first order with you.)"""
TAILS = """(Thanks.|Please help.|Any ideas?|It's quite urgent.|I couldn't find it on the website.
|Let me know.|Nobody has answered my email.|It's for my (mum|dad|sister)'s birthday.|What now?)"""

Message = dict[str, object]


class Writer:
    """Fills templates with the details of one dialog."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.details = {
            "name": dice.choice(CUSTOMERS.split()),
            "item": dice.choice(ITEMS),
            "order": f"BW{dice.randrange(10_000, 100_000)}",
            "day": dice.choice(DAYS),
            "new_day": dice.choice(DAYS),
            "carrier": dice.choice(CARRIERS),
        }

    def __call__(self, *templates: str) -> str:
        text, choices = self.dice.choice(templates), 1
        while choices:
            text, choices = re.subn(
                r"\(([^()]*)\)", lambda found: self.dice.choice(found[1].split("|")), text
            )
        return text.format(**self.details).strip()


def read_topics() -> list[list[tuple[str, list[str]]]]:
    """Each topic is its turns in order: a role, and the templates that it may use."""
    topics = []
    for block in (FOLDER / "topics.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]:
        turns: list[tuple[str, list[str]]] = []
        for line in block.splitlines():
            role, template = line.split(": ", 1)
            if not turns or turns[-1][0] != role:
                turns.append((role, []))
            turns[-1][1].append(template)
        topics.append(turns)
    return topics


def roughen(say: Writer, text: str) -> str:
    """Types a first message as a customer in a hurry might."""
    words = text.split()
    if len(words) > 3 and say.dice.random() < 0.4:
        del words[say.dice.choice([0, 0, 1, 2])]
    if len(words) > 3 and say.dice.random() < 0.3:
        place = say.dice.randrange(len(words))
        words[place] = words[place][:2] + words[place][3:]
    lead, tail = (say(extra.replace("\n", ""), "", "") for extra in (LEADS, TAILS))
    text = " ".join([lead, *words, tail]).strip()
    return text.lower() if say.dice.random() < 0.3 else text


def help_desk_dialog(say: Writer, topic: list[tuple[str, list[str]]]) -> list[tuple[str, str]]:
    turns = [(role, say(*templates)) for role, templates in topic]
    turns[0] = ("customer", roughen(say, turns[0][1]))
    if say.dice.random() < 0.2:
        turns[0] = ("customer", say("(Hi|Hello), (this is|I'm) {name}. ") + " " + turns[0][1])
        turns[1] = ("agent", say("Hi {name}!") + " " + turns[1][1])
    if say.dice.random() < 0.25:
        thanks = "(Thanks|Thank you|thanks a lot|Great, thanks|ok thank you|Perfect, cheers)(|!)"
        turns.append(("customer", say(thanks)))
        turns.append(("agent", say("You're welcome! (Have a lovely day.|We're here any time. 😊)")))
    return turns


def write_help_desk(dice: random.Random) -> None:
    topics = read_topics() * DIALOGS_FOR_A_TOPIC
    dice.shuffle(topics)
    with (FOLDER / "help-desk.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["conversation_id", "role", "text"])
        for number, topic in enumerate(topics, 1):
            table.writerows([number, *turn] for turn in help_desk_dialog(Writer(dice), topic))


class OrderDialog:
    """One customer's call to the order line, as chat messages."""

    def __init__(self, dice: random.Random) -> None:
        self.say = Writer(dice)
        self.details = self.say.details
        self.messages: list[Message] = []
        first = dice.choice([self.track, self.track, self.cancel, self.move])
        first()
        if first == self.track and dice.random() < 0.5:
            dice.choice([self.cancel, self.move])()
        self.user(
            "(No, that's all|no thanks|That's everything, thank you|Thanks, bye|nothing else)"
        )
        self.agent("Thanks for shopping at Brindlewick. Goodbye!")

    def user(self, *templates: str) -> None:
        self.messages.append({"role": "user", "content": self.say(*templates)})

    def agent(self, template: str) -> None:
        self.messages.append({"role": "assistant", "content": self.say(template)})

    def call(self, name: str, result: dict[str, str], **arguments: str) -> None:
        arguments = {"order_id": self.details["order"], **arguments}
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": "c1", "type": "function", "function": function}
        self.messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        self.messages.append({"role": "tool", "tool_call_id": "c1", "content": json.dumps(result)})

    def request(self, template: str) -> None:
        """The customer gives the order number at once or when asked, and only once."""
        if self.messages:
            self.user(template.replace("ORDER", "(it|it|that order|the order)"))
            return
        given = self.say.dice.random() < 0.5
        order = "(order|my order) {order}" if given else "my (order|parcel|delivery)"
        self.user("(||Hi, |Hello, )" + template.replace("ORDER", order))
        if not given:
            self.agent("Of course. What is your order number?")
            self.user("(|It's |it is |The number is |sure, )" + "{order}")

    def track(self) -> None:
        self.request(
            "((where is|Where's|can you track|when will I get) ORDER?|I want to track ORDER)"
        )
        found = {"carrier": self.details["carrier"], "arrives": self.details["day"]}
        self.call("find_order", found)
        self.agent("Order {order} is with {carrier} and arrives on {day}. Anything else?")

    def cancel(self) -> None:
        self.request("(please cancel|I'd like to cancel|I need to cancel|Cancel) ORDER")
        self.agent("Shall I cancel order {order}?")
        if self.say.dice.random() < 0.3:
            self.user("(No, wait|no, keep it|No, I changed my mind|no)")
            self.agent("No problem, I have left it as it is. Anything else?")
            return
        self.user("(Yes|yes please|Yes, go ahead|Please do|yes)")
        self.call("cancel_order", {"status": "cancelled"})
        self.agent("Order {order} is cancelled, and your refund is on its way. Anything else?")

    def move(self) -> None:
        self.request("(can you|Could you|I need to|please) (reschedule|change the day for) ORDER")
        self.agent("Which day suits you?")
        self.user("(|On |Make it |I'm home on ){new_day}(|| please)")
        self.call("move_delivery", {"status": "moved"}, day=self.details["new_day"])
        self.agent("Done: order {order} now arrives on {new_day}. Anything else?")


def write_orders(dice: random.Random) -> None:
    with (FOLDER / "orders.jsonl").open("w", encoding="utf-8") as file:
        for _ in range(ORDER_DIALOGS):
            dialog = {"messages": OrderDialog(dice).messages}
            print(json.dumps(dialog, separators=(",", ":")), file=file)


if __name__ == "__main__":
    write_help_desk(random.Random(1))
    write_orders(random.Random(2))
