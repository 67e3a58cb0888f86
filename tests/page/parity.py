"""A scenario's end in the page, set against its end on the desktop."""

import base64
import csv
import io
import json

import numpy as np

from tests.console.sessions import do, opened, settle

# Open a scenario, go to its end, and give the panel's parts, the accuracies on its chart, and its weights.
AT_END = """async (opening) => {
    const [{ ask }, { state }] = await Promise.all(["link", "state"].map((file) => import(`mark1/web/${file}.js`)));
    await ask(opening);
    await ask({ do: "seek", step: state.timeline.length, done: 0 });
    for (const end = Date.now() + 120_000; document.body.dataset.link !== "ready" || state.frame.racing; ) {
        if (Date.now() > end) throw new Error("the page has not come to the end");
        await new Promise(requestAnimationFrame);
    }
    const { data } = await ask({ do: "handout", kind: "weights" });
    return { ...state.parts, scores: state.samples.map((sample) => sample.real?.scores), weights: data };
}"""


def _weights(data):
    rows = csv.DictReader(io.StringIO(base64.b64decode(data).decode("utf-8-sig")))
    return np.array([float(row["weight"]) for row in rows])


def largest_difference(page, name, source=None):
    """Check that the counts and accuracies are the same, and give the largest difference between two weights.

    With no name, the page is sent the source, which is then a scenario as a dict.
    """
    opening = {"do": "open_scenario", "name": name} if name else {"do": "open_text", "text": json.dumps(source)}
    there = page.evaluate(AT_END, opening)
    session = opened(source or name)
    do(session, "seek", step=len(there["timeline"]), done=0.0)
    here = json.loads(json.dumps(settle(session).view()))
    assert there["timeline"] == here["timeline"]
    assert there["frame"]["position"] == here["frame"]["position"]
    assert there["frame"]["sentence"] == here["frame"]["sentence"]
    if here["layout"]["model"] == "mark1":
        assert there["scores"][-1] == here["samples"][-1]["real"]["scores"] != []
    return np.abs(_weights(there["weights"]) - _weights(do(session, "handout", kind="weights")["data"])).max()
