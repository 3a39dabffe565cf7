"""pydraughts 0.5.7, driven as lidraughts-bot drives it."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from draughts import Game
from draughts.engine import HubEngine, Limit

from support import DAMKA, MAX_PLIES, NODES, ClientTest

# The bot sets its whole configuration, declared or not, and `initial-time` on top.
CONFIGURATION = {"book-ply": 20, "tt-size": 20, "bb-size": 0, "ponder": True, "initial-time": 60}


class Bot(ClientTest):
    def setUp(self):
        super().setUp()
        self.forbid_warnings("pydraughts")
        self.background = ThreadPoolExecutor(1)

    def start(self, variant):
        engine = HubEngine([DAMKA, "hub", "--book-margin=4"])
        self.addCleanup(engine.p.communicate)
        engine.configure({**CONFIGURATION, "variant": variant})
        engine.init()
        return engine

    def push_legal(self, game, move):
        self.assertIn(move.board_move, game.legal_moves()[0])
        self.assertLess(len(game.move_stack), MAX_PLIES)
        game.push(move.board_move)

    def ponder(self, engine, game, reply, limit):
        """Starts a search in the position after `reply`, and returns once `go` is sent."""
        expected = game.copy()
        expected.push(reply.board_move)
        if expected.is_over():
            return None
        search = self.background.submit(engine.play, expected, limit, True)
        while engine._last_sent != "go ponder" and not search.done():
            time.sleep(0.001)
        return search

    def play_game(self, variant, hub_variant):
        bot, opponent = self.start(hub_variant), self.start(hub_variant)
        limit, opponents_limit = (Limit(nodes=nodes) for nodes in NODES)
        game, guesses, result = Game(variant), Counter(), None
        while not game.is_over():
            result = result or bot.play(game, limit, False)
            self.assertIn("score", result.info)
            self.push_legal(game, result.move)
            if game.is_over():
                break
            guess, result = result.ponder, None
            search = guess and self.ponder(bot, game, guess, limit)
            reply = opponent.play(game, opponents_limit, False).move
            self.push_legal(game, reply)
            if search and reply.board_move == guess.board_move:
                guesses["right"] += 1
                bot.ponderhit()
                result = search.result()
            elif search:
                guesses["wrong"] += 1
                # A search that is cut short would leave the hash table to chance.
                search.result()
                bot.stop()
        bot.stop()
        bot.quit()
        self.assertEqual(bot.p.wait(), 0)
        self.assertEqual(set(guesses), {"right", "wrong"})

    def test_international(self):
        self.play_game("standard", "normal")

    def test_russian(self):
        self.play_game("russian", "russian")

    def test_pondering_on_a_clock_that_has_run_out(self):
        bot, game = self.start("normal"), Game()
        first = bot.play(game, Limit(depth=6), False)
        self.push_legal(game, first.move)
        for release, limit in [(bot.ponderhit, Limit(0, 1)), (bot.stop, Limit(0, -0.1))]:
            search = self.ponder(bot, game, first.ponder, limit)
            release()
            self.assertIn("score", search.result().info)
