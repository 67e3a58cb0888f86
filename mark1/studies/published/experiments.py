"""Experiments on the Mark I, and others of its time.

Their stimuli, wiring and thresholds are unknown, so these are re-enactments. Each runs its scenario as shipped, on
the default machine, and those on the Mark I run on the fitted one too. Variants never decide a verdict.
"""

from collections.abc import Mapping
from dataclasses import replace

from mark1.studies.published.claims import (
    AERIAL_PICTURES,
    ALPHABET,
    CLOSE,
    E_VS_X,
    EIGHT_LETTERS,
    LEARNED,
    NO_ERRORS,
    NOISE,
    SECOND_TYPEFACE,
    TWO_TYPEFACES,
    WIRINGS,
    Claim,
)
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.search import stored
from mark1.studies.published.wirings import Wirings, accuracies_text, variant, wirings
from mark1.wording import percent

MISPLACED = (0.1, 0.25, 0.5)  # cells, each way


def left_or_right() -> Finding:
    ours = wirings("left-or-right").mean()
    what, note = "Left or right, after 50 trials (IBM 704)", "The original was a program on an IBM 704, not the Mark I."
    return Finding(
        [Row(what, "Navy demonstration, July 1958", "reported", "learned", ours, ours.mean >= LEARNED, note)]
    )


def e_vs_x() -> Finding:
    runs = wirings("e-vs-x")
    note = f"{runs.count(lambda row: row['accuracy'] == 1)} made no error in 200 new placements."
    return _with_fitted("e-vs-x", {E_VS_X: judge(E_VS_X, runs, note)})


def e_vs_x_noise() -> Finding:
    runs, noisier = wirings("e-vs-x-noise"), wirings("e-vs-x-noise", noise="30%")
    worst, best = min(runs.values()), max(runs.values())
    note = (
        f"With 10% of cells flipped, our wirings score {percent(worst)} to {percent(best)}; with 30%, "
        f"{percent(min(noisier.values()))} to {percent(max(noisier.values()))}. So the two real perceptrons probably "
        "differed by more than the luck of the wiring."
    )
    row = judge(NOISE, runs, note)
    return _with_fitted("e-vs-x-noise", {NOISE: row})


def eight_letters() -> Finding:
    name = "eight-letters"
    fixed = variant(name, copies=100, train={"passes": 1, "until": "perfect"})
    note = (
        f"Moving by up to 1 and 2 cells, in place of 3, they score {accuracies_text(name, 'shift', (1, 2))}. "
        f"Longer training is not the cure: for {fixed.count(lambda row: row['verdict'] == 'impossible')}, no weights "
        "get 100 placements of each letter right."
    )
    return _with_fitted(name, {EIGHT_LETTERS: judge(EIGHT_LETTERS, wirings(name), note)})


def alphabet() -> Finding:
    runs = wirings("alphabet")
    limit = "The source calls this about the machine's limit. It is not ours."
    passes = f"Ours need {min(runs.values('passes')):g} to {max(runs.values('passes')):g} exposures of each letter."
    rows = {ALPHABET: judge(ALPHABET, runs, limit), NO_ERRORS: judge(NO_ERRORS, runs, passes)}
    return _with_fitted("alphabet", rows)


def second_typeface() -> Finding:
    runs = wirings("second-typeface")
    note = (
        f"Before it is taught, the second typeface scores {runs.mean_text('accuracy: serif unseen')}, so that "
        "reading of the caption fits no better."
    )
    return _with_fitted("second-typeface", {SECOND_TYPEFACE: judge(SECOND_TYPEFACE, runs, note)})


def two_typefaces() -> Finding:
    name = "two-typefaces"
    note = (
        "Our cards fall on exactly the same cells each time. Misplaced by up to 0.1, 0.25 and 0.5 of a cell, they "
        f"score {accuracies_text(name, 'shift', MISPLACED)}, but one typeface suffers too: "
        f"{accuracies_text('alphabet', 'shift', MISPLACED, train={'passes': 40})}."
    )
    return _with_fitted(name, {TWO_TYPEFACES: judge(TWO_TYPEFACES, wirings(name), note)})


def aerial_pictures() -> Finding:
    name = "aerial-pictures"
    note = (
        "The pictures are ours, and so is taking few to mean ten of each class. Twenty and forty of each give "
        f"{accuracies_text(name, 'copies', (20, 40))}."
    )
    return _with_fitted(name, {AERIAL_PICTURES: judge(AERIAL_PICTURES, wirings(name), note)})


def judge(claim: Claim, runs: Wirings, note: str = "") -> Row:
    """A claim against the default machine."""
    scores = runs.values()
    if claim is NOISE:  # its two perceptrons differ only by luck, so the best and worst wirings stand for them
        agrees = max(scores) >= 1 - CLOSE and abs(min(scores) - 0.75) <= CLOSE
        return Row(claim.what, claim.source, claim.standing, claim.published, runs.mean(), agrees, note)
    if claim is NO_ERRORS:  # each test is one pass
        scores = [float(score == 1) for score in scores]
    return claim.judge([{claim.measure: score} for score in scores], note)


def _with_fitted(name: str, untuned: Mapping[Claim, Row]) -> Finding:
    """Run the fitted machine on the same seeds, and set its result beside each untuned one."""
    search, rows = stored(), []
    measures = [search.pair.measure(name, wiring) for wiring in range(WIRINGS)]
    for claim, row in untuned.items():
        fitted, surer = claim.judge(measures), search.judge(claim, search.race.size.confirmed)
        if surer.agrees != fitted.agrees:
            note = f"On {surer.ours.count} stored wirings, the fitted machine {surer.verdict}: {surer.ours_text()}."
            fitted = replace(fitted, note=note)
        rows.append(replace(row, fitted=fitted))
    return Finding(rows)


def bars() -> Finding:
    note = f"Without A-units the score is {variant('bars', wiring='direct').mean_text()}."
    what = "Horizontal against vertical bars"
    return Finding([Row(what, "no result found", "assumed", "none", wirings("bars").mean(), None, note)])


def square_or_circle() -> Finding:
    note = "Often credited to the Mark I, but probably the limit of a theoretical curve."
    ours = wirings("square-or-circle").mean()
    return Finding([Row("Square against circle", "Rosenblatt 1958, Fig. 11", "inferred", 0.998, ours, None, note)])


def spontaneous() -> Finding:
    runs = wirings("spontaneous")
    ours, without = runs.mean("matched_accuracy: with decay"), "matched_accuracy: without decay"
    note = (
        f"Without decay the score is {runs.mean_text(without)}, and {runs.count(lambda row: row[without] >= LEARNED)} "
        "find the two classes. The decay time is chosen to show the effect, so this is no test."
    )
    what, source = "Classes without a teacher, with decay", "no result found"
    return Finding([Row(what, source, "assumed", "none", ours, None, note)])
