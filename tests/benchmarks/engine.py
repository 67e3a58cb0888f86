"""The Mark I against scripts that ignore the hardware, and against itself on harder work."""

import compileall
import os
from pathlib import Path

import numpy as np
from sklearn.linear_model import Perceptron

import mark1
from tests.benchmarks import plain
from tests.benchmarks.timing import faster, measured, medians, process, within

HERE = Path(__file__).parent


def letters(trials=20_000, **changes):
    overrides = {"machine.association.units": 512, "steps.0.train.trials": trials}
    return lambda: mark1.run("e-vs-x", 0, overrides | {key.replace("__", "."): to for key, to in changes.items()})


def fresh_cards():
    times, (run, (accuracy, share)) = medians(letters(), lambda: plain.e_against_x(512, 20_000))
    test = run.summary["steps"][-1]
    assert min(test["accuracy"], accuracy) > 0.95 and abs(test["active_share"] - share) < 0.03
    faster("20,000 freshly placed letters", *times, 6)


def training_alone():
    scenario = {
        "machine": {"preset": "ideal", "response": {"coding": "one-hot", "source_sets": "shared"}},
        "cards": {"letters": "A-H", "size": 14, "vary": {"shift": 3}, "copies": 2500},
        "steps": [{"train": {"passes": 50}}],
    }
    setup = mark1.run(scenario | {"steps": [{"train": {"trials": 1}}]}).setup
    deck = setup.trial_tasks[0].deck
    firing = np.ascontiguousarray(setup.parts.plugboard.net(deck.typical() >= 128).T >= 2, np.float32)
    peer = Perceptron(fit_intercept=False, max_iter=50, tol=None)
    times, (run, _) = medians(lambda: mark1.run(scenario), lambda: peer.fit(firing, deck.classes), rounds=3)
    ours = (firing @ run.weights[-1].reshape(8, -1).T).argmax(axis=1)
    assert len(firing) == 20_000 and abs((ours == deck.classes).mean() - peer.score(firing, deck.classes)) < 0.02
    faster(f"50 passes over 20,000 cards ({run.summary['steps'][0]['corrections']:,} corrections)", *times, 2)


def whole_process():
    compileall.compile_dir(Path(mark1.__file__).parent, quiet=1)  # as an installation does
    times, (ours, theirs) = medians(process("-m", "mark1", "run", "e-vs-x", "--no-report"), process(HERE / "plain.py"))
    assert float(theirs.split()[0]) > 0.95 and "99.5% right" in ours
    faster("mark1 run e-vs-x --no-report, whole process", *times, 4)


def mnist():
    if not (path := os.environ.get("MARK1_MNIST")):
        return print("MNIST is left out: set MARK1_MNIST to the path of an mnist.npz in the Keras layout.")
    rounds = [[measured(HERE / "digits.py", side, path) for side in ("mark1", "plain")] for _ in range(3)]
    times, memory, errors = np.median(np.array(rounds, float), axis=0).T
    assert errors.max() < 450
    faster("MNIST, 16,000 A-units, ten passes", *times, 1.3)
    return print("    {:.0f} MB against {:.0f} MB; {:.0f} errors against {:.0f}".format(*memory, *errors))


def long_wait():
    laws = {
        "decay": {"decay_time": "8 h"},
        "unequal decay and creep": {"decay_time": "8 h", "decay_spread": "30%", "creep_spread": "0.1 / h"},
        "retention": {"retention": [["20 s", 1], ["1 year", 0.05]], "retention_spread": "40%"},
    }
    for name, law in laws.items():
        year, second = (
            letters(machine__potentiometers=law, steps=[{"train": {"trials": 100}}, {"wait": length}])
            for length in ("1 year", "1 s")
        )
        within(f"A year's wait with {name}, against a second's", *medians(year, second, rounds=15)[0], 2)


def by_hand():
    cards = np.random.default_rng(0).integers(2, size=(1000, 20, 20))
    names, rows = ["E", "X"] * 500, cards.reshape(1000, 1, 400).astype(float)
    sim, peer = mark1.Simulator({"cards": {"letters": "EX"}}), Perceptron().partial_fit(rows[0], ["E"], ["E", "X"])

    def ours():
        return [(sim.show(card).answer, sim.teach(name)) for card, name in zip(cards, names, strict=True)]

    def theirs():
        return [(peer.predict(row), peer.partial_fit(row, [name])) for row, name in zip(rows, names, strict=True)]

    faster("show and teach, against predict and partial_fit", *medians(ours, theirs)[0], 2)


def everything_on():
    kinds = "stuck-motor", "reversed-motor", "dead-unit", "dead-photocell", "stuck-photocell", "dim-lamp"
    faults = [{"kind": kind, "about_every": "2 h", "lasts": "20 min"} for kind in kinds]
    faults.append({"kind": "jolt", "about_every": "2 h", "size": 0.1})
    worn = letters(
        machine__potentiometers__decay_time="8 h", machine__potentiometers__creep_spread="0.1 / h", faults=faults
    )
    times, (run, _) = medians(worn, letters())
    within(f"Decay, creep and {run.summary['faults']} faults, against none", *times, 3)


def growth():
    def copies(number):
        return letters(cards__copies=number, steps=[{"train": {"passes": 2}}])

    for what, large, usual in (
        ("trials", letters(200_000), letters()),
        ("A-units", letters(machine__association__units=5120), letters()),
        ("cards", copies(50_000), copies(5000)),
    ):
        within(f"Ten times the {what}", *medians(large, usual, rounds=3)[0], 11)

    def calls(count, step):
        sim = mark1.Simulator({"cards": {"letters": "EX"}})
        return [sim.wait(step) if step != "test" else sim.do(step) for _ in range(count)]

    for step in ("1 h", "test"):
        times, _ = medians(*(lambda count=count, step=step: calls(count, step) for count in (4000, 400)), rounds=1)
        within(f"Ten times the calls of a Simulator ({step})", *times, 11)


def million_trials():
    job = "import mark1; mark1.run('e-vs-x', 0, {'machine.association.units': 512, 'steps.0.train.trials': 10**6})"
    seconds, memory, _ = measured("-c", job)
    print(
        f"A million trials: {seconds:.1f} s and {memory:.0f} MB, target 300 MB: {'met' if memory < 300 else 'MISSED'}"
    )


def many_corrections():
    """The script's time does not depend on its mistakes, and ours does."""
    drift = {"decay_time": "8 h", "creep_spread": "0.1 / h"}
    works = {
        "a trainer who errs in 20%": (letters(training__trainer_error="20%"), 3),
        "forced learning": (letters(training__rule="forced"), 2.5),
        "spontaneous learning": (letters(training__rule="spontaneous"), 2),
        "decay and creep": (letters(training__trainer_error="15%", machine__potentiometers=drift), 2.5),
    }
    (*times, theirs), (*runs, _) = medians(
        *(work for work, _ in works.values()), lambda: plain.e_against_x(512, 20_000)
    )
    for (name, (_, goal)), ours, run in zip(works.items(), times, runs, strict=True):
        faster(f"With {name} ({run.summary['steps'][0]['corrections']:,} corrections)", ours, theirs, goal)


def main():
    for pair in (million_trials, mnist, fresh_cards, many_corrections, training_alone, whole_process, by_hand):
        pair()
    for pair in (long_wait, everything_on, growth):
        pair()
