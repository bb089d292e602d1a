"""Measures exported pages: python -m tools.bench_page [GAME...]

Writing and random play are timed by the processor's clock, and clicks by the wall's.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from base64 import b64encode
from operator import truediv
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

import rulerun
from rulerun.engine.native import Native, webassembly
from rulerun.engine.native.restricted.primitives import CFunction, call
from rulerun.export.scripts import bundle
from rulerun.export.webpage import cargo
from rulerun.play import internal

GAMES = ("sputnik", "totolospi", "connect-four", "reversi", "hex", "go", "chess")
ROUND, ROUNDS = 0.05, 9  # seconds of native play in each

# From a click on the board to the frame that shows its answer, whenever a bot is thinking.
CLICKS = """async () => {
    const delays = [];
    const isThinking = () => document.querySelector("#turn").textContent.includes("thinking");
    for (let tries = 0; tries < 80; tries++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        if (!isThinking()) continue;
        const before = performance.now();
        document.querySelector(".cell").dispatchEvent(new MouseEvent("click"));
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        delays.push(performance.now() - before);
    }
    return delays;
}"""


class Games(NamedTuple):
    playout: CFunction
    start: list[int]
    position: list[int]
    rng: list[int]
    moves: list[int]


def play(games: Games, count: int, limit: int) -> None:
    """In restricted Python, so that it calls the kernel as the page's search does."""
    games.moves[0] = 0
    for _ in range(count):
        for word in range(len(games.start)):
            games.position[word] = games.start[word]
        games.moves[0] += call(games.playout, games.position, games.rng, limit)


def write(name: str, page: Path) -> float:
    """The seconds for the whole command, with a cache that lies beside the page."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "rulerun", "export", name, "--output", str(page)]
    cache = {"RULERUN_CACHE": str(page.with_name("cache"))}
    subprocess.run(command, check=True, capture_output=True, env=os.environ | cache)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def share_of_native(tab: Page, game: rulerun.Game) -> float:
    """The median of some rounds, in each of which both sides play."""
    native, start = Native(internal.program(game)), internal.position(game.start())
    tab.goto("about:blank")
    tab.add_script_tag(content=bundle(Path(__file__).with_suffix(".js")))
    words = memoryview(native.pack(start)).cast("B").cast("q").tolist()
    bound = webassembly.bind(play, Games(webassembly.address("playout"), words, words, [0], [0]))
    tab.evaluate("prepare", [cargo([game]), b64encode(bound.module).decode(), bound.arguments])
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def browser_time() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))

    def in_browser(games: int) -> float:
        before = browser_time()
        return int(tab.evaluate("play", games)) / (browser_time() - before)

    def natively(games: int) -> tuple[int, float]:
        before = time.process_time()
        totals = native.simulate(start, 1, range(games), internal.move_limit(game))
        return sum(n * count for n, count in totals.lengths.items()), time.process_time() - before

    native.prepare("batch")
    games = int(4_000 * ROUND / natively(4_000)[1]) + 1
    return statistics.median(in_browser(games) / truediv(*natively(games)) for _ in range(ROUNDS))


def click_delays(tab: Page, page: Path) -> list[float]:
    tab.goto(page.as_uri())
    tab.wait_for_selector("#seats select")
    for menu in tab.locator("#seats select").all():
        menu.select_option("hard")
    tab.wait_for_selector("#turn:has-text('thinking')")
    delays: list[float] = tab.evaluate(CLICKS)
    return delays


def main() -> None:
    print("| Game | Page, KB | Written in, s | Random play | A click, ms: median, worst |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 390, "height": 780})
        first = write("tic-tac-toe", Path(folder, "first.html"))
        for name in sys.argv[1:] or GAMES:
            page = Path(folder, f"{Path(name).stem}.html")
            seconds, share = write(name, page), share_of_native(tab, rulerun.load(name))
            delays = click_delays(tab, page)
            print(
                f"| {name} | {page.stat().st_size / 1000:.0f} | {seconds:.1f} | {share:.2f} "
                f"| {statistics.median(delays):.0f}, {max(delays):.0f} |",
                flush=True,
            )
    print(f"\nBefore these, with an empty cache, tic-tac-toe took {first:.1f} s.")


if __name__ == "__main__":
    main()
