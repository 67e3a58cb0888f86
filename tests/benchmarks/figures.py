"""What figures cost: the main job against a one-line plot, and a long run's figures against a short one's."""

import tempfile
from pathlib import Path

import mark1
from tests.benchmarks.timing import medians, process, within

ONE_PLOT = "import matplotlib.pyplot as plt; plt.plot([0, 1]); plt.savefig('line.png')"
FROM_SAMPLES = ("drift", "learning", "ledger", "heatmap", "histogram", "confusion", "cards", "receptive", "timeline")


def main():
    (job, plot), _ = medians(process("-m", "mark1", "run", "e-vs-x"), process("-c", ONE_PLOT), rounds=7)
    within("mark1 run e-vs-x, with its report", job, plot, 2.5)

    with tempfile.TemporaryDirectory() as folder:

        def drawing(trials):
            run = mark1.run("e-vs-x", overrides={"steps.0.train.trials": trials})
            path = run.save(Path(folder, str(trials)), report=False)
            return lambda: [run.figure(name).png() for run in [mark1.load(path)] for name in FROM_SAMPLES]

        (long, short), _ = medians(drawing(10**6), drawing(1000), rounds=3)
    within("nine figures of a million trials, and of a thousand", long, short, 1.25)
