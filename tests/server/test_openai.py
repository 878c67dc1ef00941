"""OpenAI's protocol on the wire. extra/test_client.py has the official client."""

import json
import random
import unittest
from concurrent.futures import ThreadPoolExecutor

from program import riposte
from serving import (
    COMPLETIONS,
    GIBBERISH,
    TOPICS,
    ServerTest,
    as_logs,
    assistant,
    read_response,
    tool,
    user,
)

ASKED = "where is my parcel"


def stream(server, messages, **fields):
    response = server.request(COMPLETIONS, {"messages": messages, "stream": True, **fields})
    assert response.headers["Content-Type"] == "text/event-stream", response
    *events, done, rest = response.body.split(b"\n\n")
    assert (done, rest) == (b"data: [DONE]", b"")
    assert all(event.startswith(b"data: ") and b"\n" not in event for event in events)
    return [json.loads(event[6:].decode("utf-8")) for event in events]


def pieces(chunks, index=0):
    choices = [c for chunk in chunks for c in chunk["choices"] if c["index"] == index]
    return [choice["delta"]["content"] for choice in choices[1:-1]]


class Completions(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.model = cls.train_desk()
        cls.server = cls.serve_for_class(cls.model, "--handoff-message", "谢谢😀 one moment")

    def test_a_completion_has_every_field(self):
        completion = self.server.complete(ASKED)
        self.assertEqual((completion["object"], completion["model"]), ("chat.completion", "desk"))
        self.assertIsInstance(completion["created"], int)
        self.assertNotEqual(completion["id"], self.server.complete(ASKED)["id"])
        self.assertIs(completion["handoff"], False)
        (choice,) = completion["choices"]
        self.assertEqual(choice["message"], assistant(TOPICS[ASKED]))
        self.assertEqual((choice["index"], choice["finish_reason"]), (0, "stop"))
        self.assertTrue(0 < choice["confidence"] <= 1 and choice["source"])
        usage = {"prompt_tokens": 4, "completion_tokens": 10, "total_tokens": 14}
        self.assertEqual(completion["usage"], usage)

    def test_parts_nulls_and_unknown_fields_change_nothing(self):
        parts = [{"type": "text", "text": "where is"}, {"type": "text", "text": "my parcel"}]
        messages = [
            {"role": "system", "content": "i forgot my password"},
            {"role": "developer", "content": "be brief"},
            user(parts),
        ]
        unset = dict.fromkeys(["n", "stream", "stop", "tools", "tool_choice", "max_tokens", "seed"])
        answer = self.server.answer(messages, top_p=0.5, conversations=[1], **unset)
        self.assertEqual(answer, TOPICS[ASKED])
        marked = b"\xef\xbb\xbf" + json.dumps({"messages": [user(ASKED)], "n": 1.0}).encode()
        self.assertEqual(self.server.request(COMPLETIONS, marked).status, 200)

    def test_choices_are_distinct_and_never_padded(self):
        choices = self.server.complete(ASKED, n=100)["choices"]
        texts = [choice["message"]["content"] for choice in choices]
        self.assertEqual([choice["index"] for choice in choices], list(range(len(set(texts)))))
        self.assertTrue(3 <= len(texts) <= len(TOPICS))

    def test_streamed_choices_join_to_the_plain_ones(self):
        whole = self.server.complete(ASKED, n=3)
        chunks = stream(self.server, [user(ASKED)], n=3, stream_options={"include_usage": True})
        shared = {(c["id"], c["created"], c["model"], c["object"]) for c in chunks}
        self.assertEqual([item[3] for item in shared], ["chat.completion.chunk"])
        self.assertEqual((chunks[-1]["choices"], chunks[-1]["usage"]), ([], whole["usage"]))
        self.assertEqual(len(whole["choices"]), 3)
        for index, choice in enumerate(whole["choices"]):
            own = [c for chunk in chunks for c in chunk["choices"] if c["index"] == index]
            self.assertEqual(own[0]["delta"], assistant(""))
            self.assertEqual(own[0]["confidence"], choice["confidence"])
            self.assertEqual([c["finish_reason"] for c in own], [None] * (len(own) - 1) + ["stop"])
            self.assertEqual(own[-1]["delta"], {})
            self.assertTrue(all(pieces(chunks, index)))
            self.assertEqual("".join(pieces(chunks, index)), choice["message"]["content"])
        self.assertFalse(any("usage" in chunk for chunk in stream(self.server, [user(ASKED)])))

    def test_a_cut_never_splits_a_character(self):
        tokens = ["谢", "谢", "😀", " one", " moment"]
        for most in range(1, len(tokens) + 1):
            chunks = stream(self.server, [user(GIBBERISH)], max_tokens=most, min_confidence=1)
            self.assertEqual(pieces(chunks), tokens[:most])
            reason = "stop" if most == len(tokens) else "length"
            self.assertEqual(chunks[-1]["choices"][0]["finish_reason"], reason)

    def test_stop_and_limits_cut_the_text(self):
        self.assertEqual(self.server.answer(ASKED, stop=","), "It is on its way")
        self.assertEqual(self.server.answer(ASKED, stop=["soon", "", " its"]), "It is on")
        self.assertEqual(self.server.answer(ASKED, max_completion_tokens=2, max_tokens=9), "It is")

    def test_a_hand_off_gives_the_message_and_keeps_the_guesses_apart(self):
        before = self.server.metric("riposte_handoffs_total")
        completion = self.server.complete("my parcel zxqv password", n=3, min_confidence=1)
        self.assertIs(completion["handoff"], True)
        texts = [choice["message"]["content"] for choice in completion["choices"]]
        self.assertEqual(texts, ["谢谢😀 one moment"])
        self.assertIn(completion["guesses"][0]["text"], TOPICS.values())
        self.assertEqual(self.server.metric("riposte_handoffs_total"), before + 1)

    def test_bad_fields_are_named(self):
        image = [{"type": "image_url", "image_url": {"url": "data:,"}}]
        for field, fault in [
            ("stream", {"stream": "true"}),
            ("n", {"n": -1}),
            ("n", {"n": 1.5}),
            ("n", {"n": 10**6}),
            ("messages", {"messages": {}}),
            ("messages", {"messages": []}),
            ("messages", {"messages": None}),
            ("messages", {"messages": [{"role": "assistant", "tool_calls": [{}]}]}),
            ("messages[0].role", {"messages": ["hi"]}),
            ("messages[1].role", {"messages": [user("a"), {"role": "king", "content": "b"}]}),
            ("messages[0].content", {"messages": [user(image)]}),
            ("messages[0].content", {"messages": [user(7)]}),
            ("messages[0].tool_calls", {"messages": [assistant("") | {"tool_calls": "f"}]}),
            ("model", {"model": 3}),
            ("max_tokens", {"max_tokens": 0}),
            ("temperature", {"temperature": 3}),
            ("seed", {"seed": "1"}),
            ("stop", {"stop": [1]}),
            ("tools", {"tools": [{"type": "function"}]}),
            ("tool_choice", {"tool_choice": "required"}),
            ("tool_choice", {"tools": [tool("a")], "tool_choice": tool("b")}),
            ("stream_options.include_usage", {"stream_options": {"include_usage": 1}}),
            ("variables", {"variables": {"name": 1}}),
        ]:
            with self.subTest(fault):
                response = self.server.request(COMPLETIONS, {"messages": [user("hi")]} | fault)
                self.assertIn(field, self.assertRefused(response, 400, field))

    def test_bodies_that_are_not_objects_are_refused(self):
        for body in [b"", b"[]", b"{", b'{"a":"\xff"}', b'{"a":"\\u0000"}', b"[" * 100000]:
            self.assertRefused(self.server.request(COMPLETIONS, body), 400)

    def test_models_are_listed(self):
        listed = self.server.get_json("/v1/models")
        self.assertEqual(
            listed, {"object": "list", "data": [self.server.get_json("/v1/models/desk")]}
        )
        self.assertEqual(set(listed["data"][0]), {"id", "object", "created", "owned_by"})
        self.assertRefused(self.server.request("/v1/models/other"), 404, "model")

    def test_a_connection_is_kept_through_errors(self):
        connection = self.server.connect()
        self.addCleanup(connection.close)
        connection.connect()
        first = connection.sock
        good = json.dumps({"messages": [user(ASKED)]})
        for path, body, status in [("/nowhere", good, 404), (COMPLETIONS, "{", 400)] * 2 + [
            (COMPLETIONS, iter([good[:9].encode(), good[9:].encode()]), 200)
        ]:
            connection.request("POST", path, body)
            self.assertEqual(read_response(connection).status, status)
        self.assertIs(connection.sock, first)

    def test_clients_may_leave(self):
        body = json.dumps({"messages": [user(ASKED)], "stream": True})
        headers = f"Host: localhost\r\nContent-Length: {len(body)}"
        whole = f"POST {COMPLETIONS} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()
        for length in [0, 10, 50, len(whole) - 5] + [len(whole)] * 10:
            with self.server.socket() as leaving:
                leaving.sendall(whole[:length])
        self.assertEqual(self.server.answer(ASKED), TOPICS[ASKED])


class SameAsTheCommandLine(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.desk, cls.generator = cls.train_desk(), cls.train_generator()
        chance = random.Random(1)
        words = " ".join(TOPICS).split()
        texts = [" ".join(chance.sample(words, 4)) for _ in range(12)] + [GIBBERISH, *TOPICS]
        cls.dialogs = [[user(text)] for text in texts]
        cls.dialogs += [[user(q), assistant(a), user(f"<p>{ASKED}</p>")] for q, a in TOPICS.items()]
        cls.dialogs += [[user(ASKED), assistant("This turn is withheld.")]]

    def printed(self, *options):
        lines = riposte("reply", "--json", *options, "-", stdin=as_logs(self.dialogs)).stdout
        return [json.loads(line) | {"id": None} for line in lines.splitlines()]

    def compare(self, model, *more):
        """Requests with different options arrive together, and so share batches."""
        server = self.serve(model, *more)
        ways = [({"n": 1}, ()), ({"n": 3}, ("-n", 3))]
        ways += [({"temperature": 1, "seed": s}, ("--temperature", 1, "--seed", s)) for s in (4, 5)]
        printed = [self.printed("-m", model, *more, *options) for _, options in ways]
        cases = [
            ({"messages": dialog} | fields, answers[i])
            for i, dialog in enumerate(self.dialogs)
            for (fields, _), answers in zip(ways, printed, strict=True)
        ]

        def check(case):
            request, expected = case
            self.assertEqual(server.get_json("/v1/replies", request), expected)
            completion = server.get_json(COMPLETIONS, request)
            self.assertEqual(completion["handoff"], expected["handoff"])
            if not expected["handoff"]:
                got = [(c["message"]["content"], c["confidence"]) for c in completion["choices"]]
                self.assertEqual(got, [(r["text"], r["confidence"]) for r in expected["replies"]])

        with ThreadPoolExecutor(12) as pool:
            list(pool.map(check, cases))

    def test_examples(self):
        self.compare(self.desk)

    def test_a_generator(self):
        self.compare(self.generator, "--max-words", 12)

    def test_a_combination(self):
        self.compare(self.desk, "-m", self.generator, "--max-words", 6)

    def test_variables_belong_to_their_request(self):
        names = ["Priya", "Tomas", "Wanda", "Omar", "Keiko", "Lars", "Nadia", "Felix"] * 2
        dialogs = [
            [user(ASKED) | {"name": name}, assistant(f"Hi {name}, it is on its way.")]
            for name in names
        ]
        model = self.train(
            "named", self.write("named.jsonl", as_logs(dialogs)), "--system", "examples"
        )
        server = self.serve(model, "--var", "name=friend")
        given = [{"name": "Ada"}, None, {"name": "Bo"}, {"name": None}] * 5
        sent = [
            server.send("/v1/replies", {"messages": [user(ASKED)], "variables": v}) for v in given
        ]
        greetings = [finish().json["replies"][0]["text"].split(",")[0] for finish in sent]
        self.assertEqual(greetings, ["Hi Ada", "Hi friend", "Hi Bo", "Hi friend"] * 5)

    def test_sampling_varies_without_a_seed(self):
        server = self.serve(self.generator)
        asked = {"messages": [user(ASKED)], "temperature": 2}
        drawn = {str(server.get_json("/v1/replies", asked)["replies"]) for _ in range(10)}
        self.assertGreater(len(drawn), 1)


if __name__ == "__main__":
    unittest.main()
