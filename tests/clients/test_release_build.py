"""Checks that need an optimised build or a terminal."""

import json
import os
import pty
import subprocess

from support import DAMKA, ClientTest


def bench(**settings):
    environment = {name: value for name, value in os.environ.items() if name != "DAMKA_CPU"}
    output = subprocess.check_output([DAMKA, "bench", "--json"], env=environment | settings)
    return json.loads(output.splitlines()[-1])


class ReleaseBuild(ClientTest):
    def test_every_instruction_set_searches_the_same_tree(self):
        plain = bench(DAMKA_CPU="baseline")
        capped = bench(DAMKA_CPU="avx2")
        self.assertEqual(plain["cpu"], "baseline")
        self.assertIn(capped["cpu"], ["avx2", "baseline"])
        self.assertEqual([capped["nodes"], bench()["nodes"]], [plain["nodes"]] * 2)

    def test_a_terminal_gets_a_one_line_hint(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, b"quit\n")
        run = subprocess.run([DAMKA], stdin=terminal, capture_output=True, text=True, check=True)
        self.assertRegex(run.stderr, r"\A.*--help.*\n\Z")
        self.assertEqual(run.stdout, "")
