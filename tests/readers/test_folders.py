"""Folders and patterns of pictures, and the pictures that are held out."""

import gc
import shutil
import weakref

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import mark1
from mark1 import InputError
from mark1.api.entry import prepare
from mark1.cards.deck import Deck
from mark1.readers import listing
from mark1.readers.photos import picture as pictures
from tests.cards.showing import light_of, patterns, scenario, setup_of
from tests.readers import drawing
from tests.readers.drawing import cover, drawn, saved, seen

FOLDER = {"folder": "cards"}
HOLDING = FOLDER | {"hold_out": "25%"}
TRAIN_AND_TEST = [{"train": {"passes": 3}}, "test"]


def cards_of(cards):
    return light_of(setup_of(cards).trial_tasks[0].deck)


def test_subfolders_are_the_classes_in_sorted_order(initials):
    for name in ("10", "2", "E\u0301"):
        shutil.copytree(initials / "F", initials / name)
    setup = setup_of(FOLDER)
    assert (
        setup.classes == ("2", "10", "F", "R", "É")
        and np.bincount(setup.trial_tasks[0].deck.classes).tolist() == [8] * 5
    )
    assert ((light_of(setup.trial_tasks[0].deck)[31] >= 128) == seen((initials / "R/7.png").read_bytes())).all()


def test_clutter_is_passed_over(initials):
    clean = cards_of(FOLDER)
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "._0.png", "notes.txt"):
        for folder in (initials, initials / "F"):
            (folder / name).write_bytes(b"\0\5\26\7 not a picture")
    for name in ("__MACOSX", ".ipynb_checkpoints", "F/.thumbnails"):
        shutil.copytree(initials / "R", initials / name)
    mark1.run("tiny").save(initials / "runs" / "tiny-1", report=False)
    assert np.array_equal(cards_of(FOLDER), clean)


def test_no_picture_is_dropped_for_its_name_or_depth(initials):
    clean = cards_of(FOLDER)
    (initials / "F/8").mkdir()
    for number, kind in ((3, "BMP"), (4, "WEBP")):
        with Image.open(path := initials / f"F/{number}.png") as image:
            image.save(path.with_suffix(""), kind, lossless=True)
        path.unlink()
    for old, new in (("0.png", "0.PNG"), ("1.png", "1"), ("2.png", "2.jpg"), ("7.png", "8/[a] é.png")):
        (initials / "F" / old).rename(initials / "F" / new)
    assert np.array_equal(cards_of(FOLDER), clean)


@pytest.mark.parametrize(
    ("typed", "count"),
    [("cards/F/3.png", 1), ("cards\\F", 8), ("cards/F/*.PNG", 8), ("cards/*/[0-2].png", 6), ("**/7.png", 2)],
)
def test_images_is_a_picture_a_folder_or_a_pattern(initials, typed, count):
    assert len(cards_of({"classes": {"A": {"images": typed}, "B": []}})) == count
    assert len(cards_of({"classes": {"A": {"images": f"{initials.parent}/{typed}"}, "B": []}})) == count


def test_paths_start_at_the_scenarios_own_folder(initials, monkeypatch):
    (initials.parent / "s.yaml").write_text("cards: {folder: cards}\nsteps: [test]")
    monkeypatch.chdir(initials / "F")
    assert mark1.run("../../s.yaml").classes == ["F", "R"]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda cards: (cards / "G").mkdir(), r'"cards/G" holds no pictures'),
        (lambda cards: (cards / "R/9.png").write_bytes(saved(drawn())[:400]), r"cards/R/9\.png is damaged"),
        (lambda cards: (cards / "R/9.jpg").touch(), r"cards/R/9\.jpg is damaged"),
        (lambda cards: (cards / "R/scan.pdf").write_bytes(b"%PDF-1.4"), r"scan\.pdf .* Save it as PNG"),
        (lambda cards: cards.rename("card"), r'no folder "cards"\. Did you mean "card"'),
        (lambda cards: [shutil.rmtree(cards / name) for name in "FR"], "has no subfolders"),
        (lambda cards: shutil.rmtree(cards / "R"), "one class"),
        (lambda cards: [shutil.rmtree(cards), cards.write_bytes(b"PK")], "an archive, unpack it"),
        (lambda cards: [(cards / a).rename(cards / b) for a, b in (("F", "train"), ("R", "test"))], "not classes"),
    ],
)
def test_a_bad_folder_is_refused_by_name(initials, spoil, said):
    spoil(initials)
    with pytest.raises(InputError, match=rf"cards\.folder: .*{said}"):
        setup_of(FOLDER)


def test_loose_blank_and_retested_pictures_are_noted(initials):
    drawn().save(initials / "stray.png")
    Image.new("L", (50, 50), 255).save(initials / "R/empty.png")
    notes = " ".join(mark1.run(scenario(FOLDER, TRAIN_AND_TEST)).summary["notes"])
    assert 'subfolder: "stray.png"' in notes and 'found in "cards/R/empty.png"' in notes and "give hold_out" in notes


def test_one_odd_picture_does_not_cost_the_folder(initials):
    pair = Image.fromarray(np.hstack([drawn("F", (120, 120), 0.4)] * 2))
    pair.save(initials / "F/pair.png")
    Image.new("L", (50, 50), 255).save(initials / "R/empty.png")
    run = mark1.run(scenario(FOLDER, TRAIN_AND_TEST))
    assert run.setup.test_decks[""].classes.tolist() == [0] * 9 + [1] * 8
    assert len(run.classify(initials / "F")) == 9 and run.report_content().figures[0] == "cards"
    with pytest.raises(InputError, match="seems to hold 2 figures"):
        run.classify(pair)
    Image.fromarray(np.vstack([pair] * 2)).save(initials / "F/page.png")
    drawn("F", (120, 120), 0.4).save(initials / "F" / f"{'a-long-name-' * 9}.png")
    (initials / "F/page.png").rename(odd := initials / "F" / f"{'a-long-name-' * 9}of-a-page.png")
    run = mark1.run(scenario(FOLDER, TRAIN_AND_TEST))
    assert len(run.setup.test_decks[""]) == 18 and odd.name in " ".join(run.summary["notes"])
    with pytest.raises(InputError, match="seems to hold 4 figures"):
        run.classify(odd)


@pytest.mark.parametrize("outline", ["rectangle", "ellipse"])
def test_a_narrow_outline_whose_sides_merge_is_not_a_misread_block(outline):
    picture = Image.new("L", (90, 90), 255)
    getattr(ImageDraw.Draw(picture), outline)((41, 8, 49, 80), outline=0, width=2)
    (card,) = drawing.cards_of(picture)
    assert not card.misread and (card.light > 127).any(axis=1).sum() >= 15


@pytest.mark.parametrize("fit", ["auto", "figure"])
def test_paper_inside_a_ragged_rim_is_never_taken_for_the_figure(tmp_path, fit):
    chance = np.random.default_rng(0)
    for name in "IT":
        grey = np.pad(np.zeros((29, 31), np.uint8), ((2, 1), (1, 0)), constant_values=255)
        grey[2], grey[-2], grey[:, 1] = 255 * chance.integers(2, size=(3, 32))
        grey[10:20, 14] = grey[10, 14 - 4 * (name == "T") : 15 + 4 * (name == "T")] = 255
        (tmp_path / name).mkdir()
        Image.fromarray(grey).save(tmp_path / name / "0.jpg")
    with pytest.raises(InputError, match="solid card") as refusal:
        setup_of({"folder": ".", "fit": fit}, relative_to=str(tmp_path))
    assert "fit: figure" not in str(refusal.value)


def test_on_a_page_a_pale_figure_is_read_and_one_too_faint_is_named(tmp_path):
    for name, pens in (("F", [1, 0.3, 1, 1]), ("R", [1, 0.18, 0.18, 0.18])):
        (tmp_path / name).mkdir()
        page = np.hstack([255 - pen * np.asarray(cover(name, (100, 100), 0.5)) for pen in pens])
        Image.fromarray(page.astype(np.uint8)).save(tmp_path / name / "page.png")
    run = mark1.run(scenario({"folder": ".", "fit": "each"}, relative_to=str(tmp_path)))
    assert run.setup.test_decks[""].classes.tolist() == [0, 0, 0, 0, 1]
    assert '"R/page.png, 62% across and 50% down"' in " ".join(run.summary["notes"])


def test_pictures_go_through_the_same_camera(initials):
    moved = cards_of(FOLDER | {"vary": {"shift": {"x": [2, 2]}}})
    assert (moved[..., 2:] == cards_of(FOLDER)[..., :-2]).all()


def test_one_picture_is_in_memory_at_a_time_and_progress_is_told(initials, monkeypatch):
    opened, told, open_picture = [], [], pictures.open_picture

    def watched(*arguments):
        assert not any(reference() for reference in opened)
        page = open_picture(*arguments)
        opened.append(weakref.ref(page.grey))
        return page

    monkeypatch.setattr(pictures, "open_picture", watched)
    gc.disable()
    try:
        prepare(scenario(HOLDING, TRAIN_AND_TEST), progress=lambda *report: told.append(report))
    finally:
        gc.enable()
    assert len(opened) == 16 and told == [(f"reading cards/{name}", done, 8) for name in "FR" for done in range(1, 9)]


def split(cards=HOLDING, **rest):
    return [patterns(plan.deck) for plan in setup_of(cards, TRAIN_AND_TEST, **rest).trial_tasks.values()]


def test_a_seeded_share_of_each_class_is_held_out(initials):
    trained, tested = split()
    assert (len(trained), len(tested), len(trained | tested)) == (12, 4, 16)
    assert setup_of(HOLDING).trial_tasks[0].deck.classes.tolist() == [0, 0, 1, 1]
    assert split() == [trained, tested] != split(seed=1)
    assert mark1.run(scenario(HOLDING, TRAIN_AND_TEST)).summary["steps"][1]["cards"] == "held-out"


def test_copies_of_a_held_out_picture_are_held_out_too(initials):
    before = split()
    for path in sorted(initials.glob("*/*.png")):
        with Image.open(path) as image:
            image.save(path.with_name(f"copy of {path.stem}.bmp"))
    assert split() == before


def test_no_deck_trains_on_a_held_out_picture(initials):
    decks = {"named again": {"classes": {"F": {"images": "cards/F/*.png"}}}, "smaller": {"size": 10, "only": "R"}}
    steps = [{kind: {"deck": deck, "passes": 1}} for deck in decks for kind in ("train", "test")]
    again, again_tested, smaller, smaller_tested = setup_of(HOLDING, steps, decks=decks).trial_tasks.values()
    assert [patterns(again.deck), patterns(again_tested.deck)] == split()
    assert (len(smaller.deck), len(smaller_tested.deck)) == (6, 2)
    assert patterns(smaller_tested.deck) < split(HOLDING | {"size": 10})[1]


def test_a_held_out_picture_cannot_be_taught_by_hand(initials):
    refused = []
    for number in range(8):
        try:
            setup_of(HOLDING, [{"show": {"images": f"cards/F/{number}.png", "teach": "F"}}])
        except InputError as error:
            refused.append(str(error))
    assert len(refused) == 2 and all("held out" in said for said in refused)


def test_a_continued_machine_is_never_tested_on_what_it_once_learned(initials):
    first = mark1.run(scenario(HOLDING, TRAIN_AND_TEST))
    first.save("0", report=False)
    for seed in (1, 2):
        later = mark1.run(scenario(HOLDING, TRAIN_AND_TEST, machine={"from": str(seed - 1)}, seed=seed))
        later.save(str(seed), report=False)
        assert patterns(mark1.load(str(seed)).setup.trial_tasks[1].deck) == patterns(first.setup.trial_tasks[1].deck)


def test_a_class_of_one_picture_is_trained_on_and_left_out_of_the_test(initials):
    for number in range(1, 8):
        (initials / f"F/{number}.png").unlink()
    run = mark1.run(scenario(HOLDING, TRAIN_AND_TEST))
    assert run.summary["steps"][1]["cards"] == "held-out" and 'leave out class "F"' in run.summary["notes"][0]
    assert set(run.trials["step"][run.trials["class"] == "F"]) == {0}


def test_real_handwriting_in_mixed_forms_is_learned(mnist, tmp_path, monkeypatch):
    forms = [
        (".png", lambda image: image),
        (".JPG", lambda image: ImageOps.colorize(image.resize((140, 140)), "#b8b4a8", "navy")),
        (".gif", lambda image: ImageOps.invert(image)),
        (".bmp", lambda image: ImageOps.expand(image, (30, 5, 60, 10)).point(lambda v: 255 * (v > 100)).convert("1")),
        (".tiff", lambda image: Image.fromarray(np.asarray(image).astype(np.uint16) * 257)),
        (".webp", lambda image: Image.merge("RGBA", [Image.new("L", image.size)] * 3 + [image])),
    ]
    with np.load(mnist) as data:
        pixels, labels = data["x_test"], data["y_test"]
    for number in np.flatnonzero(labels < 2)[:300]:
        ending, form = forms[number % len(forms)]
        (tmp_path / str(labels[number])).mkdir(exist_ok=True)
        form(Image.fromarray(pixels[number])).save(tmp_path / str(labels[number]) / f"{number}{ending}")
    shown, light = {}, Deck.light

    def watched(deck, cards, *address):
        shown.setdefault(deck.kind, set()).update(card.tobytes() for card in light(deck, cards, *address))
        return light(deck, cards, *address)

    monkeypatch.setattr(Deck, "light", watched)
    summary = mark1.run(scenario({"folder": tmp_path, "hold_out": "25%"}, TRAIN_AND_TEST)).summary
    test = summary["steps"][1]
    assert summary["potentiometers"] == 512 and summary["beyond_mark1"] == []
    assert test["cards"] == "held-out" and 70 <= test["trials"] <= 80 and test["accuracy"] >= 0.95
    assert len(shown["training"]) > 210 and not shown["training"] & shown["held-out"]


def test_near_copies_fall_on_one_side_even_across_decks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    for name, number in np.ndindex(2, 6):
        scribble = Image.new("L", (160, 160), 255)
        ImageDraw.Draw(scribble).line(random.integers(20, 140, 10).tolist(), 0, 5)
        for folder in ("cards", "copies"):
            (tmp_path / folder / str(name)).mkdir(parents=True, exist_ok=True)
        scribble.save(f"cards/{name}/{number}.png")
        scribble.save(f"cards/{name}/{number}.jpg", quality=50)
        scribble.resize((120, 120)).save(f"copies/{name}/{number}.jpg")
    steps = [*TRAIN_AND_TEST, {"train": {"deck": "copies", "passes": 1}}]
    plans = setup_of(HOLDING, steps, decks={"copies": {"folder": "copies"}}).trial_tasks.values()
    trained, tested, copies = ({name.partition("/")[2][:-4] for name in plan.deck.names} for plan in plans)
    assert (len(trained), len(tested)) == (8, 4) and not trained & tested and copies == trained


def test_one_figure_in_different_places_is_no_copy(tmp_path):
    for number, figure in enumerate("FR" * 4):
        (tmp_path / figure).mkdir(exist_ok=True)
        drawn(figure, (90, 90), 0.3, at=(0.25 + 0.06 * number, 0.5)).save(tmp_path / figure / f"{number}.png")
    assert len(set(setup_of({"folder": tmp_path}).trial_tasks[0].deck.digests)) == 8


def test_a_folder_may_be_split_into_train_and_test(initials):
    whole = cards_of(FOLDER)
    for path in sorted(initials.glob("*/*.png")):
        part = initials.parent / "parts" / ("Train" if path.stem < "6" else "test") / path.parent.name
        part.mkdir(parents=True, exist_ok=True)
        path.rename(part / path.name)
    train, test = (plan.deck for plan in setup_of({"folder": "parts"}, TRAIN_AND_TEST).trial_tasks.values())
    assert len(train) == 12 and test.kind == "held-out" and (light_of(test) == whole[[6, 7, 14, 15]]).all()

    for path in sorted(initials.parent.glob("parts/test/*")):
        (path / "6.png").rename(path.with_suffix(".png"))
        shutil.rmtree(path)
    run = mark1.run(scenario({"folder": "parts"}, TRAIN_AND_TEST))
    assert run.classes == ["F", "R"] and '"parts/test" is not used' in " ".join(run.summary["notes"])


def test_a_decks_folder_is_tested_whole_and_its_subfolders_must_be_classes(initials):
    shutil.copytree(initials / "R", "own/R")
    deck = setup_of(HOLDING, decks={"own": {"folder": "own"}}).test_decks["own"]
    assert deck.classes.tolist() == [1] * 8 and (light_of(deck) == cards_of(FOLDER)[8:]).all()
    shutil.copytree(initials / "F", "own/f")
    with pytest.raises(InputError, match=r'decks\.own\.folder: there is no class "f"\. Did you mean "F"'):
        setup_of(FOLDER, decks={"own": {"folder": "own"}})


def test_each_figure_of_a_page_can_be_held_out(tmp_path):
    for figure in "FR":
        (tmp_path / figure).mkdir()
        pages = [cover(figure, (90, 90), 0.5).rotate(8 * number) for number in range(4)]
        Image.fromarray(np.hstack(pages)).save(tmp_path / figure / "page.png")
    with pytest.raises(InputError, match=r"F/page\.png seems to hold 4 figures\. Write fit: each"):
        setup_of({"folder": tmp_path})
    assert [len(side) for side in split({"folder": tmp_path, "fit": "each", "hold_out": "25%"})] == [6, 2]


@pytest.mark.parametrize(
    ("folders", "parts"),
    [
        (["training_set/a", "test_set/a"], ("training_set", "test_set")),
        (["seg_train/a", "seg_test/a", "seg_pred"], ("seg_train", "seg_test")),
        (["TrainData/a", "ValData/a", "samples/a"], ("TrainData", "ValData")),
        (["toy train/a", "steam train/a"], ("", "")),
        (["train", "test tube", "car"], ("", "")),
    ],
    ids=str,
)
def test_a_split_is_known_by_a_word_of_its_folders_names(tmp_path, folders, parts):
    for folder in folders:
        (tmp_path / "set" / folder).mkdir(parents=True)
    assert listing.split(tmp_path, "set") == parts
