"""Drives the built program from tests."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RIPOSTE = os.environ.get("RIPOSTE", str(ROOT / "build" / "riposte"))


def riposte(*arguments, stdin="", status=0, **options):
    """Runs the program and checks its exit status."""
    command = [RIPOSTE, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", check=False, **options
    )
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}, not {status}:\n{done.stderr}")
    return done


class ProgramTest(unittest.TestCase):
    """Gives the tests of a class one scratch folder."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)

    @classmethod
    def write(cls, name, content):
        path = cls.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
