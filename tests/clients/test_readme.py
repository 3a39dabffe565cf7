"""Runs the commands of the README."""

import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from support import ClientTest

ROOT = Path(__file__).resolve().parents[2]


def commands():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    return "".join(blocks).replace("\\\n", "").splitlines()


class Readme(ClientTest):
    def test_every_command_works(self):
        home = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, home)
        path = os.pathsep.join([f"{home}/bin", os.environ["PATH"]])
        environment = os.environ | {"CARGO_INSTALL_ROOT": home, "PATH": path}
        shutil.copy(ROOT / "docs" / "example.pdn", f"{home}/games.pdn")
        # CI runs the tests as a step of its own.
        others = [line for line in commands() if not line.startswith("cargo test")]
        self.assertEqual(len(others), len(commands()) - 1)
        for line in others:
            folder = ROOT if line.startswith("cargo") else home
            place = {"cwd": folder, "env": environment, "shell": True, "text": True}
            with self.subTest(line):
                if line.startswith("damka serve"):
                    self.check_server(f"exec damka serve --port 0 {line[11:]}", place)
                else:
                    run = subprocess.run(line, input="", capture_output=True, **place)
                    self.assertEqual(run.returncode, 0, run.stderr)

    def check_server(self, line, place):
        with subprocess.Popen(line, stdout=subprocess.PIPE, **place) as server:
            try:
                address = re.search(r"http\S+", server.stdout.readline())[0]
                opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                self.assertIn(b"<title>damka", opener.open(address).read())
            finally:
                server.terminate()
