"""The official OpenAI client, unchanged."""

import json
import unittest

import openai
from serving import GIBBERISH, TOPICS, ServerTest, assistant, tool, user

ASKED = "where is my parcel"


class Client(ServerTest):
    @classmethod
    def client_of(cls, server, key="s3cret"):
        direct = openai.DefaultHttpxClient(trust_env=False)  # no proxy for loopback
        client = openai.OpenAI(base_url=f"{server.url}v1", api_key=key, http_client=direct)
        cls.addClassCleanup(client.close)
        return client

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.server = cls.serve_for_class(cls.train_desk(), "--api-key", "s3cret")
        cls.desk = cls.client_of(cls.server)
        cls.bot = cls.client_of(cls.serve_for_class(cls.train_orders()))

    def create(self, content=ASKED, **fields):
        return self.desk.chat.completions.create(model="any", messages=[user(content)], **fields)

    def test_plain(self):
        completion = self.create([{"type": "text", "text": ASKED}])
        type(completion).model_validate(completion.to_dict(), strict=True)
        self.assertEqual(completion.choices[0].message.content, TOPICS[ASKED])
        self.assertGreater(completion.choices[0].confidence, 0)
        self.assertFalse(completion.handoff)
        self.assertTrue(self.create(GIBBERISH, extra_body={"min_confidence": 1}).handoff)

    def test_models(self):
        self.assertEqual([model.id for model in self.desk.models.list()], ["desk"])
        self.assertEqual(self.desk.models.retrieve("desk").owned_by, "local")

    def test_streamed(self):
        chunks = list(self.create(stream=True, stream_options={"include_usage": True}))
        for chunk in chunks:
            type(chunk).model_validate(chunk.to_dict(), strict=True)
        text = "".join(chunk.choices[0].delta.content or "" for chunk in chunks[:-1])
        self.assertEqual((text, chunks[-1].usage), (TOPICS[ASKED], self.create().usage))

    def test_three_choices_plain_and_through_the_stream_helper(self):
        with self.desk.chat.completions.stream(model="any", messages=[user(ASKED)], n=3) as stream:
            streamed = stream.get_final_completion()
        plain, joined = (
            [(c.index, c.message.content, c.finish_reason, c.confidence) for c in one.choices]
            for one in (self.create(n=3), streamed)
        )
        self.assertEqual((len(plain), joined), (3, plain))
        self.assertFalse(streamed.handoff)

    def test_a_tool_call_round_trip(self):
        def create(**fields):
            return self.bot.chat.completions.create(**fields).choices[0]

        def stream(**fields):
            with self.bot.chat.completions.stream(**fields) as events:
                return events.get_final_completion().choices[0]

        look_up = tool("find_order")
        look_up["function"]["strict"] = True
        for ask in (create, stream):
            question = assistant("Of course. What is your order number?")
            messages = [user("where is my order?"), question, user("sure, BW70001")]
            choice = ask(model="any", messages=messages, tools=[look_up])
            (call,) = choice.message.tool_calls
            self.assertEqual((choice.finish_reason, choice.message.content), ("tool_calls", None))
            self.assertEqual(call.function.name, "find_order")
            self.assertEqual(json.loads(call.function.arguments), {"order_id": "BW70001"})
            result = json.dumps({"carrier": "Roadrunner", "arrives": "Friday"})
            messages += [
                choice.message,
                {"role": "tool", "tool_call_id": call.id, "content": result},
            ]
            answer = ask(model="any", messages=messages, tools=[look_up]).message.content
            self.assertRegex(answer, "BW70001.*Roadrunner.*Friday")

    def test_errors(self):
        with self.assertRaises(openai.BadRequestError) as raised:
            self.create(n=-1, stream=True)
        self.assertEqual(
            (raised.exception.param, raised.exception.type), ("n", "invalid_request_error")
        )
        with self.assertRaises(openai.BadRequestError):
            self.create([{"type": "image_url", "image_url": {"url": "data:,"}}])
        with self.assertRaises(openai.AuthenticationError):
            self.client_of(self.server, "wrong").models.list()
        with self.assertRaises(openai.NotFoundError):
            self.desk.embeddings.create(model="any", input="hi")
        with self.assertRaises(openai.APIStatusError) as raised:
            self.create("x" * 2_000_000)
        self.assertEqual(raised.exception.status_code, 413)


if __name__ == "__main__":
    unittest.main()
