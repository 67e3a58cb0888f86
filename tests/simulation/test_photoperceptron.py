"""The settings from the theory of 1958: feedback, the mean, beta, trial and error, and a projection area."""

import numpy as np
import pytest
from matplotlib.text import Text
from scipy import stats

import mark1
from mark1.api.entry import prepare
from mark1.studies.published.photoperceptron import FIGURE_8, STIMULI, System, _by_response, _recall, _trained
from tests.console.sessions import do, frame, opened

# Units 0 to 2 serve class A, and 3 to 5 class B. Each unit copies the cell of its number.
SMALL = {
    "machine": {
        "preset": "photoperceptron",
        "retina": {"rows": 1, "columns": 6},
        "association": {"wiring": "direct"},
        "potentiometers": {"start": [1, 2, 0, 2, 5, 0]},
    },
    "cards": {"classes": {"A": {"bitmap": "XX.X.."}, "B": {"bitmap": "..X.XX"}}},
    "training": {"order": "listed"},
    "steps": [{"train": {"trials": 1}}],
}
START = np.array([1, 2, 0, 2, 5, 0])
LETTERS = {"machine": {"preset": "photoperceptron"}, "cards": {"letters": "EXO", "vary": {"shift": 1}}}


def gains(**overrides):
    return (
        mark1.run(SMALL, overrides={key.replace("_", "."): value for key, value in overrides.items()}).weights[-1]
        - START
    )


def test_a_trial_with_feedback_worked_by_hand():
    """Card A fires units 0, 1 and 3. A's mean is 1.5 and B's is 2, so B comes on, and the operator forces A."""
    events = []
    run = mark1.run(SMALL, trace=events.append)
    sets = run.setup.parts.sets
    seen = [
        (each.kind, each.instant.time_s, each.instant.response, each.instant.silenced(sets).tolist())
        for each in events[2:]
    ]
    assert seen == [
        ("expose", 2, None, []),
        ("fire", 2.5, None, []),
        ("read", 2.75, 1, [0, 1]),
        ("press", 2.75, 0, [3]),
        ("release", 3.75, 0, [3]),
    ]
    assert events[3].instant.active.tolist() == [0, 1, 3] and events[3].instant.sums is None
    assert (events[4].instant.sums.tolist(), events[-1].instant.sums.tolist()) == ([1.5, 2], [2.5, 2])
    assert "R1 silences the other source sets" in str(events[4])
    assert run.weights[-1].tolist() == [2, 3, 0, 2, 5, 0] == mark1.run(SMALL).weights[-1].tolist()
    assert run.trials["time_s"].tolist() == [2.75]


def test_the_sum_and_the_mean_can_pick_different_winners():
    assert not gains(machine_response_decision="largest").any()  # 3 against 2: right already
    assert gains(machine_response_feedback=False).tolist() == [1, 1, 0, -1, 0, 0]  # the rival is driven down too


@pytest.mark.parametrize(
    ("system", "expected", "totals"),
    [
        ("alpha", [1, 1, 0, 0, 0, 0], [2, 0]),  # as many as are active
        ("beta", [1 / 2, 1 / 2, 0, 1 / 3, 1 / 3, 1 / 3], [1, 1]),  # the same for every set
        ("gamma", [1 / 3, 1 / 3, -2 / 3, 0, 0, 0], [0, 0]),
    ],
)
def test_each_system_gives_the_totals_of_the_papers_table_1(system, expected, totals):
    gained = gains(training_system=system)
    assert gained == pytest.approx(expected) and gained.reshape(2, 3).sum(axis=1) == pytest.approx(totals)


def test_under_beta_a_set_with_no_active_unit_still_gains_its_total():
    assert gains(training_system="beta", cards_classes_A_bitmap="...X..") == pytest.approx([1 / 3] * 6)


def test_trial_and_error_punishes_or_rewards_the_response_that_is_on():
    assert gains(training_rule="reward").tolist() == [0, 0, 0, -1, 0, 0]
    assert gains(training_rule="reward", machine_response_decision="largest").tolist() == [1, 1, 0, 0, 0, 0]
    assert gains(training_rule="reward", machine_response_feedback=False).tolist() == [1, 1, 0, -1, 0, 0]


def test_on_one_binary_r_unit_trial_and_error_is_forced_learning():
    forced, rewarded = (mark1.run("e-vs-x", overrides={"training.rule": rule}) for rule in ("forced", "reward"))
    assert forced.weights[-1].any() and (forced.weights[-1] == rewarded.weights[-1]).all()


def test_trial_and_error_teaches_a_binary_code_without_saying_which_lamp_was_wrong():
    run = mark1.run({"cards": {"letters": "EXOT"}, "steps": [{"train": {"trials": 200, "rule": "reward"}}, "test"]})
    assert run.summary["r_units"] == 2 and run.summary["steps"][-1]["accuracy"] == 1


def test_under_gamma_the_sum_and_the_mean_score_alike_and_under_alpha_they_do_not():
    def recall(system, decision):
        return _recall(System(system=system, decision=decision, side=20), (100, 100)).mean

    assert recall("gamma", "largest") == pytest.approx(recall("gamma", "mean"), abs=0.005)
    assert recall("alpha", "largest") + 0.1 < recall("alpha", "mean")


def test_the_papers_figure_8_holds_on_wirings_that_reproduce_does_not_use():
    for units, printed in FIGURE_8.items():
        for count, published in zip(STIMULI, printed, strict=True):
            runs = _trained(System(units).scenario((count, count)), seeds=range(100, 100 + (4 if count > 100 else 24)))
            assert np.mean([_by_response(run) for run in runs]) == pytest.approx(published, abs=0.03)


def test_the_built_in_scenarios_show_what_they_say():
    def mean(name, measure, **changes):
        return np.mean([mark1.run(name, seed, changes).headline()[measure] for seed in range(100, 106)])

    assert min(mean("photoperceptron", f"accuracy: {name}") for name in ("forced", "trial and error")) > 0.8
    assert (
        0.7 > mean("projection-area", "accuracy") > mean("projection-area", "accuracy", **{"machine.projection": None})
    )


def test_feedback_lets_a_program_drive_one_response_only():
    sim = mark1.Simulator(SMALL | {"steps": []})
    assert sim.show("A").answer == "B" and sim.time_s == 2.75
    sim.press([1, 0.5], "2 s")
    assert (sim.weights - START).tolist() == [2, 2, 0, 0, 0, 0]


def test_a_unit_that_dies_during_the_race_is_not_counted():
    run = mark1.run(SMALL, overrides={"faults": [{"kind": "dead-unit", "units": [3], "at": "2.6 s"}]})
    assert run.trials["answer"].tolist() == ["A"] and (run.weights[-1] == START).all()


PROJECTED = {"machine.projection": {"units": 800, "spread": 1.5}, "steps": [{"train": {"trials": 60}}, "test"]}


def test_a_projection_units_wires_grow_exponentially_rarer_with_distance():
    board = prepare(LETTERS, overrides=PROJECTED).parts.projection
    assert (np.bincount(board.centres) == 2).all()
    rows, columns = np.divmod(np.hstack([board.excitatory, board.inhibitory]), 20)
    row, column = np.divmod(board.centres[:, None], 20)
    away = np.hypot(rows - row, columns - column)[((abs(row - 9.5) < 7) & (abs(column - 9.5) < 7)).ravel()]
    distances, cells = np.array([0, 1, 2, 3]), np.array([1, 4, 4, 4])
    counts, expected = np.array([(away == each).sum() for each in distances]), cells * np.exp(-distances / 1.5)
    assert stats.chisquare(counts, expected * counts.sum() / expected.sum()).pvalue > 0.001


def test_a_card_passes_through_both_layers_and_a_stored_run_keeps_them(tmp_path):
    run = mark1.run(LETTERS, overrides=PROJECTED)
    card = np.random.default_rng(1).random((20, 20)) < 0.4
    wires, on = run.tables()["wiring"], card.ravel()
    for layer in (0, 1):
        own = wires["layer"] == layer
        signs = np.where(wires["kind"][own] == "excitatory", 1, -1)
        on = np.bincount(wires["a_unit"][own], signs * on[wires["origin"][own]]) >= 2
    stored = run.save(tmp_path / "run")
    assert on.any() and (mark1.Simulator(mark1.load(stored), seed=7).look(card).firing == on).all()
    assert mark1.run(stored).summary["same_as_original"]
    page = (stored / "report.html").read_text("utf-8")
    assert "a projection area as in the theory of 1958" in page and "feedback as in the theory of 1958" in page


@pytest.mark.parametrize(
    ("figure", "words"),
    [
        ("wiring", {"feedback, which silences", "projection area (theory of 1958)"}),
        ("timeline", {"projection area", "set of R2", "mean"}),
    ],
)
def test_the_figures_show_the_feedback_and_the_first_layer(figure, words):
    drawn = mark1.run(LETTERS, overrides=PROJECTED).figure(figure)
    assert words <= {text.get_text().replace("\n", " ") for text in drawn.findobj(Text)}


def test_the_panel_shows_the_race():
    session, seen = opened(SMALL), []
    for _ in range(5):
        session.panel.cursor.next_event()
        seen.append(frame(session))
    assert [(each["firing"], each["response"]) for each in seen] == [(None, None), (3, None), (1, 1), (2, 0), (2, 0)]
    assert seen[1]["lamps"] is None
    assert "silences its rivals' dials. The machine says B, which is wrong." in seen[2]["sentence"]
    assert seen[3]["sentence"].startswith("Wrong: it said B, but this is A. The teacher forces A on")
    do(session, "seek", step=0, done=0)
    assert frame(session)["firing"] is None


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"machine.response.decision": "sign"}, "needs one response to win"),
        ({"machine.response.source_sets": "shared"}, "feedback could silence none"),
        ({"machine.response": {"feedback": "no", "source_sets": "shared"}}, "is just the largest sum"),
        ({"machine.response.coding": "binary"}, "one R-unit for each class"),
        ({"machine.response.feedback": False, "training.system": "beta"}, "beta system needs one response to win"),
        ({"machine.response.feedback": False, "machine.response.delay": "1 s"}, "no effect without feedback"),
        ({"training.pulse": "until-right"}, "forced response is on at once"),
        ({"machine.projection": {}}, "behind a projection area"),
        ({"machine.projection": "yes"}, r"Write \{\} for the defaults"),
        ({"machine.projection": {"units": 10**8}, "machine.association": {"units": 6}}, "past the memory limit"),
        ({"steps": [{"set": {"machine.projection.threshold": 1}}]}, "built into the machine"),
    ],
)
def test_a_combination_that_means_nothing_is_refused(changes, message):
    with pytest.raises(mark1.InputError, match=message):
        mark1.run(SMALL, overrides=changes)
