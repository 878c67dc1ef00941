"""Exports of help desks and logs of language models, in the shapes that their makers give them."""

import csv
import io
import json
import unittest

from program import riposte

NOTE = "refund him, he's a pain"
EXCHANGE = ["user: hi", "assistant: yes"]
CALLING = ["user: hi", "assistant: find {'id': 7}", 'tool: {"ok":1}', "assistant: yes"]


def export(content):
    done = riposte("inspect", "-", "--export", stdin=content)
    return [json.loads(line) for line in done.stdout.splitlines()]


def picture(dialog):
    def said(turn):
        calls = (one["function"] for one in turn.get("tool_calls", []))
        made = "".join(f"{one['name']} {json.loads(one['arguments'])}" for one in calls)
        return f"{turn['role']}: {turn['content']}{made}"

    return [said(turn) for turn in dialog["messages"]]


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def message(role, content):
    return {"role": role, "content": content}


class ShapesTest(unittest.TestCase):
    def assert_reads(self, content, *pictures):
        text = content if isinstance(content, str) else json.dumps(content)
        self.assertEqual([picture(dialog) for dialog in export(text)], [*pictures], text)

    def test_tickets_whose_comments_have_only_an_authors_id(self):
        comments = [
            {"type": "Comment", "author_id": author, "body": body, "public": body != NOTE}
            for author, body in [(9, "hi"), (5, "me too"), (-1, "Merged"), (7, NOTE), (7, "yes")]
        ]
        ticket = {"description": "hi", "collaborator_ids": [5], "comments": comments}
        read = ["user: hi", "user: me too", "assistant: yes"]
        self.assert_reads(ticket | {"requester_id": 9}, read)
        self.assert_reads({"tickets": [ticket | {"requester": {"id": 9}}]}, read)
        self.assertIn('"9"', riposte("inspect", "-", stdin=json.dumps(ticket), status=1).stderr)

    def test_conversations_with_a_source_and_parts(self):
        parts = [
            {"type": "conversation_part", "part_type": kind, "body": body, "author": {"type": who}}
            for kind, body, who in [
                ("comment", "Back soon", "bot"),
                ("assignment", None, "admin"),
                ("note", NOTE, "admin"),
                ("comment", "<p>yes</p>", "admin"),
            ]
        ]
        conversation = {
            "type": "conversation",
            "source": {"type": "conversation", "body": "<p>hi</p>", "author": {"type": "lead"}},
            "conversation_parts": {"conversation_parts": parts},
        }
        self.assert_reads(conversation, EXCHANGE)
        self.assert_reads({"conversations": [conversation] * 2}, EXCHANGE, EXCHANGE)

    def test_a_message_type_tells_the_side_where_agents_are_called_users(self):
        for kinds in ([0, 2, 1], ["incoming", "activity", "outgoing"]):
            rows = zip(kinds, ["contact", "user", "user"], ["hi", "Assigned", "yes"], strict=True)
            messages = [
                {"message_type": kind, "sender": {"type": who}, "content": text}
                for kind, who, text in rows
            ]
            self.assert_reads({"messages": messages}, EXCHANGE)

    def test_calls_as_each_maker_writes_them(self):
        hi, yes, arguments = message("user", "hi"), message("assistant", "yes"), {"id": 7}
        result = '{"ok":1}'
        items = [
            {"type": "reasoning", "summary": []},
            {"type": "function_call", "id": "f", "call_id": "c", "name": "find"}
            | {"arguments": json.dumps(arguments)},
            {"type": "function_call_output", "call_id": "c", "output": result},
        ]
        self.assert_reads({"input": [hi, *items], "output": [yes]}, CALLING)
        thought = {"text": NOTE, "thought": True}
        for made, role, answer in [
            (
                [thought, {"functionCall": {"name": "find", "args": arguments}}],
                "user",
                {"functionResponse": {"name": "find", "response": {"ok": 1}}},
            ),
            (
                [{"toolUse": {"toolUseId": "c", "name": "find", "input": arguments}}],
                "user",
                {"toolResult": {"toolUseId": "c", "content": [{"json": {"ok": 1}}]}},
            ),
            (
                [
                    {"type": "reasoning", "text": NOTE},
                    {"type": "tool-call", "toolCallId": "c", "toolName": "find", "args": arguments},
                ],
                "tool",
                {"type": "tool-result", "toolCallId": "c", "result": {"ok": 1}},
            ),
        ]:
            turns = [hi, message("assistant", made), message(role, [answer]), yes]
            self.assert_reads({"contents": turns}, CALLING)

    def test_wrapped_messages(self):
        turns = [("human", "hi", False), ("ai", NOTE, True), ("ai", "yes", False)]
        listed = [
            {"type": who, "private": hidden, "data": {"content": text}}
            for who, text, hidden in turns
        ]
        self.assert_reads(listed, EXCHANGE)

    def test_a_response_is_the_last_turn(self):
        asked, yes = {"messages": [message("user", "hi")]}, message("assistant", "yes")
        for record in [
            {"request": asked, "response": {"choices": [{"message": yes}]}},
            asked | {"response": {"body": {"choices": [{"message": yes}]}}},
            asked | {"response": {"candidates": [{"content": yes}]}},
            asked | {"response": yes},
            asked | {"response": "yes"},
        ]:
            self.assert_reads(record, EXCHANGE)

    def test_requests_of_one_conversation_count_as_one_and_are_learned_once(self):
        turns = [message(role, text) for text in "abc" for role in ("user", "assistant")]
        records = [{"messages": turns[:end], "response": turns[end]} for end in (1, 3, 5)]
        records.insert(1, {"messages": turns[2:3], "response": turns[3]})
        dialogs = export("".join(json.dumps(record) + "\n" for record in records))
        threads = [dialog["thread"] for dialog in dialogs]
        self.assertEqual([thread == threads[0] for thread in threads], [True, False, True, True])
        weights = [turn.get("weight", 1) for turn in dialogs[3]["messages"][1::2]]
        self.assertEqual(weights, [0, 0, 1])

    def test_a_table_whose_requester_tells_the_sides(self):
        rows = [(1, 9, 9, "hi"), (1, 7, 9, "yes"), (2, 8, 8, "hi"), (2, 6, 8, "yes")]
        header = ["ticket_id", "author_id", "requester_id", "body"]
        self.assert_reads(table(header, *rows), EXCHANGE, EXCHANGE)

    def test_headings_that_only_end_like_a_question_or_an_answer(self):
        for header in (["Customer question", "Our answer"], ["FAQ question", "Suggested reply"]):
            self.assert_reads(table(header, ["Open?", "Yes."]), ["user: Open?", "assistant: Yes."])

    def test_an_input_beside_an_instruction(self):
        rows = [("Help", "hi", "yes"), ("Help", "hi", "yes"), ("hi", "", "yes")]
        self.assert_reads(table(["instruction", "input", "output"], *rows), *[EXCHANGE] * 3)

    def test_a_transcript_in_a_cell(self):
        cell = f"[10:00] Visitor: hi\nOrder: 12\nNote: {NOTE}\nAgent (10:01 AM): yes\n\nand more"
        read = ["user: hi\nOrder: 12", "assistant: yes\n\nand more"]
        self.assert_reads(table(["Chat ID", "Transcript"], [1, cell], [2, cell]), read, read)

    def test_times_beside_the_speakers_of_a_text(self):
        for lines in [
            "[10:00] Customer: hi\n[10:01] Agent: yes",
            "Customer (1/2/24 10:00): hi\nAgent (1/2/24 10:01): yes",
            "2024-01-02 10:00:07 - Customer: hi\n9:01 PM Agent: yes",
        ]:
            self.assert_reads(lines, EXCHANGE)


if __name__ == "__main__":
    unittest.main()
