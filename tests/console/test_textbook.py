"""The textbook's panels, worked through a session as a page works them."""

import json
import math
import re
import subprocess
import sys
import unicodedata
from base64 import b64encode
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import mark1
from mark1.api.entry import prepare
from mark1.console import catalogue, saving
from mark1.console.constants import LEVELS, STEPS
from mark1.console.session import Session
from mark1.console.textbook import network_history
from mark1.console.textbook.network import NetworkPanel
from mark1.console.textbook.neuron import NeuronPanel
from mark1.page.portable import portable_text


class Page:
    def __init__(self, scenario, overrides=None):
        self.session = Session(prepare(scenario, None, overrides))
        self.settle()

    def settle(self):
        while self.session.tick(0.25):
            pass
        self.parts = json.loads(json.dumps(self.session.view(), allow_nan=False))
        self.frame, self.overview, self.points = (self.parts[name] for name in ("frame", "overview", "points"))
        return self.frame

    def do(self, name, /, **arguments):
        self.session.obey({"do": name} | arguments)
        return self.settle()

    def step(self, stride, times=1, back=False):
        return [self.do("step", stride=stride, back=back) for _ in range(times)][-1]

    def end(self):
        return self.do("seek", step=1, done=0)

    def place(self, *point):
        across, up = (np.array(point) - self.points["low"]) / self.points["span"]
        return {"across": float(across), "up": float(up)}

    @property
    def weights(self):
        return list(self.session.panel.weights()["weight"])

    def saved_weights(self, folder):
        (path := folder / "saved.yaml").write_text(saving.text_of(self.session.panel, whole=False), encoding="utf-8")
        run = mark1.run(path)
        return (run.last_weights if run.summary["model"] == "neuron" else run.connections["weight"]).tolist()


def lines(frame):
    return {name: text for name, text, *_ in frame["working"]}


def test_steps_by_update_are_those_of_the_run_there_and_back():
    page, run = (
        Page("and-gate", {"neuron.order": "shuffled"}),
        mark1.run("and-gate", overrides={"neuron.order": "shuffled"}),
    )
    for count, weights in enumerate(run.weights[1:].tolist(), 1):
        assert (page.step("update")["updates"], page.weights) == (count, weights)
    assert page.step("update")["sentence"].startswith(f"Converged after {count} updates")
    for weights in run.weights[::-1].tolist():
        page.step("update", back=True)
        assert page.weights == weights
    assert (
        page.step("pass", 2)["position"] == [0, 8] and page.weights == run.record.arrays["passes/weights"][2].tolist()
    )


def test_an_update_is_written_as_its_arithmetic():
    frame = Page("and-gate", {"neuron.rate": 0.5}).step("example", 4)
    assert lines(frame) == {
        "x": "(1, 1) needs a sum above 0",
        "sum": "0×1 + 0×1 − 0.5 = −0.5",
        "w": "(0, 0) + 0.5×(1, 1) = (0.5, 0.5)",
        "b": "−0.5 + 0.5 = 0",
    }
    assert frame["path"][-2:] == [[0, 0, -0.5], [0.5, 0.5, 0]]


def test_a_point_that_nears_the_other_class_raises_the_count_and_the_bound():
    page, seen = Page("and-gate"), []
    for along in (1, 0.6, 0.53):
        page.do("move_point", point=3, **page.place(along, along))
        seen.append((page.overview["updates"], page.overview["bound"]))
    assert seen[0] == (18, 51) and (np.diff(seen, axis=0) > 0).all() and all(count <= bound for count, bound in seen)


@pytest.mark.parametrize("added", [{"products": True, "a_units": 0}, {"products": False, "a_units": 4}])
def test_xor_loops_until_inputs_are_added(added):
    page = Page("xor")
    assert page.end()["loop"] == [[0, 0, 0], [0, 0, -1], [0, 1, 0], [1, 1, 1], [0, 0, 0]]
    assert page.frame["scores"] == ["0 of 4 right"] and page.frame["wrong"] == [0, 1, 2, 3]
    frame = page.do("add_inputs", **added)
    assert frame["sentence"].startswith("Converged") and frame["scores"] == ["4 of 4 right"]
    grid = np.reshape(frame["regions"], (80, 80)) // LEVELS
    under = np.rint(np.reshape(page.points["places"], (4, 2)) / STEPS * 79).astype(int)
    assert grid[under[:, 1], under[:, 0]].tolist() == [0, 1, 1, 0]
    assert page.do("undo")["sentence"].startswith("A cycle: 4 updates")


def test_a_line_of_ones_own_is_where_it_was_put_and_the_rule_goes_on_from_it():
    page = Page("and-gate")
    frame = page.do("try_line", angle=np.pi / 4, **page.place(0.75, 0.75))
    assert page.weights == pytest.approx(np.array([1, 1, -1.5]) / 2**0.5, abs=0.002)
    assert frame["sentence"].startswith("This line gets 4 of 4 right") and page.overview["updates"] == 0
    assert page.do("try_line", angle=0.0, **page.place(0.5, 0))["wrong"] == [2]
    assert page.overview["updates"] > 0 and "start from zero" in page.overview["note"]


along = st.floats(0, 1)
SHARED = st.one_of(
    st.fixed_dictionaries(
        {"do": st.just("add_point"), "across": along, "up": along, "class_number": st.integers(0, 2)}
    ),
    st.fixed_dictionaries({"do": st.just("move_point"), "across": along, "up": along, "point": st.integers(0, 4)}),
    st.fixed_dictionaries({"do": st.sampled_from(["relabel_point", "delete_point"]), "point": st.integers(0, 4)}),
    st.fixed_dictionaries({"do": st.just("seek"), "step": st.integers(0, 1), "done": st.floats(0, 40)}),
    st.fixed_dictionaries({"do": st.just("choose_data"), "name": st.sampled_from(["xor", "gap", "three", "wave"])}),
    st.sampled_from([{"do": name} for name in ("undo", "redo", "next_seed", "clear_points", "mistake")]),
)
OWN = {
    "neuron": [
        *({"do": "step", "stride": stride, "back": back} for stride in NeuronPanel.STRIDES for back in (False, True)),
        *({"do": "set", "key": key, "value": value} for key, value in [("rate", "0.1"), ("bias", "false")]),
        *({"do": "set", "key": key, "value": value} for key, value in [("form", "binary"), ("order", "shuffled")]),
        {"do": "add_inputs", "products": True, "a_units": 3},
        {"do": "try_line", "across": 0.3, "up": 0.6, "angle": 2.0},
        {"do": "train_longer"},
    ],
    "mlp": [
        *({"do": "step", "stride": stride, "back": back} for stride in NetworkPanel.STRIDES for back in (False, True)),
        *({"do": "set", "key": "hidden", "value": value} for value in ("none", "1", "3,2")),
        *({"do": "set", "key": "activation", "value": value} for value in ("relu", "step")),
        {"do": "set", "key": "rate", "value": "100"},
        {"do": "draw_curve", "places": [0.8, 0.9, 0.3, 0.2, 0.5, 0.5]},
        {"do": "choose", "point": 2, "unit": 3},
    ],
}


@pytest.mark.parametrize("model", OWN)
@settings(max_examples=15)
@given(data=st.data())
def test_any_demonstration_saves_as_a_scenario_with_the_same_weights(tmp_path_factory, model, data):
    source = data.draw(st.sampled_from([{"gate": "and"}, {"generated": {"points": 12}, "hold_out": "25%"}]))
    page = Page({"model": model, "data": source, model: {"passes": 30} | ({"batch": 30} if model == "mlp" else {})})
    for message in data.draw(st.lists(SHARED | st.sampled_from(OWN[model]), min_size=3, max_size=10)):
        try:
            page.do(message["do"], **{key: value for key, value in message.items() if key != "do"})
        except mark1.InputError as refusal:
            assert "malformed" not in str(refusal)
    if not page.session.panel.demonstration.problem:
        assert page.saved_weights(tmp_path_factory.mktemp("saved")) == page.weights


def reopened(page):
    again = Page("xor")
    again.do("open_text", text=saving.text_of(page.session.panel, whole=False))
    return again


@pytest.mark.parametrize(("scenario", "stride"), [("and-gate", "update"), ("xor-mlp", "pass"), ("xor-mlp", "stage")])
@pytest.mark.parametrize("steps", [0, 5])
def test_a_saved_demonstration_reopens_as_it_was_and_plays_on(scenario, stride, steps):
    page = Page(scenario)
    page.do("add_point", class_number=1, **page.place(1.2, 0.5))
    page.do("choose", point=4, unit=1)
    if steps:
        page.step(stride, steps)
    again = reopened(reopened(page))
    assert all(again.parts[part] == page.parts[part] for part in ("frame", "points", "overview", "timeline"))
    again.do("speed", number=7)
    assert again.do("play")["sentence"].startswith("Converged") and again.frame["scores"] == ["5 of 5 right"]


@pytest.mark.parametrize(
    ("file", "scenario", "stride"), [("neuron.yaml", "and-gate", "update"), ("network.yaml", "xor-mlp", "pass")]
)
def test_a_file_that_release_0_2_0_saved_early_opens_at_its_moment_and_goes_on(file, scenario, stride):
    page, old = Page(scenario), Page("xor")
    page.do("add_point", class_number=1, **page.place(1.23, 0.5))
    saved, last = (page.step(stride, 5)["where"], page.weights), page.end()["sentence"]
    path = Path(__file__).parent / "saved_0_2_0" / file
    for text in (path.read_text(encoding="utf-8"), portable_text(*catalogue.load(str(path)))):  # as in `mark1 page`
        assert (old.do("open_text", text=text)["where"], old.weights) == saved
        assert old.end()["sentence"] == last and old.frame["scores"] == ["5 of 5 right"]


def test_a_limit_that_the_user_has_typed_outlasts_saving():
    page = Page("xor-mlp", {"mlp.passes": 30})
    page.step("pass", 5)
    assert reopened(page).end()["where"] == "After 30 passes"
    edited = saving.text_of(page.session.panel, whole=False).replace("passes: 5", "passes: 12")
    page.do("open_text", text=edited)
    assert page.end()["where"] == "After 12 passes" and ways_on(page) == ["Train for longer"]
    page = Page("and-gate", {"neuron.updates": 2})
    page.end()
    with pytest.raises(mark1.InputError, match="stops at its limit"):
        page.do("mistake")


def ways_on(page):
    return [label for label, _ in page.frame["waysOn"]]


@pytest.mark.parametrize("way", ["Add x₁x₂", "Add 4 A-units", "Add a hidden layer"])
def test_each_way_on_from_xors_cycle_learns_the_users_own_points(way):
    page = Page("xor")
    page.do("add_point", class_number=0, **page.place(1.2, 1.1))
    points, action = page.points, dict(dict(page.end()["waysOn"])[way])
    page.do(action.pop("do"), **action)
    assert page.end()["scores"] == ["5 of 5 right"] and page.points == points and not ways_on(page)
    assert page.do("undo")["sentence"].startswith("A cycle")


def test_the_ways_on_come_as_soon_as_no_line_parts_the_classes():
    page = Page("and-gate")
    assert not ways_on(page)
    page.do("relabel_point", point=0)
    assert page.frame["position"][1] == 0 and "Add a hidden layer" in ways_on(page)
    assert ways_on(Page("xor-mlp", {"mlp.hidden": "none"})) == ["Add a hidden layer"]


def test_a_unit_of_the_second_layer_shades_the_plane_with_its_own_output():
    page = Page("xor-mlp", {"mlp.hidden": [3, 2], "mlp.activation": "tanh"})
    page.end()
    levels = page.do("choose", point=None, unit=1, layer=2)["shading"]["levels"]
    (first, first_biases), (second, second_biases), _ = mark1.run(yaml.safe_load(page.session.text())).layers
    corners = np.array([page.points["low"], np.add(page.points["low"], page.points["span"])])
    outputs = np.tanh(np.tanh(corners @ first.T + first_biases) @ second.T + second_biases)[:, 1]
    assert np.array([levels[0], levels[-1]]) / STEPS == pytest.approx((outputs + 1) / 2, abs=0.001)
    assert page.do("choose", point=None, unit=1, layer=0)["shading"] is None


def test_the_diagram_shows_the_weight_that_a_followed_step_has_worked_out():
    page = Page("xor-mlp")
    frames = [page.do("step", stride="stage") for _ in range(8)]
    worked_out = float(lines(frames[6])["weight"].split("= ")[-1].replace("−", "-"))
    before, *after = (frame["layers"][0][0][frames[6]["followed"]["input"]] for frame in frames[5:])
    assert after == pytest.approx([worked_out] * 2, abs=1e-4) and abs(before - worked_out) > 1e-4


def test_longer_training_is_offered_only_where_it_can_help():
    def offered(scenario, overrides):
        page = Page(scenario, overrides)
        page.end()
        return ways_on(page)

    assert offered("and-gate", {"neuron.passes": 2}) == ["Train for longer"]
    assert "Train for longer" not in offered("xor", {"neuron.passes": 1, "neuron.order": "shuffled", "seed": 1})
    assert offered("and-gate", {"neuron.bias": False})[0] == "Add a bias"
    assert offered("xor-mlp", {"mlp.hidden": "none", "mlp.passes": 5}) == ["Add a hidden layer"]
    assert offered("xor-mlp", {"mlp.activation": "step", "mlp.passes": 5}) == []


def test_the_neurons_words_follow_its_form_and_its_bias():
    assert lines(Page("and-gate", {"neuron.form": "binary"}).frame)["w"] == "add η(y − ŷ)x to w"
    assert lines(Page("xor", {"neuron.bias": False}).end())["cycle of w"].startswith("(0, 0) → (0, 0) → (0, 1) →")


def test_odd_examples_each_get_a_sentence():
    page = Page("xor-mlp", {"mlp.passes": 5})
    page.do("add_point", class_number=1, **page.place(0, 0))
    assert page.points["warning"].startswith("The point (0, 0) is in two classes")
    assert page.do("clear_points")["sentence"].startswith("There are no points")
    assert page.do("add_point", across=0.2, up=0.2, class_number=1)["sentence"].startswith(
        'Every point is of the class "1"'
    )
    with pytest.raises(mark1.InputError, match="Every point"):
        page.do("handout", kind="run")
    assert page.do("add_point", across=0.7, up=0.7, class_number=0)["scores"]


@pytest.mark.parametrize("scenario", ["and-gate", "xor-mlp"])
@pytest.mark.parametrize("count", [0, 2])
def test_points_that_cannot_be_trained_on_yet_are_kept_and_come_back(scenario, count):
    page = Page(scenario)
    page.do("clear_points")
    for n in range(count):
        page.do("add_point", across=0.2, up=0.1 + n / 2, class_number=1)
    page.do("set", key="rate", value="0.5")
    assert page.session.take_work()[0].worked_on
    text, again = saving.text_of(page.session.panel, False, page.session.source), Page("xor")
    again.do("open_text", text=text)
    assert all(again.parts[part] == page.parts[part] for part in ("points", "settings"))
    assert again.frame["sentence"] == page.frame["sentence"] and again.session.text() == page.session.text()
    assert "the last points that could be trained on" in yaml.safe_load(text)["title"]


def test_unfinished_points_come_back_in_a_typed_scenario_with_no_title():
    page = Page("xor")
    page.do("open_text", text="model: neuron\ndata: {gate: xor}\n")
    page.do("clear_points")
    assert page.do("open_text", text=page.session.text())["sentence"].startswith("There are no points")


@pytest.mark.parametrize("points", [[[1, "0"]], [["x", 1, "0"]], [[0, 0, "a"], [1, 1, "b"]], [{}], "none"])
def test_a_damaged_note_of_points_is_ignored(points):
    page = Page("xor")
    page.do("clear_points")
    page.do("open_text", text=page.session.text().replace('"points": []', f'"points": {json.dumps(points)}'))
    assert page.points["classes"] == [0, 1, 1, 0]


def test_a_table_keeps_its_names_and_its_optimiser_when_it_is_edited_or_put_in_a_page(tmp_path):
    (table := tmp_path / "t.csv").write_text('"length, cm",2,kind\n1,2,x\n2,1,x\n4,5,y\n5,4.5,y\n3,1,x\n')
    scenario = {"model": "mlp", "data": {"table": table, "header": 1}, "mlp": {"passes": 5}}
    inlined = mark1.run(yaml.safe_load(portable_text(prepare(scenario))))
    assert inlined.summary["loss"] == mark1.run(scenario).summary["loss"]
    page = Page(scenario)
    page.do("delete_point", point=0)
    summary = mark1.run(yaml.safe_load(page.session.text())).summary
    assert (summary["columns"], summary["target"], summary["method"]) == (["length, cm", "2"], "kind", "adam")


def test_a_rate_that_diverges_is_said_and_the_panel_goes_on():
    page = Page("approximation", {"mlp.method": "gradient-descent", "mlp.rate": 50, "mlp.passes": 200})
    assert page.end()["sentence"] == "At a rate of 50 the weights grow without end. Choose a smaller rate."
    assert page.do("set", key="rate", value="0.1")["sentence"].startswith("Stopped at the limit, after 200 passes")


def test_step_units_do_not_move_and_the_panel_says_why():
    page = Page("xor-mlp", {"mlp.activation": "step", "mlp.passes": 20})
    first = page.weights
    assert page.step("stage", 7)["sentence"] == "Every gradient is zero, so no weight moves."
    assert "no slope" in page.end()["sentence"] and page.weights == first


def test_a_followed_step_has_the_numbers_worked_by_hand():
    """One example, x = 1 with target 1, through one sigmoid unit; the other example is its mirror image."""
    start = [{"weights": [[1]], "biases": [0]}, {"weights": [[2]], "biases": [-1]}]
    network = {"hidden": 1, "start": start, "rate": 0.5, "momentum": 0, "passes": 2}
    page = Page({"model": "mlp", "data": {"points": [[1, "b"], [-1, "a"]]}, "mlp": network})
    page.do("choose", point=0, unit=0)
    said = [lines(page.step("stage")) for _ in range(7)]
    assert said[1] == {"sum": "1×1 + 0 = 1", "sigmoid": "1/(1 + exp(−1)) = 0.731"}
    assert said[2] == {"sum": "2×0.7311 − 1 = 0.462", "sigmoid": "1/(1 + exp(−0.462)) = 0.614"}
    assert said[3] == {"loss": "−ln(output) = −ln(0.6135) = 0.489", "δ": "output − target = 0.6135 − 1 = −0.386"}
    assert said[4]["δ"] == "back × slope = −0.773×0.197 = −0.152"
    assert said[5]["gradient"] == "(−0.152 − 0.152)/2 = −0.152"
    assert said[6]["weight"] == "1 + 0.076 = 1.076"
    assert page.step("stage")["where"] == "After 1 pass" and page.weights[1] == pytest.approx(1.076, abs=1e-3)


def calculated(arithmetic):
    """What a reader would get with a calculator; or None, for words."""
    text = re.sub(r"\[[\d,]+ more: ([^]]+)]", r"(\1)", arithmetic)
    text = re.sub(r"[⁰¹²³⁴-⁹]+", lambda power: f"**{unicodedata.normalize('NFKC', power[0])}", text)
    text = text.replace("√", "sqrt").replace("−", "-").replace("×", "*")
    with suppress(SyntaxError, NameError):
        return eval(text, {"exp": math.exp, "ln": math.log, "tanh": math.tanh, "sqrt": math.sqrt, "sum": None})
    return None


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("xor", {}),
        ("three", {"mlp.activation": "tanh", "mlp.hidden": [20, 3]}),
        ("three", {"mlp.method": "adam", "mlp.batch": 50, "mlp.activation": "relu"}),
        ("ring", {"mlp.rate": 100, "mlp.activation": "tanh", "mlp.passes": 20}),
        ("wave", {"mlp.hidden": 16, "mlp.passes": 200}),
    ],
)
def test_every_line_of_a_followed_step_comes_out_on_a_calculator(data, settings):
    page, checked = Page("xor-mlp", settings), 0
    page.do("choose_data", name=data)
    for point, unit, done in [(None, 0, 0), (1, 1, page.overview["passes"] - 1), (2, 2, page.overview["passes"] - 1)]:
        page.do("choose", point=point, unit=unit)
        page.do("seek", step=0, done=done)
        while "followed" in page.step("stage"):
            for text in lines(page.frame).values():
                for arithmetic, result in re.findall(r"([^=,;]+) = (−?\d[\d.e−+]*)(?:$|[,;] | in the)", text):
                    if (value := calculated(arithmetic.strip())) is not None:
                        assert value == pytest.approx(calculated(result), rel=0.02, abs=1e-14), text
                        checked += 1
    assert checked >= 3 * 14


def test_the_chosen_example_is_followed_even_if_it_is_held_out():
    page = Page({"model": "mlp", "data": {"generated": {"points": 20}, "hold_out": "25%"}, "mlp": {"passes": 3}})
    point = page.points["held"][0]
    assert page.do("choose", point=point, unit=0)["chosen"].startswith(f"Example {point + 1}, held out: ")
    frame = page.step("stage")
    assert frame["example"] == page.points["places"][2 * point : 2 * point + 2] and "held out" in frame["sentence"]
    assert page.step("stage", 5)["sentence"].endswith("over 16 examples. Yours is held out of training.")


def test_a_links_moment_may_be_a_stage():
    page = Page("xor-mlp", {"mlp.passes": 5})
    assert page.do("seek", step=0, done=2.375)["where"] == "Pass 3, stage 3 of 7"
    assert page.do("seek", step=0, done=2.4)["where"] == "After 2 passes"


def test_a_curves_followed_target_and_output_are_given_as_the_picture_has_them():
    page = Page("approximation", {"mlp.passes": 3, "data.curve": "corner"})
    answer = float(re.search(r"answer is (\S+)\.$", page.do("choose", point=0, unit=0)["chosen"])[1].replace("−", "-"))
    going_in = lines(page.step("stage"))
    assert going_in["scaled"].startswith("(−1 − 0)/")
    assert going_in["target"].startswith("1 in the picture; scaled, (1 − 0.505")
    unscaled = re.search(r"= (\S+) in the picture", lines(page.step("stage", 2))["unscaled"])[1]
    assert calculated(unscaled) == pytest.approx(answer, rel=0.01)


FLOWERS = "length;width;depth;kind\n" + "".join(f"{n},5;{n % 4};{n % 3};{'abé'[n // 4]}\n" for n in range(12))


def open_table(page, text, name="my flowers.csv", **arguments):
    return page.do("open_table", name=name, data=b64encode(text.encode("cp1252")).decode(), **arguments)


def test_a_table_opens_as_a_network_that_names_a_tapped_example_and_is_saved_without_the_file():
    page = Page("and-gate")
    open_table(page, FLOWERS)
    page.end()
    frame = reopened(page).do("choose", point=9, unit=0)
    assert frame["chosen"] == 'Example 10: (9.5, 1, 0) is of class "é". The answer is "é", which is right.'
    assert lines(frame)["inputs"] == "length = 9.5, width = 1, depth = 0" and page.overview["outputs"] == [*"abé"]
    assert page.do("undo")["weights"] == "w = (0, 0), b = 0"
    open_table(page, FLOWERS, settings="only: [a, b], hold_out: 25%")
    assert page.parts["layout"]["model"] == "neuron" and len(page.points["held"]) == 2


def test_a_table_that_is_read_another_way_keeps_the_networks_settings():
    open_table(page := Page("xor-mlp"), FLOWERS)
    page.do("set", key="hidden", value="8,8")
    open_table(page, FLOWERS, settings="hold_out: 25%")
    assert page.parts["settings"]["hidden"] == [8, 8] and len(page.points["held"]) == 3


@pytest.mark.parametrize(
    ("text", "settings", "said"),
    [
        (FLOWERS.replace("3,5", ""), "", r"^my-flowers.csv:5: .*\nGive skip_incomplete"),
        (FLOWERS, "value_column: length, ignore: kind", "mark1 console my-flowers.csv --set data.value_column=length"),
        (FLOWERS, "table: other.csv", "no setting"),
        (FLOWERS, "kind", "a key and a value"),
        ("", "", "^my-flowers.csv: no table"),
    ],
)
def test_a_table_that_is_refused_says_why_and_changes_nothing(text, settings, said):
    page = Page("xor")
    with pytest.raises(mark1.InputError, match=said):
        open_table(page, text, settings=settings)
    assert page.session.view()["layout"]["name"] == "xor"


def test_the_units_add_up_to_the_fit_of_a_drawn_curve():
    page = Page("approximation", {"mlp.passes": 300, "mlp.hidden": 6, "data.curve": "sine"})
    corners = [value for point in [(-1, 1), (0, -1), (1, 1)] for value in page.place(*point).values()]
    page.do("draw_curve", places=corners)
    values = yaml.safe_load(page.session.text())["data"]["curve"]["values"]
    assert values == pytest.approx(2 * abs(np.linspace(-1, 1, 100)) - 1, abs=0.03)
    assert reopened(page).points == page.points
    frame = page.end()
    assert float(re.search(r"error ([\d.]+)", frame["sentence"])[1]) < 0.1
    assert np.ptp(frame["curve"] - np.sum(frame["parts"], axis=0)) <= 7  # each is rounded


@pytest.mark.parametrize("model", ["neuron", "mlp"])
def test_many_inputs_are_projected_and_the_caption_says_so(model):
    page = Page({"model": model, "data": {"generated": {"points": 2500, "dimensions": 5}}, model: {"passes": 3}})
    assert "Only 2 of 5 dimensions" in page.points["caption"] and "2,000 of 2,500" in page.points["caption"]
    assert len(page.end()["wrong"]) < 20 and not page.points["editable"]


def test_the_regions_are_the_networks_answers():
    page = Page("xor-mlp", {"mlp.passes": 60})
    page.do("choose_data", name="three")
    grid = np.linspace(0, 1, network_history.CELLS)
    inputs = page.points["low"] + np.stack(np.meshgrid(grid, grid), axis=-1).reshape(-1, 2) * page.points["span"]
    drawn = ["ABC"[region // LEVELS] for region in page.end()["regions"]]
    assert drawn == mark1.run(page.session.panel.scenario(whole=False)).predict(inputs).tolist()


def test_a_large_network_keeps_only_some_passes(monkeypatch, tmp_path):
    monkeypatch.setattr(network_history, "KEPT_VALUES", 200)
    page = Page("xor-mlp", {"mlp.passes": 20})
    assert page.step("pass", 2)["where"] == "After 8 passes" and page.saved_weights(tmp_path) == page.weights


def test_a_stored_run_opens_and_saves_without_its_table(tmp_path):
    (table := tmp_path / "t.csv").write_text("a,b,kind\n1,2,x\n2,1,x\n4,5,y\n5,4.5,y\n")
    mark1.run({"model": "mlp", "data": {"table": table}}).save(tmp_path / "run", report=False)
    table.unlink()
    page = Page(tmp_path / "run")
    page.step("pass", 3)
    assert page.saved_weights(tmp_path) == page.weights


def test_a_replay_is_refused_if_the_run_comes_out_otherwise(tmp_path):
    ready = prepare(mark1.run("and-gate").save(tmp_path / "run", report=False))
    assert NeuronPanel.film(ready)["frames"][-1]["weights"] == "w = (3, 2), b = −4"
    ready.original.arrays["passes/weights"] = ready.original.arrays["passes/weights"] + 1
    with pytest.raises(mark1.InputError, match="no longer comes out"):
        NeuronPanel.film(ready)


def test_the_panels_need_numpy_alone():
    script = """if True:
        import sys
        from mark1.api.entry import prepare
        from mark1.console.session import Session
        for name in ("convergence", "xor", "xor-mlp", "approximation"):
            Session(prepare(name)).view()
        assert not {"scipy", "PIL", "matplotlib"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", script], check=True)
