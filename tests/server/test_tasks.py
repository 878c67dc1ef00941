"""Task bots: tool calls through OpenAI's protocol, and conversations through Rasa's."""

import json
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from serving import GIBBERISH, WEBHOOK, ServerTest, assistant, tool, user, wait_until

LOOK_UP = [
    user("where is my order?"),
    assistant("Of course. What is your order number?"),
    user("sure, BW70001"),
]
RESULT = {"carrier": "Roadrunner", "arrives": "Friday"}
BOOKING = [user("i want thai food"), assistant("in which town"), user("lima please")]


def texts(items):
    return [item.get("text") for item in items]


class ToolCalls(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.server = cls.serve_for_class(cls.train_orders())

    def test_a_call_and_its_result(self):
        tools = [tool("cancel_order"), tool("find_order")]
        for choice in [None, "auto", "required", tool("find_order")]:
            (made,) = self.server.complete(LOOK_UP, tools=tools, tool_choice=choice)["choices"]
            self.assertEqual(
                (made["finish_reason"], made["message"]["content"]), ("tool_calls", None)
            )
            (call,) = made["message"]["tool_calls"]
            self.assertEqual((call["type"], call["function"]["name"]), ("function", "find_order"))
            self.assertEqual(json.loads(call["function"]["arguments"]), {"order_id": "BW70001"})
        result = {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(RESULT)}
        answer = self.server.answer([*LOOK_UP, made["message"], result], tools=tools)
        self.assertRegex(answer, "BW70001.*Roadrunner.*Friday")

    def test_a_call_that_is_not_on_offer_is_handed_off(self):
        both = [tool("cancel_order"), tool("find_order")]
        for fields in [
            {},
            {"tools": [tool("cancel_order")]},
            {"tools": both, "tool_choice": "none"},
            {"tools": both, "tool_choice": tool("cancel_order")},
        ]:
            completion = self.server.complete(LOOK_UP, n=3, **fields)
            self.assertTrue(completion["handoff"], fields)
            self.assertNotIn("tool_calls", json.dumps(completion["choices"]))

    def test_a_required_call_gets_no_invented_argument(self):
        answer = self.server.answer(LOOK_UP[:1], tools=[tool("find_order")], tool_choice="required")
        self.assertIn("order number", answer)

    def test_the_state_is_explained(self):
        completion = self.server.complete(LOOK_UP, tools=[tool("find_order")], explain=True)
        self.assertIn("BW70001", completion["explanation"]["state"].values())

    def test_rasa_passes_a_call_on_and_takes_its_result(self):
        early = {"sender": "a", "metadata": {"tool_result": RESULT}}
        self.assertRefused(self.server.request(WEBHOOK, early), 400, "metadata.tool_result")
        self.server.say("a", LOOK_UP[0]["content"])
        call = {"name": "find_order", "arguments": {"order_id": "BW70001"}}
        items = self.server.say("a", LOOK_UP[2]["content"])
        self.assertEqual(items, [{"recipient_id": "a", "custom": {"tool_call": call}}])
        self.assertRegex(self.server.get_json(WEBHOOK, early)[0]["text"], "BW70001.*Friday")


class Rasa(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.model = cls.train_bookings()
        cls.server = cls.serve_for_class(cls.model)

    def remembers(self, server, sender):
        """Whether the sender's earlier wish for Thai food still counts."""
        return "how about place_lima_thai" in texts(server.say(sender, "lima please"))

    def test_the_agent_runs_on_until_it_needs_the_user(self):
        items = self.server.say(42, "  i want thai food\n")
        self.assertEqual(items, [{"recipient_id": "42", "text": "in which town"}])
        items = self.server.say("42", "lima please")
        self.assertEqual(texts(items), ["let me look", "how about place_lima_thai"])
        self.assertEqual(texts(self.server.say(42, "thanks")), ["enjoy your meal"])

    def test_openai_gives_those_turns_one_by_one(self):
        (choice,) = self.server.complete(BOOKING)["choices"]
        self.assertEqual(
            (choice["message"]["content"], choice["keeps_turn"]), ("let me look", True)
        )
        silent = [*BOOKING, choice["message"], user("")]
        self.assertEqual(self.server.answer(silent), "api_call thai lima")
        message = self.server.complete(silent, tools=[tool("api_call")])["choices"][0]["message"]
        self.assertEqual((message["content"], len(message["tool_calls"])), (None, 1))
        reply = self.server.get_json("/v1/replies", {"messages": silent})["replies"][0]
        self.assertIn("place_lima_thai", reply["tool_result"])

    def test_nothing_crosses_between_interleaved_senders(self):
        wishes = [(f, t) for f in ("thai", "greek", "cuban") for t in ("oslo", "lima", "bern")] * 3
        with ThreadPoolExecutor(8) as pool:
            senders = [f"sender {i}" for i in range(len(wishes))]
            list(pool.map(self.server.say, senders, [f"find me {f} food" for f, _ in wishes]))
            answers = pool.map(self.server.say, senders, [f"{t} please" for _, t in wishes])
            offers = [texts(items)[-1] for items in answers]
        self.assertEqual(offers, [f"how about place_{town}_{food}" for food, town in wishes])

    def test_requests_with_no_sender_share_nothing(self):
        self.server.say("default", "i want thai food")
        for nobody in (None, ""):
            self.assertEqual(texts(self.server.say(nobody, "i want thai food")), ["in which town"])
            self.assertFalse(self.remembers(self.server, nobody))
        self.assertTrue(self.remembers(self.server, "default"))

    def test_one_senders_messages_take_turns(self):
        log = self.folder / "turns.jsonl"
        server = self.serve(self.model, "--log-conversations", log)
        sent = [server.send(WEBHOOK, {"sender": "a", "message": f"note {i}"}) for i in range(20)]
        self.assertEqual({finish().status for finish in sent}, {200})
        last = json.loads(log.read_text().splitlines()[-1])["messages"]
        heard = [message["content"] for message in last if message["role"] == "user"]
        self.assertLessEqual({f"note {i}" for i in range(20)}, set(heard))

    def test_restart_clears_the_conversation(self):
        self.server.say("r", "i want thai food")
        self.assertEqual(self.server.say("r", "/restart"), [])
        self.assertFalse(self.remembers(self.server, "r"))

    def test_the_longest_idle_sender_makes_room(self):
        server = self.serve(self.model, "--max-senders", 2)
        for sender in "abc":
            server.say(sender, "i want thai food")
        self.assertEqual(server.metric("riposte_senders"), 2)
        self.assertEqual([self.remembers(server, sender) for sender in "cba"], [True, True, False])

    def test_idle_senders_expire(self):
        server = self.serve(self.model, "--sender-minutes", 0.001)
        server.say("a", "i want thai food")
        time.sleep(0.07)
        self.assertFalse(self.remembers(server, "a"))
        wait_until(lambda: server.metric("riposte_senders") == 0)

    def test_a_history_is_bounded_and_keeps_the_newest(self):
        log = self.folder / "bounded.jsonl"
        server = self.serve(self.model, "--log-conversations", log)
        for message in ["x" * 300_000] + [f"note {i}" for i in range(105)]:
            server.say("a", message)
        histories = [json.loads(line)["messages"] for line in log.read_text().splitlines()]
        after = next(messages for messages in histories if messages[-1] == user("note 0"))
        self.assertLess(len(str(after)), 1000)
        self.assertTrue(100 <= max(map(len, histories)) <= 116)
        self.assertIn(user("note 103"), histories[-1])

    def test_a_hand_off_is_marked_and_split_at_empty_lines(self):
        message = ("--handoff-message", "Sorry.\n\nOne moment.")
        server = self.serve(self.train_desk(), "--min-confidence", 1, *message)
        first, second = server.say("a", GIBBERISH)
        self.assertEqual(first, {"recipient_id": "a", "text": "Sorry."})
        self.assertEqual((second["text"], second["custom"]), ("One moment.", {"handoff": True}))

    def test_streaming_gives_an_object_a_line(self):
        self.server.say("s", "i want thai food")
        asked = {"sender": "s", "message": "lima please"}
        response = self.server.request(f"{WEBHOOK}?stream=true", asked)
        self.assertEqual(response.headers["Content-Type"], "text/event-stream")
        items = map(json.loads, response.body.splitlines())
        self.assertEqual(texts(items), ["let me look", "how about place_lima_thai"])

    def test_probes_and_bad_requests(self):
        for path in ("/webhooks/rest/", "/status", "/health"):
            self.assertEqual(self.server.get_json(path), {"status": "ok"})
        for field, body in [
            (None, b"sender=a"),
            ("message", {"sender": "a"}),
            ("sender", {"sender": ["a"], "message": "hi"}),
            ("sender", {"sender": "a" * 257, "message": "hi"}),
            ("metadata.variables", {"message": "hi", "metadata": {"variables": []}}),
        ]:
            self.assertRefused(self.server.request(WEBHOOK, body), 400, field)
        self.assertEqual(self.server.metric("riposte_queue_length"), 0)


if __name__ == "__main__":
    unittest.main()
