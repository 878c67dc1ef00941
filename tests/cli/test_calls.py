"""Help, wrong calls and exit statuses."""

import re
import subprocess
import unittest

from program import RIPOSTE, ROOT, ProgramTest, riposte


class CallsTest(ProgramTest):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  (\w+)  ", riposte("--help").stdout, re.M)
        self.assertLessEqual({"train", "reply", "rank", "chat", "inspect"}, set(commands))
        for command in commands:
            text = riposte(command, "--help").stdout
            self.assertTrue(text.startswith(f"Usage: riposte {command} "), text)
            self.assertIn(f"riposte {command} ", text.split("Examples:")[1])
            options = re.findall(r"^(?:  -., | {6})(--\S+)", text, re.M)
            self.assertEqual(len(options), len(set(options)), text)
            self.assertEqual(riposte("help", command).stdout, text)

    def test_version(self):
        self.assertRegex(riposte("--version").stdout, r"^riposte \d+\.\d+\.\d+\n$")

    def test_a_wrong_call_gets_one_line_and_status_2(self):
        for call, cause in [
            ("trian", "'trian' is not a command"),
            ("train -o m", "an argument is missing"),
            ("train logs", "-o MODEL"),
            ("train logs -o", "-o: missing argument"),
            ("train logs -o m --epoch 3", "--epoch: unknown option"),
            ("train logs -o m --epochs 3x", "whole number from 1"),
            ("train logs -o m --epochs 0", "whole number from 1"),
            ("train logs -o m --batch 99999999999999999999", "whole number from 1"),
            ("train logs -o m --dropout nan", "from 0 to 0.99"),
            ("train logs -o m --seed -1", "--seed"),
            ("train logs -o m --system gpt", "one of auto, lstm"),
            ("reply logs", "-m MODEL"),
            ("reply -m m logs --var name", "NAME=VALUE"),
            ("reply -m m logs -n 2 --dstc6", "leave out -n"),
            ("chat -m m extra", "'extra' is not expected"),
        ]:
            with self.subTest(call):
                done = riposte(*call.split(), status=2, cwd=self.folder)
                self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
                self.assertIn(cause, done.stderr)

    def test_no_command_shows_the_overview_as_a_wrong_call(self):
        self.assertIn("Commands:", riposte(status=2).stderr)

    def test_completion_offers_commands_options_and_choices(self):
        for words, expected in [
            ("tr", "train"),
            ("reply --ev", "--every-turn"),
            ("train --system b", "blstm baseline"),
        ]:
            script = f"""source packaging/completion.bash; COMP_WORDS=("$0" {words})
                COMP_CWORD={len(words.split())}; _riposte; echo "${{COMPREPLY[@]}}" """
            done = subprocess.run(
                ["bash", "-c", script, RIPOSTE], cwd=ROOT, capture_output=True, text=True
            )
            self.assertEqual(done.stdout.strip(), expected)


if __name__ == "__main__":
    unittest.main()
