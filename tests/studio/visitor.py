"""What a person does on the studio's page."""

import json
import re

from playwright.sync_api import Error, expect


class Visitor:
    def __init__(self, page, origins=()):
        self.page = page
        self.complaints = []
        self.expects_refusals = False
        self._origins = ("blob:", "about:", *origins)
        self._listeners = {
            "console": self._on_console,
            "pageerror": lambda error: self.complaints.append(str(error)),
            "request": self._on_request,
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)

    def _on_console(self, message):
        is_excused = self.expects_refusals and message.text.startswith("Failed to load resource")
        if message.type in ("error", "warning") and not is_excused:
            self.complaints.append(message.text)

    def _on_request(self, request):
        if not request.url.startswith(self._origins):
            self.complaints.append(f"a request to {request.url}")

    def open(self, launch, width, height):
        self.launch = launch
        self._origins += (f"http://127.0.0.1:{launch.port}/",)
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(launch.studio.address)
        self.page.wait_for_selector("#board svg, #cards svg, #stale:not([hidden])")
        return self

    def leave(self):
        self.page.goto("about:blank")
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def cell(self, name):
        return self[f".cell[data-key={json.dumps(name, ensure_ascii=False)}]"]

    def click(self, name):
        """Clicks where the cell is on the screen, whatever lies on top."""
        self["#board"].evaluate("board => board.scrollIntoView({block: 'nearest'})")
        self.cell(name).wait_for(state="attached")
        box = self.cell(name).evaluate_all("([cell]) => cell.getBoundingClientRect().toJSON()")
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def walk(self, *moves):
        """Plays moves of the small game, whose one runner is picked already."""
        for origin, target in map(str.split, moves):
            made = len(self.moves())
            expect(self.cell(origin)).to_have_class(re.compile("picked"))
            self.click(target)
            self.expect_moves(made + 1)

    def type_move(self, move):
        self["#typed"].fill(move)
        self["#typed"].press("Enter")

    def play(self, *moves):
        for move in moves:
            made = len(self.moves())
            self.type_move(move)
            self.expect_moves(made + 1)

    def set(self, name, value):
        self.page.get_by_label(name, exact=True).fill(value)
        self.page.keyboard.press("Enter")

    def playtest(self):
        """Runs one that is too short to be worth compiling."""
        self["#games"].evaluate("menu => menu.value = 200")
        self.press("Playtest")

    def bring_back(self, words):
        """Picks something from the list of what was set aside."""
        self["#set-aside"].evaluate("details => details.open = true")
        self["#shelf button"].filter(has_text=words).first.click()

    def targets(self):
        return set(self[".cell.target"].evaluate_all("all => all.map(cell => cell.dataset.key)"))

    def expect_targets(self, *names):
        self.page.wait_for_function(
            """names => [...document.querySelectorAll(".cell.target")]
                .map(cell => cell.dataset.key).sort().join() === names""",
            arg=",".join(sorted(names)),
        )

    def moves(self):
        return self["#history .move"].all_inner_texts()

    def expect_moves(self, count):
        self.until('count => document.querySelectorAll("#history li").length === count', count)

    def until(self, condition, argument):
        """Playwright's `expect` looks ever more seldom, which adds up over many steps."""
        try:
            self.page.wait_for_function(condition, arg=argument, polling=10)
        except Error as error:
            error.add_note(f"waiting for {condition} with {argument}")
            raise

    def seat(self, player, sitter="Person"):
        with self.page.expect_response("**/api/view") as answer:
            self.sitter(player).select_option(label=sitter)
        # The answer redraws the page, and a click on what is being replaced would be lost.
        answer.value.finished()
        for _ in range(3):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def sitter(self, player):
        return self.page.get_by_label(f"Who plays {player}", exact=True)

    def rewrite(self, text):
        """Selects all the rules and pastes others over them."""
        self["#editor .cm-content"].focus()
        self.page.keyboard.press("ControlOrMeta+a")
        # Chromium takes far longer to insert many lines than the editor takes to paste them.
        self["#editor .cm-content"].evaluate(
            """(editor, text) => {
                const clipboardData = new DataTransfer();
                clipboardData.setData("text/plain", text);
                editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }""",
            text,
        )

    def expect_rules(self, words):
        expect(self["#editor .cm-content"]).to_contain_text(words)
