"""On a real Dask cluster, with its workers in processes of their own, on loopback."""

import os
import shlex
import shutil
import signal
import socket
import sys
import threading
import time

import pytest

import rulerun
from rulerun.playtest import cluster
from rulerun.playtest.interrupts import interrupt_deferred
from rulerun.source import parse
from tests.cli.commands import rulerun as command
from tests.playtest.runs import OVERFLOW, TOSS, figures, game


@pytest.fixture(scope="module")
def client():
    with cluster.connect("local", 2) as connected:
        yield connected


def test_workers_need_no_rule_file_and_give_the_same_totals(client, tmp_path):
    shutil.copy(TOSS, tmp_path)
    (tmp_path / "variant.game").write_text("extends: toss.game\nplayers: {first: lot}\n")
    variant = rulerun.load(tmp_path / "variant.game", players=3, options={"odds": 2})
    shutil.rmtree(tmp_path)
    abroad = rulerun.simulate(variant, 500_000, seed=1, sample=50, cluster=client.scheduler.address)
    assert figures(abroad) == figures(rulerun.simulate(variant, 500_000, seed=1, sample=50))
    assert abroad.engine == "native"


def test_a_run_to_a_width_and_its_ladder_are_the_same_on_the_workers(client):
    settings = {"until": 0.05, "ladder": (2, 4), "ladder_games": 6, "seed": 1, "sample": 0}
    abroad = rulerun.simulate(game("tic-tac-toe"), **settings, cluster=client)
    assert figures(abroad) == figures(rulerun.simulate(game("tic-tac-toe"), **settings))
    assert figures(abroad)["ladder"][0]["games"] == 6


def test_tuning_is_the_same_on_the_workers(client):
    def tasks_done(dask_worker):
        return dask_worker.state.executed_count

    line = f"tune {shlex.quote(TOSS)} --vary odds=1..3 --target length=2 --games 900 --seed 1"
    before = sum(client.run(tasks_done).values())
    abroad = command(f"{line} --format json --cluster {client.scheduler.address}").json
    assert sum(client.run(tasks_done).values()) > before
    assert abroad == command(f"{line} --format json").json


def test_a_function_travels_to_the_workers(client):
    played = rulerun.simulate(game("tic-tac-toe"), 3, agents=lambda s: s.moves()[0], cluster=client)
    assert played.wins == {"x": 3, "o": 0}


def test_a_workers_fault_points_into_the_authors_file(client):
    with pytest.raises(rulerun.RuleError) as raised:
        rulerun.simulate(game(OVERFLOW), 1000, seed=1, cluster=client)
    assert (raised.value.diagnostics[0].file, raised.value.diagnostics[0].line) == (OVERFLOW, 13)


def test_a_worker_with_another_release_is_refused(client, monkeypatch):
    monkeypatch.setattr(rulerun, "__version__", "0.0.0")
    with pytest.raises(OSError, match=r"install 0\.0\.0 on every worker"):
        rulerun.simulate(game(TOSS), 10, cluster=client)


def test_a_run_that_is_called_off_frees_its_workers(client):
    def busy(dask_worker):
        return len(dask_worker.active_keys)

    def call_off_once_begun(done, total):
        if any(client.run(busy).values()):
            cancel.set()

    endless = "language: 1\nname: A\nplayers: [a]\nmove_limit: 2000\nturn: {go: {wait: {}}}"
    cancel, played = threading.Event(), rulerun.Game(parse(endless, "a.game"))
    settings = {"agents": "tests.playtest.bots:dawdler", "progress": call_off_once_begun}
    assert rulerun.simulate(played, 2, **settings, cluster=client, cancel=cancel).games == 0
    deadline = time.monotonic() + 30  # each game would take 100 seconds
    while any(client.run(busy).values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_ctrl_c_waits_until_a_local_cluster_can_be_closed():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    steps = []
    try:
        with pytest.raises(KeyboardInterrupt), interrupt_deferred():
            signal.raise_signal(signal.SIGINT)
            steps.append("started")
    finally:
        signal.signal(signal.SIGINT, usual)
    assert steps == ["started"]


def test_totals_survive_a_worker_killed_midway(client):
    settings = {"agents": "tests.playtest.bots:slow,random", "rotate": True, "seed": 1}
    processes = client.run(os.getpid)
    killed = []

    def kill_a_busy_worker(done, total):
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if done and busy and not killed:
            os.kill(processes[busy[0]], getattr(signal, "SIGKILL", signal.SIGTERM))
            killed.append((busy[0], done))

    played = game("tic-tac-toe")
    abroad = rulerun.simulate(played, 300, **settings, cluster=client, progress=kill_a_busy_worker)
    ((worker, done),) = killed
    assert done < 300
    assert worker not in client.nthreads()
    assert figures(abroad) == figures(rulerun.simulate(played, 300, **settings, jobs=8))


def test_an_address_where_no_scheduler_answers(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        done = command(f"simulate sputnik --cluster tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert done.status == 2
    assert "no Dask scheduler answers at `tcp://127.0.0.1:" in done.err


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = command("simulate sputnik --cluster local")
    assert done.status == 2
    assert 'pip install ".[cluster]"' in done.err


def test_a_bot_trains_and_plays_on_the_cluster(client, tmp_path):
    bot, address = tmp_path / "a.bot", client.scheduler.address
    trained = command(f"train tic-tac-toe --time 0.2s -o {bot} --cluster {address} --format json")
    assert trained.json["curve"][-1]["games"] > 0
    settings = {"agents": [f"{bot}:20", "random"], "seed": 1}
    abroad = rulerun.simulate(game("tic-tac-toe"), 10, **settings, cluster=client)
    assert figures(abroad) == figures(rulerun.simulate(game("tic-tac-toe"), 10, **settings))
