"""Who gets in, and the limits on size, queue and time."""

import json
import os
import re
import stat
import threading
import time
import unittest

from program import riposte
from serving import COMPLETIONS, TOPICS, WEBHOOK, ServerTest, read_response, user, wait_until

ASKED = {"messages": [user("where is my parcel")]}
SHOP = "https://shop.example"


def cors_headers(response):
    return {name: value for name, value in response.headers.items() if "Access-Control" in name}


class Guards(ServerTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.model = cls.train_desk()
        allowed = ("--allow-origin", f"{SHOP}:443/", "--allow-host", "bot.example")
        cls.server = cls.serve_for_class(cls.model, "--max-body", 1000, *allowed)

    def test_loopback_is_the_default(self):
        self.assertTrue(self.server.url.startswith("http://127.0.0.1:"))

    def test_wrong_calls(self):
        for hint, options in [
            ("--no-api-key", ("--host", "0.0.0.0")),
            ("--no-api-key", ("--host", "::")),
            ("empty", ("--api-key", "")),
            ("ASCII", ("--api-key", "two words")),
            ("either", ("--api-key", "k", "--no-api-key")),
            ("scheme", ("--allow-origin", "shop.example")),
            ("bare name", ("--allow-host", "bot.example:80")),
            ("also an input", ("--log-conversations", self.model)),
        ]:
            call = ("serve", "-m", self.model, "--port", 0, *options)
            self.assertIn(hint, riposte(*call, status=2, env={}, timeout=60).stderr)

    def test_a_taken_port_and_a_missing_model_get_one_line(self):
        for hint, options in [
            ("--port", ("-m", self.model, "--port", self.server.port)),
            ("nothing.model", ("-m", self.folder / "nothing.model", "--port", 0)),
        ]:
            (line,) = riposte("serve", *options, status=1, timeout=60).stderr.splitlines()
            self.assertIn(hint, line)

    def test_a_key_guards_all_but_health_and_the_page(self):
        key_file = self.write("key.txt", "\ufeffs3cret \r\n\r\n")
        for server in [
            self.serve(self.model, "--api-key-file", key_file),
            self.serve(self.model, environment={"RIPOSTE_API_KEY": "s3cret"}),
        ]:
            for wrong in ("", "Bearer ", "Bearer s3cre", "Bearer s3crets3cret", "s3cret"):
                self.assertRefused(
                    server.request(COMPLETIONS, ASKED, {"Authorization": wrong}), 401
                )
            for path, body in [
                ("/metrics", None),
                ("/v1/models", None),
                ("/v1/replies", ASKED),
                (WEBHOOK, {"message": "hi"}),
            ]:
                self.assertRefused(server.request(f"{path}?token", body), 401)
                server_says = server.request(path, body, {"Authorization": "bearer s3cret"})
                self.assertEqual(server_says.status, 200)
            self.assertEqual(
                server.request(f"{WEBHOOK}?token=s3cret", {"message": "hi"}).status, 200
            )
            for path in ("/health", "/", "/assets/chat.js"):
                self.assertEqual(server.request(path).status, 200)

    def test_a_dummy_key_is_tolerated(self):
        response = self.server.request(COMPLETIONS, ASKED, {"Authorization": "Bearer none"})
        self.assertEqual(response.status, 200)

    def test_hosts_are_checked(self):
        for host in ("localhost:1", "127.0.0.1", "[::1]:80", "BOT.example:443"):
            self.assertEqual(self.server.request("/health", headers={"Host": host}).status, 200)
        for host in (
            "other.example",
            "localhost.other.example",
            "127.0.0.1.other.example",
            b"\xff",
        ):
            response = self.server.request("/health", headers={"Host": host})
            self.assertIn("--allow-host", self.assertRefused(response, 403))

    def test_only_an_allowed_origin_gets_cors_headers(self):
        def preflight(origin):
            headers = {"Origin": origin, "Access-Control-Request-Headers": "authorization,x-more"}
            return self.server.request(WEBHOOK, headers=headers, method="OPTIONS")

        self.assertEqual(preflight(SHOP).status, 204)
        allowed = cors_headers(preflight(SHOP))
        self.assertEqual(allowed["Access-Control-Allow-Origin"], SHOP)
        self.assertEqual(allowed["Access-Control-Allow-Methods"], "POST")
        self.assertEqual(allowed["Access-Control-Allow-Headers"], "authorization,x-more")
        for body in (ASKED, b"{"):
            response = self.server.request(COMPLETIONS, body, {"Origin": SHOP})
            self.assertEqual(cors_headers(response), {"Access-Control-Allow-Origin": SHOP})
        for other in ("http://shop.example", f"{SHOP}.other.example", "null", "http://127.0.0.1:1"):
            posted = self.server.request(
                WEBHOOK, {"sender": "a", "message": "hi"}, {"Origin": other}
            )
            for response in (preflight(other), posted):
                self.assertRefused(response, 403)
                self.assertEqual(cors_headers(response), {})
        self.assertEqual(self.server.metric("riposte_senders"), 0)
        own = {"Origin": self.server.url.rstrip("/")}
        self.assertEqual(self.server.request(COMPLETIONS, ASKED, own).status, 200)

    def test_unknown_routes_and_methods(self):
        for path in ("/v1/embeddings", "/assets/../chat.html", "/%ff%fe", "/healthy"):
            self.assertRefused(self.server.request(path), 404)
        response = self.server.request(COMPLETIONS)
        self.assertRefused(response, 405)
        self.assertEqual(response.headers["Allow"], "POST")
        self.assertEqual(self.server.request("/health", method="HEAD")[::2], (200, b""))

    def test_the_page_may_load_only_its_own_files(self):
        page = self.server.request("/")
        self.assertIn("default-src 'self'", page.headers["Content-Security-Policy"])
        for path in re.findall(r'(?:src|href)="(.*?)"', page.body.decode()):
            self.assertEqual(self.server.request(f"/{path}").status, 200)

    def test_a_large_body_gets_413(self):
        fitting = json.dumps(ASKED).ljust(1000).encode()
        self.assertEqual(self.server.request(COMPLETIONS, fitting).status, 200)
        for body in (fitting + b" ", fitting * 5000, iter([fitting] * 3)):
            self.assertRefused(self.server.request(COMPLETIONS, body), 413)
        for headers in (
            {"Content-Length": 1 << 40},
            {"Content-Length": 1001, "Expect": "100-continue"},
        ):
            self.assertRefused(self.server.request(COMPLETIONS, None, headers, "POST"), 413)

    def test_a_slow_request_gets_408(self):
        server = self.serve(self.model, "--timeout", 0.05)
        for ending in ("Host: local", "Host: localhost\r\nContent-Length: 100\r\n\r\n{"):
            with server.socket() as slow:
                slow.sendall(f"POST {COMPLETIONS} HTTP/1.1\r\n{ending}".encode())
                self.assertRefused(read_response(slow), 408)
                self.assertEqual(slow.recv(1), b"")

    def test_a_full_queue_gets_429_and_a_long_wait_408(self):
        """The one worker is held up by a log that nobody reads yet."""
        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as log:
            limits = ("--threads", 1, "--max-queue", 2, "--timeout", 1.5)
            server = self.serve(self.model, "--log-conversations", pipe, *limits)
            os.set_blocking(log.fileno(), True)
            padding = {"role": "system", "content": "x" * 200_000}
            held = server.send(COMPLETIONS, {"messages": [padding, user("hi")]})
            log.read(1)
            waiting = server.send(COMPLETIONS, ASKED)
            wait_until(lambda: server.metric("riposte_queue_length") == 2)
            turned_away = server.request(WEBHOOK, {"message": "hi"})
            time.sleep(1.5)
            reader = threading.Thread(target=log.read)
            reader.start()
            responses = held(), waiting(), server.request(COMPLETIONS, ASKED)
            server.stop()
            reader.join()
        self.assertRefused(turned_away, 429)
        self.assertEqual(turned_away.headers["Retry-After"], "1")
        self.assertEqual([response.status for response in responses], [200, 408, 200])

    def test_conversations_are_written_only_on_request(self):
        quiet = self.serve(self.model, "--verbose", cwd=self.folder)
        files = set(self.folder.iterdir())
        quiet.answer("where is my parcel")
        quiet.request("/parcel?parcel")
        metrics = quiet.request("/metrics").body.decode()
        self.assertNotIn("parcel", quiet.stop() + "".join(quiet.said) + metrics)
        self.assertIn(f"{COMPLETIONS} 200", "".join(quiet.said))
        self.assertEqual(set(self.folder.iterdir()), files)

        log = self.folder / "log.jsonl"
        self.serve(self.model, "--log-conversations", log).answer("where is my parcel")
        record = json.loads(log.read_text())
        self.assertEqual(record["messages"], ASKED["messages"])
        self.assertEqual(record["answer"]["replies"][0]["text"], TOPICS["where is my parcel"])
        self.assertEqual(stat.S_IMODE(log.stat().st_mode), 0o600)

    def test_metrics_count_requests(self):
        server = self.serve(self.model)
        for body in (ASKED, ASKED, b"{"):
            server.request(COMPLETIONS, body)
        route = f'route="{COMPLETIONS}"'
        self.assertEqual(server.metric(f'riposte_requests_total{{{route},status="200"}}'), 2)
        self.assertEqual(server.metric(f'riposte_requests_total{{{route},status="400"}}'), 1)
        self.assertEqual(server.metric(f"riposte_request_duration_seconds_count{{{route}}}"), 3)
        self.assertGreater(server.metric("process_resident_memory_bytes"), 1e6)
        for line in server.request("/metrics").body.decode().splitlines():
            self.assertRegex(line, r'^(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="[^"]*",?)+\})? [\d.]+)$')


if __name__ == "__main__":
    unittest.main()
