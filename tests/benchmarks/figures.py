"""What figures cost: the main job against a one-line plot, and a long run's figures against a short one's."""

import tempfile
from pathlib import Path

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure
from PIL import Image

import mark1
from tests.benchmarks.timing import faster, medians, process, within

ONE_PLOT = "import matplotlib.pyplot as plt; plt.plot([0, 1]); plt.savefig('line.png')"
FROM_SAMPLES = ("drift", "learning", "ledger", "heatmap", "histogram", "confusion", "cards", "receptive", "timeline")


def users_animation(run, path, frames):
    """What a user would write instead: the weights as coloured dots, through Matplotlib's own GIF writer."""
    figure = Figure(figsize=(12.8, 7.2), dpi=100)
    axes = figure.subplots()
    dots = axes.scatter(*np.divmod(np.arange(run.weights.shape[1]), 12), s=600, c=run.weights[-1], cmap="RdBu_r")
    samples = np.linspace(0, len(run.times) - 1, frames).astype(int)

    def show(sample):
        dots.set_array(run.weights[sample])
        axes.set_title(f"{run.times[sample]:.0f} s")

    FuncAnimation(figure, show, samples).save(path, "pillow")


def animation(folder):
    run = mark1.run("overnight")
    with Image.open(run.plot(folder / "ours.gif", "animation")) as gif:
        frames = gif.n_frames
    times, _ = medians(
        lambda: run.plot(folder / "ours.gif", "animation", replace=True),
        lambda: users_animation(run, folder / "theirs.gif", frames),
        rounds=3,
    )
    faster(f"an animation of {frames} frames, against FuncAnimation", *times, 2)


def main():
    (job, plot), _ = medians(process("-m", "mark1", "run", "e-vs-x"), process("-c", ONE_PLOT), rounds=7)
    within("mark1 run e-vs-x, with its report", job, plot, 2.5)

    with tempfile.TemporaryDirectory() as folder:
        animation(Path(folder))

        def drawing(trials):
            run = mark1.run("e-vs-x", overrides={"steps.0.train.trials": trials})
            path = run.save(Path(folder, str(trials)), report=False)
            return lambda: [run.figure(name).png() for run in [mark1.load(path)] for name in FROM_SAMPLES]

        (long, short), _ = medians(drawing(10**6), drawing(1000), rounds=3)
    within("nine figures of a million trials, and of a thousand", long, short, 1.25)
