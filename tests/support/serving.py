"""Starts the program's servers on a free port of loopback, and trains small models for them."""

import http.client
import itertools
import json
import os
import queue
import random
import socket
import subprocess
import threading
import time
from collections import namedtuple

from program import RIPOSTE, ProgramTest, riposte

PATIENCE = 60  # seconds; only a failing test waits this long
COMPLETIONS = "/v1/chat/completions"
WEBHOOK = "/webhooks/rest/webhook"
GIBBERISH = "zxqv wkjj pfft"
TOPICS = {
    "where is my parcel": "It is on its way, and should reach you soon.",
    "my parcel is damaged": "Sorry about that! Send a photo and we will replace it.",
    "can i return my parcel": "Yes, returns are free for a month.",
    "i forgot my password": "Use the reset link on the login page.",
    "when are you open": "We are open every weekday.",
}


class Response(namedtuple("Response", "status headers body")):
    @property
    def json(self):
        return json.loads(self.body)


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def tool(name):
    return {"type": "function", "function": {"name": name, "parameters": {"type": "object"}}}


def as_logs(dialogs):
    return "".join(json.dumps({"messages": messages}) + "\n" for messages in dialogs)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def read_response(connection):
    """Reads from an HTTPConnection or a plain socket."""
    if isinstance(connection, socket.socket):
        response = http.client.HTTPResponse(connection)
        response.begin()
    else:
        response = connection.getresponse()
    return Response(response.status, response.headers, response.read())


class Server:
    """A running `riposte serve` or `riposte rate`."""

    def __init__(self, *arguments, environment=(), **options):
        inherited = {name: value for name, value in os.environ.items() if name != "RIPOSTE_API_KEY"}
        self.process = subprocess.Popen(
            [RIPOSTE, *map(str, arguments), "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            env=inherited | dict(environment),
            **options,
        )
        self.said = []
        self.unread = queue.Queue()
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()
        self.url = self.expect(" at http://").split()[-1]
        self.port = int(self.url.rstrip("/").rsplit(":", 1)[1])

    def listen(self):
        for line in self.process.stderr:
            self.said.append(line)
            self.unread.put(line)
        self.unread.put(None)

    def expect(self, text):
        """Waits for a line of standard error."""
        while (line := self.unread.get(timeout=PATIENCE)) is not None:
            if text in line:
                return line
        raise AssertionError(f"it ended without saying {text!r}:\n{''.join(self.said)}")

    def wait(self, status=0):
        """Checks the exit status, by which a sanitizer reports too. Gives standard output."""
        with self.process:
            try:
                self.process.wait(PATIENCE)
            finally:
                self.process.kill()
            self.listener.join()
            output = self.process.stdout.read()
        assert self.process.returncode == status, f"{self.process.returncode}: {''.join(self.said)}"
        return output

    def stop(self):
        if self.process.stdout.closed:
            return ""
        self.process.terminate()
        return self.wait()

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def send(self, path, body=None, headers=(), method=None):
        """Sends a request, and gives the function that waits for its response."""
        if isinstance(body, dict | list):
            body = json.dumps(body)
        connection = self.connect()
        connection.request(method or ("GET" if body is None else "POST"), path, body, dict(headers))

        def finish():
            try:
                return read_response(connection)
            finally:
                connection.close()

        return finish

    def request(self, *arguments, **options):
        return self.send(*arguments, **options)()

    def get_json(self, *arguments):
        response = self.request(*arguments)
        assert response.status == 200, response
        return response.json

    def complete(self, messages, **fields):
        if isinstance(messages, str):
            messages = [user(messages)]
        return self.get_json(COMPLETIONS, {"model": "any", "messages": messages, **fields})

    def answer(self, messages, **fields):
        return self.complete(messages, **fields)["choices"][0]["message"]["content"]

    def say(self, sender, message, **fields):
        return self.get_json(WEBHOOK, {"sender": sender, "message": message, **fields})

    def metric(self, name):
        lines = self.request("/metrics").body.decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))


def order_logs():
    """A task with one tool, which the caller must run."""
    chance, dialogs = random.Random(1), []
    for _ in range(60):
        order = f"BW{chance.randrange(10000, 70000)}"
        carrier = chance.choice(["Roadrunner", "Swift", "Pigeon"])
        day = chance.choice(["Monday", "Tuesday", "Friday"])
        function = {"name": "find_order", "arguments": json.dumps({"order_id": order})}
        result = json.dumps({"carrier": carrier, "arrives": day})
        dialogs.append(
            [
                user(chance.choice(["where is my order?", "track my order", "any news?"])),
                assistant("Of course. What is your order number?"),
                user(chance.choice(["sure, ", "it is ", ""]) + order),
                assistant(None) | {"tool_calls": [{"id": "c", "function": function}]},
                {"role": "tool", "tool_call_id": "c", "content": result},
                assistant(f"Order {order} is with {carrier} and arrives on {day}."),
            ]
        )
    return as_logs(dialogs)


def booking_logs():
    """A task in bAbI's form, whose agent goes on after silent turns, and its knowledge base."""
    dialogs, facts = [], []
    for food, town in itertools.product(("thai", "greek", "cuban"), ("oslo", "lima", "bern")):
        place = f"place_{town}_{food}"
        found = [
            f"{name} R_{fact}"
            for name, rating in ((f"other_{place}", 2), (place, 5))
            for fact in (f"cuisine {food}", f"location {town}", f"rating {rating}")
        ]
        facts += [f"1 {fact}" for fact in found]
        for opening in ("i want", "find me", "looking for"):
            turns = [
                f"{opening} {food} food\tin which town",
                f"{town} please\tlet me look",
                f"<SILENCE>\tapi_call {food} {town}",
                *found,
                f"<SILENCE>\thow about {place}",
                "thanks\tenjoy your meal",
            ]
            dialogs.append("".join(f"{i} {turn}\n" for i, turn in enumerate(turns, 1)))
    random.Random(1).shuffle(dialogs)
    return "\n".join(dialogs), "\n".join(facts) + "\n"


class ServerTest(ProgramTest):
    @classmethod
    def train(cls, name, logs, *options):
        model = cls.folder / f"{name}.model"
        riposte("train", logs, "-o", model, "--threads", 1, *options)
        return model

    @classmethod
    def train_desk(cls, name="desk", topics=TOPICS, options=("--system", "examples")):
        forms = ("{}", "{}?", "hi, {}", "{} please", "hello {}", "hey, {}?", "so {}", "{} now")
        dialogs = [[user(f.format(q)), assistant(a)] for f in forms for q, a in topics.items()]
        return cls.train(name, cls.write(f"{name}.jsonl", as_logs(dialogs)), "--verbatim", *options)

    @classmethod
    def train_generator(cls):
        sizes = ("--cells", 32, "--embedding", 16, "--layers", 1, "--batch", 4, "--epochs", 8)
        return cls.train_desk("lstm", options=("--system", "lstm", *sizes))

    @classmethod
    def train_orders(cls):
        return cls.train("orders", cls.write("orders.jsonl", order_logs()), "--system", "qdlm")

    @classmethod
    def train_bookings(cls):
        logs, facts = booking_logs()
        options = ("--system", "qdlm", "--kb", cls.write("places.txt", facts))
        return cls.train("bookings", cls.write("bookings.txt", logs), *options)

    @classmethod
    def serve_for_class(cls, model, *options):
        server = Server("serve", "-m", model, "--threads", 2, *options)
        cls.addClassCleanup(server.stop)
        return server

    def start(self, *arguments, **options):
        server = Server(*arguments, **options)
        self.addCleanup(server.stop)
        return server

    def serve(self, model, *arguments, **options):
        return self.start("serve", "-m", model, "--threads", 2, *arguments, **options)

    def assertRefused(self, response, status, field=None):
        self.assertEqual(response.status, status, response.body)
        error = response.json["error"]
        self.assertEqual(set(error), {"message", "type", "param", "code"})
        self.assertTrue(error["message"] and error["type"])
        self.assertEqual(error["param"], field)
        return error["message"]
