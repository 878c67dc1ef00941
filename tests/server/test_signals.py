"""Stopping and reloading drop no request."""

import json
import signal
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

from serving import COMPLETIONS, TOPICS, ServerTest, read_response, user

ASKED = "where is my parcel"
OLD, NEW = TOPICS[ASKED], "It left our store this morning."
BODY = json.dumps({"messages": [user(ASKED)]})


def content(response):
    return response.json["choices"][0]["message"]["content"]


class Signals(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.old = cls.train_desk("old").read_bytes()
        cls.new = cls.train_desk("new", TOPICS | {ASKED: NEW}).read_bytes()

    def setUp(self):
        self.model = self.write("live.model", self.old)

    def reload(self, server, outcome="riposte: reloaded"):
        server.process.send_signal(signal.SIGHUP)
        return server.expect(outcome)

    def test_reloading_under_load(self):
        server = self.serve(self.model)
        done = threading.Event()

        def keep_asking(number):
            seen = []
            while not (done.is_set() and seen):
                seen += [server.answer(ASKED), server.say(number, ASKED)[0]["text"]]
                server.say(number, "/restart")
            return seen

        with ThreadPoolExecutor(6) as pool:
            askers = [pool.submit(keep_asking, number) for number in range(6)]
            try:
                for model, expected in [(self.new, NEW), (self.old, OLD)] * 4:
                    self.model.write_bytes(model)
                    self.reload(server)
                    self.assertEqual(server.answer(ASKED), expected)
            finally:
                done.set()
            self.assertLessEqual({text for asker in askers for text in asker.result()}, {OLD, NEW})
        self.assertEqual(server.metric("riposte_reloads_total"), 8)

    def test_a_damaged_model_leaves_the_old_one_in_service(self):
        server = self.serve(self.model)
        for damaged in (self.new[:-9], self.new[:-1] + bytes([self.new[-1] ^ 1]), b""):
            self.model.write_bytes(damaged)
            self.assertIn("live.model", self.reload(server, "not reloaded"))
            self.assertEqual(server.answer(ASKED), OLD)
        self.assertEqual(server.metric("riposte_reload_failures_total"), 3)
        self.model.write_bytes(self.new)
        self.reload(server)
        self.assertEqual(server.answer(ASKED), NEW)

    def test_the_block_list_is_read_again(self):
        blocked = self.write("blocked.txt", "")
        server = self.serve(self.model, "--block", blocked)
        self.assertEqual(server.answer(ASKED), OLD)
        blocked.write_text(OLD)
        self.reload(server)
        blocked.unlink()
        self.reload(server, "not reloaded")
        self.assertNotIn(OLD, json.dumps(server.complete(ASKED, n=5)))

    def begin_request(self, server):
        """Once the server asks for the body, the request is in flight."""
        half = server.socket()
        self.addCleanup(half.close)
        headers = f"Content-Length: {len(BODY)}\r\nExpect: 100-continue"
        half.sendall(
            f"POST {COMPLETIONS} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n".encode()
        )
        self.assertIn(b"100 Continue", half.recv(100))
        return half

    def test_stopping_finishes_the_requests_in_flight(self):
        for number in (signal.SIGTERM, signal.SIGINT):
            server = self.serve(self.model)
            with server.socket() as idle:
                half = self.begin_request(server)
                sent = [server.send(COMPLETIONS, BODY) for _ in range(40)]
                server.process.send_signal(number)
                self.assertEqual([content(finish()) for finish in sent], [OLD] * 40)
                self.assertEqual(idle.recv(1), b"")
            self.assertRaises(ConnectionRefusedError, server.socket)
            half.sendall(BODY.encode())
            response = read_response(half)
            self.assertEqual((content(response), response.headers["Connection"]), (OLD, "close"))
            server.wait()

    def test_a_second_signal_stops_at_once(self):
        server = self.serve(self.model)
        self.begin_request(server)
        server.process.send_signal(signal.SIGTERM)
        server.process.send_signal(signal.SIGINT)
        server.wait(status=1)
        self.assertIn("at once", server.said[-1])


if __name__ == "__main__":
    unittest.main()
