"""The loops give the same results with Numba and without it, and trouble with Numba changes only the speed."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given

import mark1
from mark1 import compiled
from mark1.compiled import Loop
from mark1.simulation.fast import fast_forward, loop
from mark1.textbook import neuron
from tests.simulation.random_scenarios import SCENARIOS

pytest.importorskip("numba")
WIDE = {
    "machine": {"preset": "modern", "association": {"units": 2100, "threshold": 5}, "response": {"gain": 3}},
    "cards": {"letters": "A-F", "vary": {"shift": 1}},
    "steps": [{"train": {"trials": 200, "handicap": "10%"}}],
}


def both_ways(module, function, scenario, fast):
    """The arrays of a run with the plain loop, and with the compiled one."""
    found = []
    for own in (Loop(function, np.inf), fast):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("MARK1_COMPILE", raising=False)
            patch.setattr(module, "LOOP", own)
            run = mark1.run(scenario)
        assert own.is_compiled == (own is fast)
        found.append((run.summary, run.record.arrays))
    return found


@pytest.fixture
def compiled_loop(monkeypatch, pytestconfig):
    """Compiles a loop without LLVM's optimiser, which takes most of the time and must not change any result.

    Set NUMBA_OPT=3 to compile as users do. The machine code is kept in pytest's cache, apart from the user's own.
    """
    level = os.environ.get("NUMBA_OPT", "0")
    monkeypatch.setenv("NUMBA_OPT", level)
    monkeypatch.setenv("MARK1_CACHE", str(pytestconfig.cache.mkdir(f"numba-{level}")))

    def compile_loop(function):
        fast = Loop(function, 0)
        fast.compile()
        return fast

    return compile_loop


def test_the_mark_i_comes_out_the_same_to_the_last_bit(compiled_loop):
    fast = compiled_loop(loop.play_trials)

    def check(scenario):
        np.testing.assert_equal(*both_ways(fast_forward, loop.play_trials, scenario, fast))

    check(WIDE)  # whose activity is kept as lists
    given(SCENARIOS)(check)()


@pytest.mark.parametrize("step", [1, 1 / 3], ids=["whole numbers", "thirds, with ties that rounding decides"])
def test_so_does_the_neuron(compiled_loop, step):
    generator = np.random.default_rng(0)
    data = {"inputs": generator.integers(-3, 4, (300, 7)) * step, "labels": generator.integers(2, size=300)}
    scenario = {"model": "neuron", "data": {"table": {f"x{n}": column for n, column in enumerate(data["inputs"].T)}}}
    scenario["data"]["table"]["class"] = data["labels"]
    plain, fast = both_ways(
        neuron, neuron.correct_rows, scenario | {"neuron": {"passes": 20}}, compiled_loop(neuron.correct_rows)
    )
    assert plain[0]["updates"] > 1000
    np.testing.assert_equal(plain, fast)


def twice(numbers):
    return 2 * numbers


def untypeable(numbers):
    return {"numbers": numbers, 1: object()}["numbers"] * 2


def test_numba_is_loaded_only_when_the_work_repays_it(tmp_path, monkeypatch):
    monkeypatch.delenv("MARK1_COMPILE", raising=False)
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path))
    first, later = Loop(twice, compiling_s=20), Loop(twice, compiling_s=20)
    first.expect(10)
    with ThreadPoolExecutor(1, initializer=compiled.never_stall) as watched:
        watched.submit(first.expect, 100).result()
    assert not first.is_compiled
    first.expect(100)
    assert first(np.arange(3)).tolist() == [0, 2, 4] and first.is_compiled
    later.expect(compiled.LOADING_S)
    assert not later.is_compiled
    later.expect(10)  # which is enough, now that the machine code is kept
    assert later.is_compiled


@pytest.mark.parametrize("trouble", ["cannot be imported", "cannot compile", "has no cache"])
def test_trouble_with_numba_changes_no_result(trouble, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("MARK1_COMPILE", "always")
    monkeypatch.setenv("MARK1_CACHE", str(tmp_path / ("a file" if trouble == "has no cache" else "cache")))
    if trouble == "cannot be imported":
        monkeypatch.setitem(sys.modules, "numba", None)
    troubled = Loop(untypeable if trouble == "cannot compile" else twice, 0)
    assert [troubled(np.arange(3)).tolist() for _ in range(2)] == [[0, 2, 4]] * 2
    assert trouble == "has no cache" or not troubled.is_compiled
