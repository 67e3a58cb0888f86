"""Reading guides, and the claims that the tour makes."""

import re
from pathlib import Path

import numpy as np
import pytest

import mark1
from mark1.api.entry import prepare
from mark1.console import catalogue
from mark1.console.constants import FIRING
from mark1.console.guide.data import as_data
from mark1.console.html import page_html
from mark1.console.panel import unpacked
from mark1.console.session import Session
from mark1.errors import InputError
from mark1.lecture.guide import GUIDES, read_guide, with_tour
from mark1.lecture.guide_blocks import ACTIONS
from mark1.wording import percent, span

DOCS = Path(__file__).parents[2] / "docs" / "guides.md"
EXAMPLE = re.search(r"````markdown\n(.*?)````", DOCS.read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def read(tmp_path):
    def written(text):
        (path := tmp_path / "mine.md").write_text(text, "utf-8")
        return read_guide(path)

    return written


def perform(session, actions):
    """Do as the page does, and give the last frame."""
    for action in actions:
        session.obey(action)
        while session.view()["frame"]["moving"]:
            session.tick(0.25)
    return session.view()["frame"]


def test_the_example_in_the_docs_has_questions_and_runs(read):
    guide = read(EXAMPLE)
    assert [(each.id, each.stop, each.scenario) for each in guide.questions] == [
        ("1a", 0, "e-vs-x-2"),
        ("1b", 0, "e-vs-x-2"),
    ]
    assert guide.questions[1].text == "Were you right? Explain what you see."
    first, second = guide.stops[0].passages
    assert '<textarea data-question="1b"' in second.html
    session = Session(prepare("tiny"), catalogue.entries(guide.scenarios))
    assert perform(session, first.actions + first.buttons[0])["position"] == (0, 1000)
    assert len(session.panel.weights()["weight"]) == 16
    assert read(EXAMPLE.replace("Explain", "Say") + "\n**Question 2.** More?").id == guide.id


def test_a_question_may_give_its_marks(read):
    guide = read("# A\n**Question 1 (2 marks).** Why?\n\nQuestions are in `{{braces}}`, and Q10 is a chip.")
    assert [(each.id, each.text) for each in guide.questions] == [("1", "Why?")]


def test_a_named_step_is_found_after_a_hand_action_and_from_another_scenario(read):
    guide = read("# A\n```button\nlabel: a\nscenario: overnight\n```\n```button\nlabel: b\nafter: morning\n```\n")
    opening, morning = guide.stops[0].passages[0].buttons
    assert perform(session := Session(prepare("xor")), morning)["result"]["step"] == 3
    assert perform(session, [*opening, {"do": "intervene", "name": "jolt"}, *morning])["result"]["step"] == 4


def test_a_quote_is_the_measure_of_the_run_so_far():
    session, whole = Session(prepare("overnight")), mark1.run("overnight").headline()
    names = ["accuracy", "accuracy: evening", "lasted_s", "corrections"]
    assert session.obey({"do": "quote", "names": names})()["lasted_s"] == "not known yet"
    perform(session, [{"do": "seek_step", "name": "morning", "after": True}])
    quoted = session.obey({"do": "quote", "names": names})()
    expected = [percent(whole["accuracy: morning"]), percent(whole["accuracy: evening"]), span(whole["lasted_s"])]
    assert [quoted[name] for name in names[:3]] == expected and 0 < int(quoted["corrections"]) < whole["corrections"]


def test_a_scenario_can_be_written_out_in_a_button(read):
    button = "```button\nlabel: Open\nscenario:\n  title: Two letters\n  cards: {letters: A-B}\n  steps: [test]\n```\n"
    guide = read(f"# Mine\n{button}{button}")
    assert list(guide.scenarios) == ["two-letters"]
    assert guide.stops[0].passages[0].buttons == [[{"do": "open_scenario", "name": "two-letters"}]] * 2


def test_an_authors_notes_and_comments_are_left_out(read):
    guide = read("# A\nShown <!-- secret -->\n\n### Notes\n\nsecret\n\n## B\n<!-- secret -->\n\nShown too\n")
    assert "secret" not in str(as_data([guide])) and str(as_data([guide])).count("Shown") == 2


def test_an_authors_text_stays_text(read):
    guide = read('# A\n<script>1</script>\n\n**Question "x".** <img src=x>\n\n```button\nlabel: <b>\ndo: play\n```\n')
    assert set(re.findall(r"<(\w+)", guide.stops[0].passages[0].html)) == {"div", "p", "strong", "textarea", "button"}
    assert page_html(guides=[guide]).count("<") == page_html().count("<")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("```panel\nscenario: e-vs-y\n```", '2: "e-vs-y" is not a built-in scenario.*"e-vs-x"'),
        ("```panel\npoint: memroy\n```", '3: point: "memroy" is not known. Did you mean "memory"'),
        ("```panel\nspeed: 7\n```", "2: this panel has no speed 7"),
        ("```panel\nscenario: xor\ndo: next trial\n```", '2: there is no kind of step "trial"'),
        ("```panel\nscenario: tiny\ndo: teach Q\n```", '2: there is no class "Q"'),
        ("```panel\ndo: play, end\n```", '2: there is no action "play,"'),
        ("```button\nlabel: Go\n```", "2: this button would do nothing"),
        ("```buton\nlabel: Go\n```", "2: did you mean ```button"),
        ("```panel\ndo: play", "2: this block is never closed"),
        ("### Then", "2: nothing would reveal this"),
        ("**Question 1.** A\n\n**Question 1:** B", '4: there is already a question "1"'),
        ("- **Question 1.** A", "2: this question is inside a list"),
        ("It is {{e-vs-x: accuracy}}", "2: there is no measure"),
        ("Question 1. Why?", "2: is this a question"),
        ("**Q2:** Why?", "2: is this a question"),
        ("Look.\n**Question 2.** Why?", "2: a question stands inside"),
        ("## Notes\nThe answer", "2: this would be a stop"),
        ("## Then", "2: this would be a stop"),
        ("How many? {predict: trials}", "2: a measure is written"),
        ("```panel\ndo: play\n\nText\n\n```button\nlabel: Go\n```", "2: this block is never closed"),
        ("### Question 3", "2: is this a question"),
        ("How many? {{predict: trials}}\n\n## Next", "2: nothing would decide"),
        ("```panel\nscenario: overnight\nat: nihgt\n```", '2: there is no step "nihgt"'),
        ("```panel\nscenario: overnight\nat: train\n```", "2: several steps"),
        ("::: notes\nThe answer\n:::", "2: a guide would show this block"),
        ("$\\lamda$", "2: the formula"),
        ("![A](gone.png)", '2: there is no picture "gone.png"'),
    ],
)
def test_a_mistake_is_refused_with_its_line(read, text, message):
    with pytest.raises(InputError, match=f"mine.md:{message}"):
        read(f"# Mine\n{text}\n")


@pytest.fixture(scope="module")
def tour():
    """For each stop's title, the frame on arrival and after each button."""
    session, frames = Session(prepare("e-vs-x")), {}
    for stop in with_tour(None)[0].stops:
        seen = frames[stop.title] = [perform(session, stop.passages[0].actions)]
        for passage in stop.passages:
            for button in passage.buttons:
                seen.append(
                    perform(session, [*button[:1], ACTIONS["end"]] if button[-1] == ACTIONS["play"] else button)
                )
    return frames


def says(words):
    return words in " ".join(GUIDES["tour"].read_text("utf-8").split())


def weights(frame):
    return np.frombuffer(unpacked(frame["weights"]), "<f4")


def firing(frame):
    return np.frombuffer(unpacked(frame["dials"]), np.uint8) & FIRING > 0


def test_the_tours_new_machine_is_undecided_and_each_letter_fires_other_units(tour):
    seen = tour["How it sees"][1]
    assert says("only 400 spots") and says("its answer is “undecided”") and says("these 240 dials")
    assert len(unpacked(seen["cells"])) == 400 and seen["sums"] == [0] and seen["answer"] not in (0, 1)
    assert says("score reaches 2") and prepare("e-vs-x").scenario.machine.association.threshold == 2
    e, x = tour["Wires and dials"]
    assert len(weights(e)) == 240 and not weights(x).any()
    assert (firing(e) & ~firing(x)).any() and (firing(x) & ~firing(e)).any()


def test_the_tours_correction_turns_the_lit_dials_left_toward_e(tour):
    wrong, corrected = tour["A mistake, and its correction"]
    assert says("corrected it once already. This card is an E, and the machine has just answered X")
    assert np.ceil(wrong["position"][1]) == 2 and weights(wrong).any()
    assert (wrong["shown"], wrong["answer"], corrected["answer"]) == (0, 1, 0)
    turned = weights(corrected) - weights(wrong)
    assert (turned[firing(wrong)] < 0).all() and not turned[~firing(wrong)].any()


def test_the_tours_thousand_cards_are_learned(tour):
    _, trained = tour["A thousand cards"]
    assert trained["position"] == (0, 1000) and trained["scores"] == [1]


def test_the_tours_taught_machine_reads_a_circle(tour):
    assert tour["Teach it yourself"][-1]["answer"] == 0


def test_the_tours_machine_forgets_overnight_and_learns_again(tour):
    evening, morning, retrained = (frame["scores"][0] for frame in tour["It can forget"])
    assert evening > 0.95 and 0.7 < morning < 0.8 and retrained > 0.95


def test_the_tours_last_experiments_end_as_their_buttons_say(tour):
    _, alphabet, moved, _ = tour["Where to go next"]
    assert alphabet["scores"][0] > 0.95 and min(moved["scores"]) < 0.65
