"""py-draughts, which can pass settings only through the environment."""

import os
from unittest import mock

from draughts import FrisianBoard, HubEngine, StandardBoard

from support import DAMKA, MAX_PLIES, ClientTest


class PyDraughts(ClientTest):
    def play_game(self, board, **settings):
        with (
            mock.patch.dict(os.environ, DAMKA_HUB_NUDGE="true", **settings),
            HubEngine(DAMKA, depth_limit=6, init_timeout=120) as strong,
            HubEngine(DAMKA, depth_limit=2, init_timeout=120) as weak,
        ):
            self.assertEqual(strong.info.name, "damka")
            for engine in [strong, weak] * (MAX_PLIES // 2):
                if board.game_over:
                    return
                # The client raises on an `error` line or an illegal move.
                board.push(engine.get_best_move(board))
        self.fail("the game does not end")

    def test_international(self):
        self.play_game(StandardBoard())

    def test_frisian(self):
        self.play_game(FrisianBoard(), DAMKA_GAME="frisian")
