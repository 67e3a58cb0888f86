"""Experiments on the Mark I, and others of its time.

Their stimuli, wiring and thresholds are unknown, so these are re-enactments. Each runs its scenario as shipped, on
the default machine. Variants are run only for the notes, and never decide a verdict.
"""

from mark1.studies.estimate import Estimate
from mark1.studies.published.row import Finding, Row
from mark1.studies.published.wirings import ladder, variant, wirings
from mark1.wording import percent

# What a source's words are taken to mean.
LEARNED, PERFECT, CLOSE = 0.9, 0.99, 0.05

PRINCIPLES = "Principles of Neurodynamics, 1961"
MISPLACED = (0.1, 0.25, 0.5)  # cells, each way


def left_or_right() -> Finding:
    ours = wirings("left-or-right").mean()
    what, note = "Left or right, after 50 trials (IBM 704)", "The original was a program on an IBM 704, not the Mark I."
    return Finding(
        [Row(what, "Navy demonstration, July 1958", "reported", "learned", ours, ours.mean >= LEARNED, note)]
    )


def e_vs_x() -> Finding:
    runs = wirings("e-vs-x")
    ours, note = runs.mean(), f"{runs.count(lambda row: row['accuracy'] == 1)} made no error in 200 new placements."
    return Finding(
        [Row("E against X, 240 A-units", PRINCIPLES, "reported", "perfect", ours, ours.mean >= PERFECT, note)]
    )


def e_vs_x_noise() -> Finding:
    runs, noisier = wirings("e-vs-x-noise"), wirings("e-vs-x-noise", noise="30%")
    worst, best = min(runs.values()), max(runs.values())
    note = (
        f"With 10% of cells flipped, our wirings score {percent(worst)} to {percent(best)}; with 30%, "
        f"{percent(min(noisier.values()))} to {percent(max(noisier.values()))}. Noise that brings one wiring down to "
        "75% spares none, so the two real perceptrons probably differed by more than the luck of the wiring."
    )
    agrees = best >= 1 - CLOSE and abs(worst - 0.75) <= CLOSE
    published = "one unaffected, one about 75%"
    return Finding([Row("E against X with noise", PRINCIPLES, "reported", published, runs.mean(), agrees, note)])


def eight_letters() -> Finding:
    name = "eight-letters"
    ours = wirings(name).mean()
    fixed = variant(name, copies=100, train={"passes": 1, "until": "perfect"})
    note = (
        f"Our letters move by up to 3 cells. Moving by 1 and by 2, they score {ladder(name, 'shift', (1, 2))}. "
        f"Longer training is not the cure: for {fixed.count(lambda row: row['verdict'] == 'impossible')}, no weights "
        "get 100 placements of each letter right. The real letters may have moved less."
    )
    what = "Eight letters in random positions"
    return Finding([Row(what, PRINCIPLES, "reported", "learned", ours, ours.mean >= LEARNED, note)])


def alphabet() -> Finding:
    runs = wirings("alphabet")
    ours, faultless = runs.mean(), runs.share(lambda row: row["accuracy"] == 1)
    limit = "The source calls this about the machine's limit. It is not ours: see the two typefaces."
    passes = f"Ours need {min(runs.values('passes')):g} to {max(runs.values('passes')):g} exposures of each letter."
    return Finding(
        [
            Row("26 letters on five R-units", PRINCIPLES, "reported", "learned", ours, ours.mean >= LEARNED, limit),
            Row(
                "26 letters, 40 exposures of each",
                "ONR Digital Computer Newsletter 12(3), 1960",
                "reported",
                "no errors",
                Estimate(len(runs.rows), faultless),
                faultless > 0.5,
                passes,
                measure="of wirings make none",
            ),
        ]
    )


def second_typeface() -> Finding:
    runs = wirings("second-typeface")
    ours = runs.mean()
    note = (
        f"Before it is taught, the second typeface scores {runs.said('accuracy: serif unseen')}, so that reading of "
        "the caption fits no better. With every card misplaced by up to a tenth of a cell, the two score "
        f"{variant('second-typeface', shift=0.1).said()}."
    )
    what, source = "Letters, with a second typeface added", "US Navy photo caption, 24 June 1960"
    return Finding([Row(what, source, "documented", 0.85, ours, abs(ours.mean - 0.85) <= CLOSE, note)])


def two_typefaces() -> Finding:
    ours = wirings("two-typefaces").mean()
    note = (
        "Our cards fall on exactly the same cells each time. Misplaced by up to 0.1, 0.25 and 0.5 of a cell, they "
        f"score {ladder('two-typefaces', 'shift', MISPLACED)}. So a small misplacement would explain the failure, "
        f"but it costs one typeface too: {ladder('alphabet', 'shift', MISPLACED, train={'passes': 40})}."
    )
    what = "26 letters in two typefaces at once"
    return Finding([Row(what, PRINCIPLES, "reported", "failed", ours, ours.mean < LEARNED, note)])


def aerial_pictures() -> Finding:
    ours = wirings("aerial-pictures").mean()
    note = (
        "The pictures are ours, and so is taking few to mean ten of each class. Twenty and forty of each give "
        f"{ladder('aerial-pictures', 'copies', (20, 40))}."
    )
    what, source = "Simplified aerial pictures", "Abstract of Murray, Photogrammetric Engineering, 1961"
    return Finding([Row(what, source, "documented", "learned from few examples", ours, ours.mean >= LEARNED, note)])


def bars() -> Finding:
    note = f"Without A-units the score is {variant('bars', wiring='direct').said()}."
    what = "Horizontal against vertical bars"
    return Finding([Row(what, "no result found", "assumed", "none", wirings("bars").mean(), None, note)])


def square_or_circle() -> Finding:
    note = "The figure is often credited to the Mark I. It is probably the limit of a theoretical curve: see figure-11."
    ours = wirings("square-or-circle").mean()
    return Finding([Row("Square against circle", "Rosenblatt 1958, Fig. 11", "inferred", 0.998, ours, None, note)])


def spontaneous() -> Finding:
    runs = wirings("spontaneous")
    ours, without = runs.mean("matched_accuracy: with decay"), "matched_accuracy: without decay"
    note = (
        f"Without decay the score is {runs.said(without)}, and {runs.count(lambda row: row[without] >= LEARNED)} "
        "find the two classes. The decay time is chosen to show the effect, so this is a demonstration and no test."
    )
    what, source = "Classes without a teacher, with decay", "no result found"
    return Finding([Row(what, source, "assumed", "none", ours, None, note)])
