"""A textbook run in words, for the terminal, the figures and the report."""

from typing import Any

from mark1 import wording
from mark1.errors import quoted
from mark1.figures.page import TextTable
from mark1.figures.report import ReportContent
from mark1.scenario.parameters import parameters
from mark1.textbook import outcome
from mark1.textbook.examples import Examples
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.neuron_outcome import NeuronOutcome
from mark1.textbook.neuron_training import vector
from mark1.textbook.scenario import NetworkScenario, NeuronScenario
from mark1.wording import counted, percent

ROWS, COLUMNS = 24, 4  # the most updates and inputs that are worth a table
DRAWN_UNITS, DRAWN_LAYERS = 16, 6  # the most that a diagram can hold


def subtitle(scenario: NeuronScenario | NetworkScenario, examples: Examples) -> str:
    if isinstance(scenario, NeuronScenario):
        model = f"One neuron, {scenario.neuron.form} form{'' if scenario.neuron.bias else ', no bias'}"
    else:
        model = network_name(scenario)
    parts = [model, f"{counted(len(examples), 'example')} of {counted(len(examples.columns), 'input')}"]
    if scenario.data.table:
        what = counted(len(examples.classes), "class") if examples.classes else "the number"
        parts.append(f"{what} in column {quoted(examples.target)}")
    return "; ".join(parts)


def network_name(scenario: NetworkScenario) -> str:
    if not (hidden := scenario.mlp.hidden):
        return "A network with no hidden units"
    units = "unit" if hidden == (1,) else "units"
    return f"A network of {' + '.join(map(str, hidden))} hidden {scenario.mlp.activation} {units}"


def ending(summary: dict[str, Any]) -> str:
    """Why training stopped, in a few words."""
    return outcome.ending(summary["ended_by"], summary["passes"], summary.get("updates"))


def score(summary: dict[str, Any], held_out: bool = False) -> str:
    """How well it does on the training examples, or on those that were held out."""
    prefix, count, noun = (
        ("test_", summary["held_out"], "held-out example")
        if held_out
        else ("", summary["examples"], "training example")
    )
    if (accuracy := summary[f"{prefix}accuracy"]) is None:
        return f"RMS error {summary[f'{prefix}rms_error']:.3g} on {counted(count, noun)}"
    return wording.score(accuracy, count, noun, sampled=held_out)


def score_sentences(summary: dict[str, Any]) -> list[str]:
    """Each score, beside that of the commonest class."""
    sentences = []
    for held_out in (False, True) if "held_out" in summary else (False,):
        sentence = score(summary, held_out)
        if (baseline := summary.get("test_baseline" if held_out else "baseline")) is not None:
            sentence += (
                f"; always answering {wording.isolated(quoted(summary['commonest']))} scores {percent(baseline)}"
            )
        sentences.append(f"{sentence}.")
    return sentences


def neuron_sentences(run: NeuronOutcome) -> list[str]:
    summary, settings = run.record.summary, run.record.scenario.neuron
    why = ": the last pass had no mistake" if summary["ended_by"] == "converged" else ""
    if length := summary["cycle_passes"]:
        why = f": the weights are those of {counted(length, 'pass')} before, which proves that it can never converge"
    negative, positive = map(quoted, summary["classes"])
    tie = "is undecided" if settings.form == "signed" else f"means {negative}"
    boundary = {1: "threshold", 2: "line"}.get(len(summary["columns"]), "plane")
    if summary["separable"]:
        theorem = (
            f"The classes are separable. With R = {summary['radius']:.4g} and the best margin γ = "
            f"{summary['margin']:.4g}, the theorem allows (R/γ)² = {bound_text(summary['bound'])} updates."
        )
    else:
        theorem = (
            f"The classes are not separable: no {boundary}{'' if settings.bias else ' through the origin'} parts them."
        )
    return [
        f"{ending(summary)}{why}.",
        *score_sentences(summary),
        f"w = {vector(summary['weights'])}, b = {summary['bias']:.6g}. "
        f"A sum above 0 means {positive}, one below 0 means {negative}, and 0 itself {tie}.",
        theorem,
    ]


def bound_text(number: float) -> str:
    return f"{number:,.{int(number < 1000)}f}".removesuffix(".0") if number < 1e9 else f"{number:.3g}"


def updates_table(run: NeuronOutcome) -> TextTable | None:
    """Every update, if they are few and round enough to check by hand."""
    inputs = run.examples.inputs
    if not 0 < run.record.summary["updates"] <= ROWS or inputs.shape[1] > COLUMNS or (inputs.round(3) != inputs).any():
        return None
    table = run.updates
    rows = [
        (
            *(str(table[key][n]) for key in ("update", "pass")),
            vector(run.examples.inputs[table["example"][n] - 1]),
            table["class"][n],
            f"{table['sum'][n]:.6g}",
            vector(after[:-1]),
            f"{after[-1]:.6g}",
        )
        for n, after in enumerate(run.weights[1:])
    ]
    return TextTable(
        ("Update", "Pass", "Inputs", "Class", "Sum", "New w", "New b"), rows, ("Update", "Pass", "Sum", "New b")
    )


def of_neuron(run: NeuronOutcome) -> ReportContent:
    scenario, sentences = run.record.scenario, neuron_sentences(run)
    steps = ["updates"] if run.record.summary["updates"] and len(run.examples.columns) <= 2 else []
    line = ["boundary"] if run.last_weights[:-1].any() else []
    figures = steps + line if run.cycle else line + steps
    figures += ["weights", "mistakes"]
    if scenario.compare.gates:
        figures.append("gates")
        failed = [name for name, parted in zip(run.gates["gate"], run.gates["separable"], strict=True) if not parted]
        sentences.append(
            f"{16 - len(failed)} of the 16 gates of two inputs are separable: all but {', '.join(failed)}."
        )
    if scenario.compare.bound:
        figures.append("bound")
        shares = [updates / bound for updates, bound in zip(run.bounds["updates"], run.bounds["bound"], strict=True)]
        sentences.append(
            f"On {len(shares):,} generated sets, the updates came to at most {percent(max(shares))} of the bound."
        )
    settings = list(parameters(scenario.neuron, ("neuron",)))
    return ReportContent(subtitle(scenario, run.examples), sentences, figures, updates_table(run), settings)


def network_sentences(run: NetworkOutcome) -> list[str]:
    summary = run.record.summary
    return [
        f"{ending(summary)}, with a loss of {summary['loss']:.3g} against a goal of {summary['goal']:g}.",
        *score_sentences(summary),
        f"It has {summary['parameters']:,} weights and biases"
        + (f", trained by {summary['method']} at a rate of {summary['rate']:.3g}." if summary["passes"] else "."),
    ]


def of_network(run: NetworkOutcome) -> ReportContent:
    scenario, sentences, classes = run.record.scenario, network_sentences(run), run.examples.classes
    sizes, widths = run.network.sizes, scenario.compare.widths
    wanted = {
        "regions": classes,
        "approximation": widths and not classes,
        "fit": not classes,
        "hidden": classes and scenario.mlp.hidden,
        "two-units": classes and 2 in widths and scenario.mlp.hidden != (2,),
        "loss": run.record.summary["passes"],
        "network": max(sizes) <= DRAWN_UNITS and len(sizes) <= DRAWN_LAYERS,
        "widths": widths and classes,
        "step-units": scenario.compare.step_units,
    }
    for networks in run.widths:
        units, starts = counted(networks.width, "hidden unit"), counted(len(networks.seeds), "random start")
        sentences.append(
            f"With {units}, {(networks.scores == 1).sum():,} of {starts} got every example right."
            if classes
            else f"With {units}, the best of {starts} had an RMS error of {networks.scores[networks.best]:.3g}."
        )
    figures = [name for name, shown in wanted.items() if shown]
    return ReportContent(
        subtitle(scenario, run.examples), sentences, figures, None, list(parameters(scenario.mlp, ("mlp",)))
    )
