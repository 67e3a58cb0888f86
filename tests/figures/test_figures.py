"""The figures show the run's own numbers, and fit their sheets."""

import matplotlib
import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import mark1
from mark1.analysis.trial_trace import TrialTracer
from mark1.figures.perceptron import FIGURES, receptive
from mark1.figures.perceptron.time_axis import COLUMNS, TimeAxis

STILL = [name for name, drawing in FIGURES.items() if not drawing.animated]
pytestmark = pytest.mark.filterwarnings("error")


def words(figure):
    return [text.get_text().replace(r"\$", "$") for text in figure.findobj(Text) if text.get_visible()]


def assert_fits(figure):
    figure.agg.draw()
    labels = [label for axes in figure.axes for label in (axes.xaxis.label, axes.yaxis.label, *axes.texts)]
    for each in (*figure.texts, *figure.legends, *labels):
        box = each.get_window_extent()
        assert not box.width or (figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)), each


@pytest.mark.parametrize("name", STILL)
def test_users_text_stays_text_and_everything_fits(awkward, name):
    for style in ("slide", "paper"):
        figure = awkward.figure(name, style=style)
        assert_fits(figure)
        assert any(text.startswith(r"<script>$\frac$ and $5: ") for text in words(figure))
        assert "mark1 simulation · scenario, seed 0" in words(figure)


@pytest.mark.parametrize("steps", [[{"train": {"trials": 1}}], [{"wait": 0}], [{"test": {"trials": 1}}]], ids=str)
def test_a_run_of_next_to_nothing_is_drawn_or_says_why_not(steps):
    run, refused = mark1.run("tiny", overrides={"steps": steps}), set()
    for name in STILL:
        try:
            assert_fits(run.figure(name))
        except mark1.InputError:
            refused.add(name)
    assert refused == {"train": {"confusion"}, "wait": {"confusion", "timeline"}, "test": set()}[next(iter(steps[0]))]


def test_ten_minutes_and_a_week_both_get_room(week):
    axes = week.figure().axes[0]
    ends = [0, *(step["end_s"] for step in week.summary["steps"])]
    across = (axes.transData + axes.transAxes.inverted()).transform([(time, 0) for time in ends])[:, 0]
    assert np.diff(across).min() > 0.15
    training, waiting, _ = np.diff(ends) / np.diff(across)
    assert f"machine time (the shaded waits are squeezed {waiting / training:.0f} times)" in words(axes.figure)
    assert TimeAxis([week], linear_time=True).place(np.array(ends)) == pytest.approx(np.divide(ends, ends[-1]))


def test_time_can_be_cut_and_logarithmic(week):
    axes = week.figure(since="1 min", until=6000, log_time=True).axes[0]
    assert axes.get_xlim() == (60, 6000)
    assert (axes.transData + axes.transAxes.inverted()).transform((600, 0))[0] == pytest.approx(0.5)


def test_a_long_run_that_learns_at_once_shows_its_beginning():
    run = mark1.run("e-vs-x", overrides={"steps": [{"train": {"trials": 100_000}}], "cards.vary.shift": 1})
    assert "machine time (logarithmic)" in words(run.figure())
    assert "training trials (logarithmic)" in words(run.figure("learning"))


def test_drift_draws_the_chosen_units_and_the_envelope(week):
    axes = week.figure(units=[7, 3]).axes[0]
    for line, unit in zip(axes.lines, (7, 3), strict=False):
        np.testing.assert_array_equal(line.get_xydata(), np.column_stack([week.times, week.weights[:, unit]]))
    envelope = axes.collections[1].get_paths()[0].vertices[:, 1]
    assert (envelope.min(), envelope.max()) == (week.weights.min(), week.weights.max())
    assert "end stop at +30 ↑ off the scale" in words(axes.figure)


def test_drift_marks_steps_faults_and_stops(awkward):
    assert {"stuck motor", "dead unit", "jolt", "set", "wait 1 day", "end stop at +1"} <= set(words(awkward.figure()))


def test_many_samples_are_thinned_and_the_ends_kept():
    run = mark1.run("overnight", overrides={"probe.samples": 3000, "machine.association.units": 20})
    samples = TimeAxis([run]).visible(run.times)
    assert len(samples) <= COLUMNS + 2 < len(run.times) / 5
    assert (samples[0], samples[-1]) == (0, len(run.times) - 1)


def test_runs_that_share_a_figure_are_named_by_what_differs():
    one, other = (mark1.run("tiny", overrides={"training.pulse": pulse}) for pulse in ("1 s", "2 s"))
    assert {"pulse: 1 s", "pulse: 2 s"} <= set(words(one.figure(beside=[other])))


def test_the_causes_of_one_unit_add_up_to_its_net_movement(week):
    *causes, net = (line.get_ydata() for line in week.figure("ledger", units=5).axes[0].lines)
    assert len(causes) == 4
    np.testing.assert_allclose(sum(causes), net, atol=1e-4)
    np.testing.assert_array_equal(net, week.weights[:, 5])


def test_learning_has_the_chance_line_and_counts_every_correction():
    run = mark1.run("alphabet")
    above, below = run.figure("learning").axes
    assert above.lines[0].get_ydata()[0] == 1 / 26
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
    every, free = (bars.get_data().values.sum() for bars in awkward.figure("histogram").axes[-1].patches)
    assert (every, every - free) == pytest.approx((100, 100 * share))


def test_receptive_fields_worked_by_hand():
    run = mark1.run("tiny", overrides={"machine.potentiometers.start": [1, 10, 0, 0], "steps": [{"wait": 0}]})
    assert receptive.projected(run, 0).tolist() == [[[11, -9, 1], [9, 0, 0], [10, 0, 0]]]


def test_a_close_up_is_of_the_trial_that_was_run(awkward):
    projector, trials = TrialTracer(awkward.setup), awkward.trials
    for row in (0, 7, 8, 59):
        seen = projector.trial((0, row), moments=5)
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


def test_the_animation_is_a_gif_that_moves_on_white(tmp_path):
    changes = {"machine.potentiometers.decay_time": "1 h", "steps": [{"train": {"trials": 2}}, {"wait": "1 h"}]}
    path = mark1.run("tiny", overrides=changes | {"probe.samples": 6}).plot(tmp_path / "a.gif", "animation")
    with Image.open(path) as gif:
        frames = [gif.seek(n) or np.array(gif.convert("RGB")) for n in range(gif.n_frames)]
    dials = {frame[200:600, 400:950].tobytes() for frame in frames}
    assert len(dials) > 10
    assert all((frame[0] == 255).all() for frame in frames)


def test_matplotlibs_settings_are_neither_changed_nor_obeyed(week):
    usual = week.figure("cards").png()
    with matplotlib.rc_context({"font.size": 40, "text.usetex": True}):
        assert week.figure("cards").png() == usual
        assert matplotlib.rcParams["font.size"] == 40


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("drfit", {}, 'Did you mean "drift"?'),
        ("drift", {"units": [240]}, "numbered from 0 to 239"),
        ("drift", {"since": "90"}, "has no unit"),
        ("drift", {"since": "2 weeks"}, "nothing in that range"),
        ("drift", {"style": "poster"}, "no style"),
        ("cards", {"log_time": True}, 'no option "log-time"'),
        ("cards", {"deck": "serif"}, "no deck"),
        ("confusion", {"step": 1}, "is not a test"),
        ("timeline", {"step": "wait"}, "showed no cards"),
        ("timeline", {"trial": 0}, "no trial 0"),
        ("animation", {}, "not one figure"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_reason(week, name, options, message):
    with pytest.raises(mark1.InputError, match=message):
        week.figure(name, **options)
