import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulerun
from rulerun import limits
from rulerun.engine.native import Native, cache, llvm
from rulerun.engine.native.target import Target


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RULERUN_CACHE", str(tmp_path))
    return tmp_path / "kernels"


@pytest.fixture
def compilations(monkeypatch):
    made, real = [], llvm.compile_object
    monkeypatch.setattr(llvm, "compile_object", lambda *given: made.append(1) or real(*given))
    return made


def openings(columns=7, target=None):
    game = rulerun.load("connect-four", options={"columns": columns})
    return Native(game._program, target).count(game.start()._position)


def test_a_kernel_is_compiled_once_for_each_set_of_rules_and_processor(folder, compilations):
    assert (openings(), openings(), len(compilations)) == (7, 7, 1)
    assert (openings(5), len(compilations)) == (5, 2)
    assert (openings(7, Target(llvm.host().triple)), len(compilations)) == (7, 3)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda entry: entry[:-1], lambda entry: entry[:99] + b"\xcc" * 9 + entry[108:]],
)
def test_a_damaged_entry_is_replaced(folder, compilations, damage):
    openings()
    [entry] = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert (openings(), openings(), len(compilations)) == (7, 7, 2)


def test_an_entry_under_another_name_is_not_used(folder):
    cache.write("one", b"code")
    (folder / "one.kernel").rename(folder / "two.kernel")
    assert cache.read("two") is None


def test_an_entry_that_others_could_write_is_not_used(folder):
    cache.write("one", b"code")
    assert cache.read("one") == b"code"
    (folder / "one.kernel").chmod(0o666)
    assert cache.read("one") == (b"code" if os.name == "nt" else None)


def test_play_goes_on_where_the_cache_cannot_be_written(folder, compilations):
    folder.write_text("in the way")  # stops even a superuser, as a read-only folder would not
    assert (openings(), openings(), len(compilations)) == (7, 7, 2)
    assert folder.read_text() == "in the way"


def test_readers_never_see_half_an_entry(folder):
    code = os.urandom(300_000)
    cache.write("one", code)

    def rewrite_and_read(_):
        cache.write("one", code)
        return cache.read("one")

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(rewrite_and_read, range(60))) == {code}
    assert [path.name for path in folder.iterdir()] == ["one.kernel"]


def test_the_least_recently_used_entries_go_when_it_is_full(folder):
    third = bytes(limits.CACHE.value // 3 - 100)
    for age, name in enumerate("abc"):
        cache.write(name, third)
        os.utime(folder / f"{name}.kernel", (age, age))
    assert cache.read("a") == third
    cache.write("d", third)
    assert sorted(path.stem for path in folder.iterdir()) == ["a", "c", "d"]
