"""Input past a limit is refused, and input within one is handled, under caps on memory and CPU."""

import json
import os
import resource
import struct
import subprocess
import unittest
import zlib

from program import RIPOSTE, ROOT, ProgramTest

FIXTURES = ROOT / "tests" / "fixtures" / "1"
LOGS, MODEL = FIXTURES / "desk.logs", FIXTURES / "desk-lstm.model.gz"
MB = 1 << 20
MOST_MEMORY, MOST_SECONDS = 1000 * MB, 60
OPENING = b'{"__metadata__":{"checksum":"0000000000000000","version":"1"},'
with open(RIPOSTE, "rb") as program:
    SANITIZED = b"san_init" in program.read()


def set_caps(memory):
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    if not SANITIZED:  # a sanitizer reserves terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def bomb(start, filler):
    """3 GB, as one gzip member over and over."""
    member = zlib.compress(filler * (MB // len(filler)), wbits=31)
    return zlib.compress(start, wbits=31) + member * 3000


def model_header(data_bytes):
    entry = {"dtype": "U8", "shape": [data_bytes], "data_offsets": [0, data_bytes]}
    header = OPENING + json.dumps({"model": entry})[1:].encode()
    return struct.pack("<Q", len(header)) + header


class Limits(ProgramTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        lines, output = cls.write("lines.txt", "it is late\n"), cls.folder / "output"
        scoring = ["score", "--no-meteor", "--references", lines, "--hypothesis"]
        cls.readers = {
            "logs": ["inspect"],
            "knowledge": ["train", FIXTURES / "ferry.logs", "-o", output, "--kb"],
            "replies": scoring,
            "vectors": [*scoring, lines, "--vectors"],
            "model": ["reply", LOGS, "-m"],
            "blocked": ["reply", LOGS, "-m", MODEL, "--block"],
            "ratings": ["rate", "--results"],
        }

    def run_capped(self, *call, memory=MOST_MEMORY, **options):
        command = [RIPOSTE, *map(str, call)]
        return subprocess.run(
            command, capture_output=True, preexec_fn=lambda: set_caps(memory), **options
        )

    def assert_refused(self, readers, path, cause):
        for reader in readers.split():
            with self.subTest(reader=reader, path=path):
                done = self.run_capped(*self.readers[reader], path)
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn(str(path), done.stderr.decode())
                self.assertRegex(done.stderr.decode().splitlines()[-1], cause)

    def sparse(self, name, start, size):
        path = self.write(name, start)
        with path.open("r+b") as file:
            file.truncate(size)
        return path

    def test_gzip_bombs(self):
        path = self.write("bomb.gz", bomb(b"", b" " * 7 + b"\n"))
        self.assert_refused("logs knowledge replies vectors", path, "limit of 500 times")
        self.assert_refused("model", path, "not a Riposte model")
        path = self.write("model.gz", bomb(model_header(3000 * MB), b"\0"))
        self.assert_refused("model", path, "limit of 500 times")

    def test_a_line_without_end(self):
        readers = "logs knowledge replies vectors blocked ratings"
        self.assert_refused(readers, "/dev/zero", r"\d+ MB|not UTF-8|not a ratings file")
        self.assert_refused("model", "/dev/zero", "not a Riposte model")
        with open("/dev/zero", "rb") as endless:
            done = self.run_capped("chat", "-m", MODEL, stdin=endless)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, rb"limit of \d+ MB")

    def test_a_file_that_is_too_large_is_not_read(self):
        path = self.sparse("large.csv", "id,role,text\n", 5000 * MB)
        self.assert_refused("logs knowledge replies", path, "limit of 4000 MB")

    def test_deep_json(self):
        for name, nest in [("arrays", "["), ("objects", '{"a":')]:
            path = self.write(f"{name}.jsonl", '{"messages":' + nest * 200_000 + "\n")
            self.assert_refused("logs knowledge", path, "JSON")

    def test_model_headers_that_promise_too_much(self):
        for cause, start, size in [
            ("limit of 1 MB", struct.pack("<Q", 1 << 62) + OPENING, 5000 * MB),
            ("limit of 64 GB", model_header(1 << 60), 5000 * MB),
            ("cut short", model_header(60_000 * MB), 5000 * MB),
            ("too long", model_header(8), 5000 * MB),
            ("header", struct.pack("<Q", 200_000) + OPENING + b'"a":' + b"[" * 200_000, MB),
        ]:
            self.assert_refused("model", self.sparse("huge.model", start, size), cause)

    def test_vector_headers_that_promise_too_much(self):
        self.assert_refused("vectors", self.write("wide.txt", "1 999999999\n"), "65536 numbers")
        self.assert_refused("vectors", self.write("long.bin", "4000000000 300\n"), "ends after 0")

    def test_memory_that_runs_out_ends_the_program_with_a_message(self):
        if SANITIZED:
            self.skipTest("a sanitizer needs more memory than any cap here")
        # oneDNN does not survive a failed allocation while it compiles a kernel.
        own_kernels = os.environ | {"RIPOSTE_PRODUCTS": "f32"}
        least = MB
        while self.run_capped("--version", memory=least).returncode:
            least += MB // 2
        output, one = self.folder / "output", "--threads=1"
        for call in [
            ["train", LOGS, "-o", output, "--system=lstm", "--epochs=1", "--cells=64", one],
            ["train", FIXTURES / "clinic.logs", "-o", output, one],
            ["reply", LOGS, "-m", FIXTURES / "desk-auto.model.gz", "--json", one],
            ["score", "--hypothesis", LOGS, "--references", LOGS, one],
        ]:
            whole, memory = self.run_capped(*call, env=own_kernels).stdout, least
            while (done := self.run_capped(*call, memory=memory, env=own_kernels)).returncode:
                self.assertEqual(done.returncode, 1, (call, memory, done.stderr))
                self.assertIn(b"memory", done.stderr.splitlines()[-1])
                memory += memory // (50 if os.environ.get("RIPOSTE_EVERY_FAULT") else 3)
            self.assertEqual(done.stdout, whole)

    def test_repetitive_logs_are_no_bomb(self):
        dialog = b"U: where is my parcel? " + b"I have waited for long. " * 40 + b"\nS: Soon.\n\n"
        path = self.write("same.gz", zlib.compress(dialog * 70_000, wbits=31))
        done = self.run_capped("inspect", path)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, b"70,?000")


if __name__ == "__main__":
    unittest.main()
