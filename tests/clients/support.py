"""What the client tests share."""

import faulthandler
import os
import unittest

DAMKA = os.environ["DAMKA"]

# Hub and DXP play from the book, whose choices would otherwise differ from run to run.
os.environ["DAMKA_SEED"] = "1"

# No game of these tests is longer, unless a draw rule has failed.
MAX_PLIES = 600

# One side searches more than the other, so that games are varied and most are decided.
NODES = (4000, 200)


class ClientTest(unittest.TestCase):
    """No client gives up on an engine, so a watchdog turns a hang into a traceback."""

    def setUp(self):
        faulthandler.dump_traceback_later(300, exit=True)
        self.addCleanup(faulthandler.cancel_dump_traceback_later)

    def forbid_warnings(self, logger):
        """pydraughts only logs an `error` line, or one that it does not understand."""
        context = self.assertNoLogs(logger, "WARNING")
        context.__enter__()
        self.addCleanup(context.__exit__, None, None, None)
