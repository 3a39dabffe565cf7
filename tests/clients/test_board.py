"""Playing on the page of `damka serve`."""

import re
import tempfile

from playwright.sync_api import expect

from board_support import ANNOTATED, BoardTest, Server, body


class Moving(BoardTest):
    def test_a_move_is_made_on_the_release_and_not_if_the_pointer_slides_off(self):
        tab, mouse = self.tab, self.page.mouse
        tab.choose("#side", "all")
        tab.click(32)
        mouse.move(*tab.centre(28))
        mouse.down()
        tab.settle()
        self.assertEqual(tab.moves.count(), 0)
        mouse.move(*tab.centre(27))
        mouse.up()
        tab.settle()
        self.assertEqual(tab.moves.count(), 0)
        tab.click(28, 19, 23)
        tab.drag(28, 19)
        expect(tab.moves).to_have_text(["32-28", "19-23", "28x19"])

        for game, cell, other in [("hex:size=7", "d4", "d5"), ("otrio:players=3", "b2s", "a1s")]:
            tab.choose("#game", game)
            tab.drag(cell, other)
            self.assertEqual(tab.moves.count(), 0)
            tab.click(cell)
            expect(tab.moves).to_have_text([cell])

    def test_a_refused_move_gets_its_reason_and_the_piece_that_must_capture(self):
        tab = self.tab
        tab.set_up("W:W32,35,46:B27,17,30,5")
        for start, end, reason in [(46, 41, "compulsory"), (35, 24, "the most pieces")]:
            tab.drag(start, end)
            expect(tab.notice).to_contain_text(reason)
            expect(tab.notice).to_contain_text("The piece on 32 must capture")
        expect(self.page.locator("[data-cell='32'] .halo")).to_have_count(1)
        self.assertEqual(tab.moves.count(), 0)

    def test_every_route_of_a_capture_is_played_landing_by_landing(self):
        tab = self.tab
        for fen, routes, after in [
            ("W:WK46:B37,19,1", [(46, it, 10) for it in (32, 28, 23)], "B:WK10:B1"),
            ("W:W38:B32,33,22,23,5", [(38, 27, 18, 29, 38), (38, 29, 18, 27, 38)], "B:W38:B5"),
            ("W:WK47:B14,19,29,31,42", [(47, 38, 20, 9, 36)], "B:WK36:B19"),
        ]:
            tab.set_up(fen)
            for route in routes:
                tab.click(*route[:2])
                expect(self.page.locator(".taken")).to_have_count(1)
                tab.click(*route[2:])
                self.assertEqual(tab.fen(), after, route)
                tab.keys("Home")

    def test_a_variant_from_a_file_has_a_board_that_is_not_square(self):
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
            file.write('name = "wide"\nbase = "russian"\nsize = [10, 8]\n')
            file.flush()
            server = Server(flags=[f"--game=variant:file={file.name}"])
        self.addCleanup(server.stop)
        self.address = server.address
        tab = self.other_browser()
        box = tab.page.locator("#board").bounding_box()
        self.assertAlmostEqual(box["width"] / box["height"], 10 / 8, places=1)
        tab.press("#flip")
        self.assertLess(box["x"], tab.centre("i3")[0])
        tab.click("i3", "h4")
        expect(tab.moves.first).to_have_text("i3-h4")


class Playing(BoardTest):
    def test_a_whole_game_is_played_against_the_engine_and_gets_its_result(self):
        tab = self.tab
        tab.choose("#game", "russian")
        tab.set_up("W:Wc3:Bd4,f6,b8,d8,f8,h8")
        tab.choose("#side", "p1")
        tab.click("c3", "e5", "g7")
        expect(tab.status).to_have_text("Black wins: White has no pieces left")
        self.assertIn('[Result "0-1"]', tab.pdn())
        self.assertIn('[Black "damka, level 8"]', tab.pdn())

        tab.press("#undo")
        self.assertEqual(body(tab.pdn()), "*")
        self.assertIn('[Result "*"]', tab.pdn())

    def test_a_reload_keeps_the_game_and_the_engine_still_answers(self):
        tab = self.tab
        tab.drag(32, 28)
        played = tab.moves.all_inner_texts()
        self.assertEqual(len(played), 2)
        self.page.fill("#typed", self.legal_move())
        self.page.route("**/api/search", lambda it: it.abort())
        self.page.keyboard.press("Enter")
        expect(tab.status).to_have_text("Black is thinking")
        self.page.unroute("**/api/search", None)
        tab.reload()
        expect(tab.moves).to_have_count(4)
        self.assertEqual(tab.moves.all_inner_texts()[:2], played)

    def legal_move(self):
        self.tab.press("#hint")
        expect(self.page.locator(".arrowhead")).to_have_count(1)
        return self.page.inner_text("#advice").removeprefix("Hint: ")

    def test_a_position_with_the_other_side_to_move_stands_still(self):
        searches = []
        self.page.route("**/api/search", lambda it: (searches.append(it), it.continue_()))
        self.tab.set_up("B:W28,46:B18,5")
        self.assertEqual((self.tab.status.inner_text(), searches), ("Black to move", []))
        self.tab.press("#engine-move")
        expect(self.tab.moves).to_have_count(1)

    def test_a_hint_is_the_winning_move(self):
        self.tab.open('[GameType "20"] 1. 32-28 18-23 2. 37-32 *')
        self.tab.keys("End")
        self.assertEqual(self.legal_move(), "23-29")

    def test_clocks_add_the_increment_outlast_a_reload_and_end_the_game(self):
        tab = self.other_browser()
        clocks = tab.page.locator(".clock")
        tab.choose("#side", "all")
        for control, value in [("#minutes", "10"), ("#increment", "60")]:
            tab.show(control).fill(value)
            tab.keys("Tab")
        tab.click(32, 28)
        tab.let_the_clock_run(270)
        tab.click(19, 23)
        expect(clocks.last).to_have_text(re.compile(r"^6:[0-3]"))
        tab.reload()
        expect(clocks.last).to_have_text(re.compile(r"^6:[0-3]"))
        tab.let_the_clock_run(600)
        expect(tab.status).to_have_text("Black wins on time")
        self.assertIn('[Result "0-2"]', tab.pdn())

    def test_the_engine_keeps_to_its_clock_and_a_player_can_resign(self):
        tab = self.tab
        tab.choose("#level", "20")
        tab.show("#minutes").fill("0.1")
        tab.keys("Tab")
        with self.page.expect_request("**/api/search") as search:
            tab.click(35, 30)
        self.assertLess(search.value.post_data_json["clock"][0], 6_000)
        expect(tab.moves).to_have_count(2)
        tab.press("#resign")
        expect(tab.status).to_have_text("Black wins")

    def test_hex_and_otrio_are_played_and_have_their_rules_in_words(self):
        tab, rules = self.tab, self.page.locator("#rules")
        tab.choose("#level", "1")
        tab.choose("#game", "hex:size=7")
        expect(rules).to_contain_text("chain of stones")
        tab.click("d4")
        expect(self.page.locator(".piece")).to_have_count(2)
        tab.choose("#game", "otrio:players=3")
        self.assertNotIn("=", rules.inner_text())
        tab.click("b2s")
        expect(tab.moves).to_have_count(3)
        tab.set_up("1:a1s,b1s:a3l:c3m")
        tab.click("c1s")
        expect(tab.status).to_have_text("Red wins: three rings in a line")


class Recovery(BoardTest):
    def test_the_board_goes_on_after_a_restart_of_the_server(self):
        server = Server()
        self.addCleanup(server.stop)
        self.address = server.address
        tab = self.other_browser()
        trouble = tab.page.locator("#trouble")
        tab.open(ANNOTATED)
        tab.page.check("#analyse")
        server.stop()
        tab.page.keyboard.press("ArrowRight")
        expect(trouble).to_contain_text("The server does not answer")
        tab.comment("written in the dark")
        self.addCleanup(Server(server.port).stop)
        expect(trouble).to_be_empty()
        expect(tab.page.locator("#lines button")).to_have_count(3)
        tab.click(17, 21)
        tab.reload()
        expect(tab.current).to_have_text("17-21")
        self.assertIn("32-28! {written in the dark}", tab.pdn())

    def test_one_failure_of_any_request_costs_no_move(self):
        for route, fail in [
            ("enter", lambda it: it.abort()),
            ("position", lambda it: it.fulfill(status=500, body="")),
            ("search", lambda it: it.abort()),
        ]:
            self.tab.press("#new")
            self.tab.click(32)
            self.page.route(f"**/api/{route}", fail, times=1)
            self.tab.click(28)
            expect(self.tab.moves).to_have_count(2)
