"""Measures exported pages: python -m tools.bench_page [GAME...]

Each speed is the best of many short rounds, so that a busy machine spoils neither side's.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import rulerun
from rulerun.engine.native import Native
from rulerun.export.scripts import bundle
from rulerun.export.webpage import cargo
from rulerun.play import internal

GAMES = ("sputnik", "totolospi", "connect-four", "reversi", "hex", "go", "chess")
ROUND, ROUNDS = 0.004, 60  # seconds of native play in each

# From a click on the board to the frame that shows its answer, for as long as the bot thinks.
CLICKS = """async () => {
    const delays = [];
    while (document.querySelector("#turn").textContent.includes("thinking")) {
        const before = performance.now();
        document.querySelector(".cell").dispatchEvent(new MouseEvent("click"));
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        delays.push(performance.now() - before);
        await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return delays;
}"""


def write(name: str, page: Path) -> float:
    """The processor's seconds for the whole command, with nothing cached."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "rulerun", "export", name, "--output", str(page)]
    cache = {"RULERUN_CACHE": str(page.with_suffix(".cache"))}
    subprocess.run(command, check=True, capture_output=True, env=os.environ | cache)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def share_of_native(tab: Page, game: rulerun.Game) -> float:
    native, start = Native(internal.program(game)), internal.position(game.start())

    def play(games: int) -> tuple[int, float]:
        before = time.process_time()
        totals = native.simulate(start, 1, range(games), internal.move_limit(game))
        return sum(n * count for n, count in totals.lengths.items()), time.process_time() - before

    native.prepare("batch")
    games = max(1, int(2_000 * ROUND / play(2_000)[1]))
    # One long round as well, in which the cost of starting a batch is lost.
    fastest = max(moves / seconds for moves, seconds in map(play, [games] * ROUNDS + [50 * games]))
    tab.goto("about:blank")
    tab.add_script_tag(content=bundle(Path(__file__).with_suffix(".js")))
    speed: float = tab.evaluate("all => playAtRandom(...all)", [cargo([game]), games, ROUNDS])
    return speed / fastest


def click_delays(tab: Page, page: Path) -> list[float]:
    tab.goto(page.as_uri())
    tab.wait_for_selector("#seats select")
    for menu in tab.locator("#seats select").all():
        menu.select_option("hard")
    tab.wait_for_selector("#turn:has-text('thinking')")
    tab.evaluate(
        "() => { setTimeout(() => document.querySelector('#offers button').click(), 5000) }"
    )
    delays: list[float] = tab.evaluate(CLICKS)
    return delays


def main() -> None:
    print("| Game | Page, KB | Written in, s | Random play | A click, ms: median, worst |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 390, "height": 780})
        for name in sys.argv[1:] or GAMES:
            page = Path(folder, f"{Path(name).stem}.html")
            seconds, share = write(name, page), share_of_native(tab, rulerun.load(name))
            delays = click_delays(tab, page)
            print(
                f"| {name} | {page.stat().st_size / 1000:.0f} | {seconds:.1f} | {share:.2f} "
                f"| {statistics.median(delays):.0f}, {max(delays):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
