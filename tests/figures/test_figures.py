"""The figures show the run's own numbers, and fit on the page."""

import io
import re

import matplotlib
import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from PIL import Image

import mark1
from mark1.analysis.trial_trace import TrialTracer
from mark1.figures.films import gif
from mark1.figures.perceptron import FIGURES, answers, retina
from mark1.figures.perceptron.time_axis import COLUMNS, TimeAxis
from mark1.figures.styled_figure import StyledFigure
from mark1.wording import interval, span
from tests.figures.layout import layout_faults

STILL = [name for name, drawing in FIGURES.items() if not drawing.animated]
NEED_A_TEST = {"confusion", "mistakes"}
pytestmark = pytest.mark.filterwarnings("error")


def words(figure):
    return [
        text.get_text().replace(r"\$", "$").replace("\n", " ") for text in figure.findobj(Text) if text.get_visible()
    ]


def labelled(axes, start):
    """The one artist whose label starts so."""
    (artist,) = (each for each in axes.get_children() if str(each.get_label()).startswith(start))
    return artist


def assert_fits(figure):
    assert not layout_faults(figure)


@pytest.mark.parametrize(
    ("step", "names", "impossible"),
    [
        ({"wait": 0}, STILL, {*NEED_A_TEST, "timeline"}),
        ({"train": {"trials": 1}}, ["drift", "learning", "ledger", "twin", "timeline", *NEED_A_TEST], NEED_A_TEST),
        ({"test": {"trials": 1}}, ["drift", "learning", "timeline", *NEED_A_TEST], set()),
    ],
    ids=["wait", "train", "test"],
)
def test_a_run_of_next_to_nothing_is_drawn_or_says_why_not(step, names, impossible):
    run, refused = mark1.run("tiny", overrides={"steps": [step]}), set()
    for name in names:
        try:
            assert_fits(run.figure(name))
        except mark1.InputError:
            refused.add(name)
    assert refused == impossible


def test_ten_minutes_and_a_week_both_get_room(week):
    axes = week.figure().axes[0]
    ends = [0, *(step["end_s"] for step in week.summary["steps"])]
    across = (axes.transData + axes.transAxes.inverted()).transform([(time, 0) for time in ends])[:, 0]
    assert np.diff(across).min() > 0.15
    training, waiting, _ = np.diff(ends) / np.diff(across)
    assert f"machine time (shaded waits squeezed {waiting / training:.0f}×)" in words(axes.figure)
    assert TimeAxis([week], linear_time=True).place(np.array(ends)) == pytest.approx(np.divide(ends, ends[-1]))


def test_time_can_be_cut_and_logarithmic(week):
    axes = week.figure(since="1 min", until=6000, log_time=True).axes[0]
    assert axes.get_xlim() == (60, 6000)
    assert (axes.transData + axes.transAxes.inverted()).transform((600, 0))[0] == pytest.approx(0.5)


def test_a_long_run_that_learns_at_once_shows_its_beginning():
    run = mark1.run("e-vs-x", overrides={"steps": [{"train": {"trials": 40_000}}], "cards.vary.shift": 1})
    assert "machine time (logarithmic)" in words(run.figure())
    assert "training trials (logarithmic)" in words(run.figure("learning"))


def test_drift_draws_the_chosen_units_and_the_envelope(week):
    axes = week.figure(units=[7, 3]).axes[0]
    for unit in (7, 3):
        expected = np.column_stack([week.times, week.weights[:, unit]])
        np.testing.assert_array_equal(labelled(axes, f"w{unit}").get_xydata(), expected)
    envelope = labelled(axes, "range of all").get_paths()[0].vertices[:, 1]
    assert (envelope.min(), envelope.max()) == (week.weights.min(), week.weights.max())
    assert "end stop at +30 ↑ off the scale" in words(axes.figure)


def test_drift_marks_steps_faults_and_stops(awkward):
    assert {"stuck motor", "dead unit", "jolt", "set", "wait 1 day", "end stop at +1"} <= set(words(awkward.figure()))


def test_many_samples_are_thinned_and_the_ends_kept():
    run = mark1.run("overnight", overrides={"probe.samples": 1500, "machine.association.units": 20})
    samples = TimeAxis([run]).visible(run.times)
    assert len(samples) <= COLUMNS + 2 < len(run.times) / 3
    assert (samples[0], samples[-1]) == (0, len(run.times) - 1)


def test_runs_that_share_a_figure_are_named_by_what_differs():
    one, other = (mark1.run("tiny", overrides={"training.pulse": pulse}) for pulse in ("1 s", "2 s"))
    assert {"length of a pulse: 1 s", "length of a pulse: 2 s"} <= set(words(one.figure(beside=[other])))


def test_any_number_of_runs_are_grouped_by_their_settings():
    def run(pulse, system, seed):
        changes = {
            "training.pulse": f"{pulse} s",
            "training.system": system,
            "machine.potentiometers.speed_spread": 0.2,
        }
        return mark1.run("tiny", seed, changes | {"steps": [{"train": {"trials": 4}}]})

    runs = [
        run(pulse, system, seed) for pulse in (10, 1, 2, 3, 90) for system in ("alpha", "gamma") for seed in range(3)
    ]
    figure = runs[0].figure(beside=runs[1:])
    assert_fits(figure)
    assert {"reinforcement system: gamma", "length of a pulse"} <= set(words(figure))
    assert [label.get_text() for label in figure.axes[-1].get_yticklabels()] == ["1 s", "2 s", "3 s", "10 s", "90 s"]
    sizes = figure.axes[1].lines
    assert len(sizes) == 10
    assert sizes[0].get_ydata().compressed()[-1] == pytest.approx(np.mean([abs(run.weights[-1]) for run in runs[:3]]))


def assert_causes_add_up(ledger, net):
    curves = [line.get_ydata() for line in ledger.axes[0].lines]
    assert len(curves) > 4 and any(np.array_equal(curve, net) for curve in curves)
    np.testing.assert_allclose(sum(curves) - net, net, atol=1e-4)


def test_the_causes_of_one_unit_add_up_to_its_net_movement(week):
    assert_causes_add_up(week.figure("ledger", units=5), week.weights[:, 5])


def test_learning_has_the_chance_line_and_counts_every_correction():
    run = mark1.run("alphabet")
    above, below = run.figure("learning").axes
    assert [1 / 26] * 2 in [list(line.get_ydata()) for line in above.lines]
    train = run.summary["steps"][0]
    assert below.lines[0].get_xydata()[-1].tolist() == [train["trials"], train["corrections"]]


def test_confusion_counts_each_answer_in_its_own_column(awkward):
    axes, trials = awkward.figure("confusion").axes[0], awkward.trials
    answers = [*awkward.classes, "(no such code)", "(undecided)"]
    tested = trials["step"] == 5
    pairs = list(zip(trials["class"][tested], trials["answer"][tested], strict=True))
    expected = [[50 * pairs.count((shown, answer)) for answer in answers] for shown in awkward.classes]
    assert np.any(expected, axis=0)[-2:].any()
    assert axes.collections[0].get_array().tolist() == expected


def test_the_histogram_tells_the_share_at_the_stops(awkward):
    share = np.mean(abs(awkward.weights[-1]) == 1)
    assert share > 0.1
    free, every = sorted(bars.get_data().values.sum() for bars in awkward.figure("histogram").axes[-1].patches)
    assert (every, every - free) == pytest.approx((100, 100 * share))


def test_receptive_fields_worked_by_hand():
    run = mark1.run("tiny", overrides={"machine.potentiometers.start": [1, 10, 0, 0], "steps": [{"wait": 0}]})
    assert retina.projected(run, 0).tolist() == [[[11, -9, 1], [9, 0, 0], [10, 0, 0]]]


def test_a_close_up_is_of_the_trial_that_was_run(awkward):
    tracer, trials = TrialTracer(awkward), awkward.trials
    for row in (0, 7, 8, 59):
        seen = tracer.trial((0, row), moments=5)
        (reading,) = (event.instant for event in seen.events if event.kind == "read")
        assert (reading.time_s, len(reading.active)) == (trials["time_s"][row], trials["active"][row])
    np.testing.assert_array_equal(
        seen.instants[-1].weights, awkward.weights[awkward.times == seen.instants[-1].time_s][0]
    )


def test_the_timeline_shows_a_motor_sticking():
    run = mark1.run("tiny", overrides={"faults": [{"kind": "stuck-motor", "units": [2], "at": "2.75 s"}]})
    figure = run.figure("timeline", trial=1)
    travelled = [line.get_ydata()[-1] for line in figure.axes[3].lines if len(line.get_ydata()) > 2]
    assert sorted(travelled) == [-1, -1, -0.25]
    assert "stuck motor " in words(figure)


def test_a_time_reads_the_same_on_a_figure_and_in_the_report():
    run = mark1.run("tiny", overrides={"steps": [{"train": {"trials": 2}}, {"wait": "1 day 6 min 45 s"}, {"test": {}}]})
    ticks = [label.get_text() for label in run.figure().axes[1].get_xticklabels()]
    assert span(run.summary["steps"][2]["start_s"]) in ticks


@pytest.mark.parametrize(("changes", "flat"), [({}, True), ({"machine.potentiometers.decay_time": "1 year"}, False)])
def test_a_flat_line_says_why_and_what_to_set(changes, flat):
    run = mark1.run("tiny", overrides={"steps": [{"train": {"trials": 2}}, {"wait": "1 week"}]} | changes)
    assert any("machine.potentiometers.decay_time" in text for text in words(run.figure())) == flat


def test_only_decks_that_are_shown_get_a_line_and_small_counts_an_interval():
    steps = [{"train": {"trials": 20, "deck": "noisy"}}, {"test": {"trials": 4, "deck": "noisy"}}]
    run = mark1.run("tiny", overrides={"decks": {"noisy": {"vary": {"noise": "10%"}}}, "steps": steps})
    figure = run.figure("learning")
    curve, dot = labelled(figure.axes[0], "accuracy on"), labelled(figure.axes[0], "a test of")
    assert curve.get_ydata()[-1] == run.accuracy["noisy"][-1]
    accuracy = run.summary["steps"][1]["accuracy"]
    assert figure.axes[0].collections[0].get_segments()[0][:, 1] == pytest.approx(interval(accuracy, 4))
    assert dot.get_ydata() == [accuracy]
    said = " ".join([*words(figure), *run.report_content().paragraphs])
    assert "main deck" not in said and said.count("cards (95% interval") == 2 and "a test of 4 cards" in said


@pytest.mark.parametrize("steps", [[{"wait": 0}], [{"show": {"letter": "A", "teach": "a"}}]], ids=["idle", "taught"])
def test_a_machine_with_no_deck_has_a_whole_report(steps, tmp_path):
    run = mark1.run({"cards": {"classes": {"a": [], "b": []}}, "steps": steps})
    assert "left out" not in (run.save(tmp_path / "run") / "report.html").read_text(encoding="utf-8")
    assert [scores[-1] for scores in run.accuracy.values()] == [1] * ("show" in steps[0])
    for name in ("cards", "wiring", "generalisation"):
        with pytest.raises(mark1.InputError, match="no deck"):
            run.figure(name)


def test_the_mistakes_are_the_very_cards_that_were_misread():
    steps = [{"train": {"trials": 30}}, {"test": {"trials": 2500}}]
    run = mark1.run("e-vs-x", overrides={"cards.vary.noise": "10%", "steps": steps})
    rows = np.flatnonzero((run.trials["step"] == 1) & (run.trials["class"] != run.trials["answer"]))
    assert run.trials["trial"][rows].max() > 2048
    readings = run.classify(list(answers.shown_light(run, 1, rows[::9]).reshape(-1, 20, 20)))
    assert [reading.answer or "(undecided)" for reading in readings] == run.trials["answer"][rows[::9]].tolist()
    assert f"E against X: 40 of the {len(rows)} misread cards" in words(run.figure("mistakes"))


def test_a_misread_picture_keeps_its_number():
    pictures = {"x_train": np.random.default_rng(0).random((1100, 20, 20)), "y_train": np.arange(1100) % 2}
    run = mark1.run({"cards": {"dataset": pictures}, "steps": ["test"]})
    assert re.search(r"….*\[10\d\d\]", " ".join(words(run.figure("mistakes"))))


def test_generalisation_is_good_where_training_was_and_outlines_it():
    changes = {"cards.vary.shift": {"x": [-5.5, -4.5], "y": [2, 4]}, "cards.vary.rotate": [20, 30]}
    position, rotation, *_ = mark1.run("new-positions", overrides=changes).figure("generalisation").axes
    scores = position.collections[0].get_array()  # rows from 10 up to 10 down, and columns from 10 left
    assert scores[13, 5] > 90 and scores[:, 12:].mean() < 65
    assert position.patches[0].get_bbox().bounds == (-5.5, 2, 1, 2) and position.yaxis_inverted()
    angles, accuracy = max(rotation.lines, key=lambda line: len(line.get_xdata())).get_data()
    assert np.interp(25, angles, accuracy) > 0.9 > np.interp(-25, angles, accuracy)
    assert rotation.patches[0].get_bbox().intervalx.tolist() == [20, 30]


def test_the_wiring_worked_by_hand():
    run = mark1.run("tiny", overrides={"machine.potentiometers.start": [1, 10, 100, 300], "steps": [{"wait": 0}]})
    axes = run.figure("wiring", card="L").axes[0]
    said = {text.get_text() for text in axes.texts}
    assert said >= {"0", "3", "2", "1", "+1", "+10", "+100", "+300", "sum +110", "means L"}
    assert sum(len(wires.get_offsets()) for wires in axes.collections if isinstance(wires, PathCollection)) == 15


@pytest.mark.parametrize(
    ("preset", "meanings"),
    [("mark1", {"A or B", "C or D", "A or C", "B or D"}), ("modern", {"means A", "not B", "not C", "not D"})],
)
def test_the_wiring_says_which_classes_each_lamp_stands_for(preset, meanings):
    run = mark1.run({"machine": {"preset": preset}, "cards": {"letters": "A-D"}, "steps": [{"train": {"passes": 9}}]})
    said = meanings & {*words(run.figure("wiring"))}
    assert len(said) == run.summary["r_units"] and all("A" in each or "not" in each for each in said)


def test_the_drift_marks_where_a_wait_falls_below_good_enough(week):
    wait, figure = week.summary["steps"][1], week.figure()
    (mark,) = (line for line in figure.axes[1].lines if line.get_marker() == "v")
    assert mark.get_xydata().tolist() == [[wait["start_s"] + wait["lasted_s"], 0.9]]
    assert span(wait["lasted_s"]) in mark.get_label()
    assert f"first fell below 90% after {span(wait['lasted_s'])}" in week.report_content().paragraphs[1]


def test_the_ledger_draws_whatever_terms_a_law_names():
    def law(shafts, seconds):
        return dict.fromkeys(
            ("net", "rust", "warm_air", "dust", "a_very_long_name_too"), shafts.normal * seconds / 1000.0
        )

    run = mark1.run("tiny", overrides={"steps": [{"train": {"trials": 2}}, {"wait": "1 min"}]}, law=law)
    figure = run.figure("ledger", units=1)
    assert_fits(figure)
    assert_causes_add_up(figure, run.weights[:, 1])
    assert {"net", "rust", "warm air", "net movement"} <= {text.split("  ")[0] for text in words(figure)}
    assert "warm air" in " ".join(run.report_content().paragraphs)


def test_a_run_made_by_hand_is_drawn_or_says_why_not(tmp_path):
    simulator = mark1.Simulator("tiny")
    for name in "TL":
        simulator.show(name)
        simulator.teach(name)
    simulator.weights = [1, 2, 3, 4]
    simulator.wait("1 h")
    run = simulator.result()
    for name in ("drift", "ledger", "twin", "histogram", "wiring"):
        assert_fits(run.figure(name))
    with pytest.raises(mark1.InputError, match="no trial to draw"):
        run.figure("timeline")
    assert labelled(run.figure("learning").axes[0], "accuracy on").get_xdata().max() == 2
    assert "shown 2 cards from Python" in run.report_content().paragraphs[1]


def test_a_simulator_and_a_reading_are_pictures_of_the_card():
    def amber(png):
        return (np.array(Image.open(io.BytesIO(png))) == (255, 200, 69)).all(axis=2).mean()

    simulator = mark1.Simulator("tiny")
    assert amber(simulator._repr_png_()) == 0
    assert amber(simulator.show("T")._repr_png_()) > 0.05
    assert amber(simulator._repr_png_()) > 0.03


def test_options_can_be_given_as_they_are_typed(week):
    typed = week.figure(**{"units": "3,5-6", "log-time": "yes"})
    assert {"w3", "w5", "w6", "machine time (logarithmic)"} <= set(words(typed))


def test_the_animation_is_a_gif_that_moves_on_white(tmp_path):
    changes = {"machine.potentiometers.decay_time": "1 h", "steps": [{"train": {"trials": 2}}, {"wait": "1 h"}]}
    path = mark1.run("tiny", overrides=changes | {"probe.samples": 6}).plot(tmp_path / "a.gif", "animation")
    with Image.open(path) as film:
        frames = [film.seek(n) or np.array(film.convert("RGB")) for n in range(film.n_frames)]
    dials = {frame[200:600, 400:950].tobytes() for frame in frames}
    assert len(dials) > 10
    assert all((frame[0] == 255).all() for frame in frames)


def test_each_frame_of_a_gif_is_the_figure_as_it_then_was():
    figure, colours = StyledFigure("paper"), ["#D55E00", "#0072B2", "#D55E00", "#FFFFFF"]
    square = figure.add_artist(Rectangle((0, 0), 0.5, 0.5, linewidth=0, animated=True))

    def frames():
        for place, colour in enumerate(colours):
            square.set(color=colour, x=0.5 * (place == 2))
            yield 0.1

    with Image.open(io.BytesIO(gif(figure, frames()))) as film:
        shown = [film.seek(n) or np.array(film.convert("RGB"))[-10, [10, -10]].tolist() for n in range(film.n_frames)]
    red, blue, white = [213, 94, 0], [0, 114, 178], [255, 255, 255]
    assert shown == [[red, white], [blue, white], [white, red], [white, white]]


@pytest.mark.parametrize("name", ["receptive", "confusion"])
def test_matplotlibs_settings_are_neither_changed_nor_obeyed(week, name):
    usual = week.figure(name).png()
    own = {"font.size": 40, "text.usetex": True, "image.origin": "lower", "image.aspect": "auto", "image.lut": 2}
    own |= {"lines.linestyle": ":", "axes.grid": True, "patch.force_edgecolor": True, "path.sketch": (1, 100, 2)}
    with matplotlib.rc_context(own):
        assert week.figure(name).png() == usual
        assert matplotlib.rcParams["font.size"] == 40


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("drfit", {}, 'Did you mean "drift"?'),
        ("drift", {"units": [240]}, "numbered from 0 to 239"),
        ("drift", {"since": "90"}, "has no unit"),
        ("drift", {"since": "2 weeks"}, "nothing in that range"),
        ("drift", {"style": "poster"}, "no style"),
        ("drift", {"width": "3.4"}, "with its unit"),
        ("drift", {"width": "86in"}, "from 3in"),
        ("cards", {"log_time": True}, 'no option "log-time"'),
        ("cards", {"deck": "serif"}, "no deck"),
        ("confusion", {"step": 1}, "is not a test"),
        ("timeline", {"step": "wait"}, "showed no cards"),
        ("timeline", {"trial": 0}, "no trial 0"),
        ("timeline", {"trial": "first"}, "trial: .* is not a number"),
        ("wiring", {"card": "Q"}, 'no class "Q"'),
        ("animation", {}, "not one figure"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_reason(week, name, options, message):
    with pytest.raises(mark1.InputError, match=message):
        week.figure(name, **options)
