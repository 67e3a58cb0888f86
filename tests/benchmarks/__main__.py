"""python -m tests.benchmarks [TOPIC]... runs the benchmarks, each topic in a process of its own."""

import subprocess
import sys

TOPICS = (
    "engine",
    "drift",
    "figures",
    "cards",
    "estimator",
    "sweeps",
    "textbook",
    "textbook_panels",
    "console",
    "page",
    "lecture",
    "survey",
)

for topic in sys.argv[1:] or TOPICS:
    if topic not in TOPICS:
        sys.exit(f"There is no topic {topic}. Choose from: {', '.join(TOPICS)}.")
    print(f"== {topic}", flush=True)
    subprocess.run([sys.executable, "-c", f"from tests.benchmarks.{topic} import main; main()"], check=True)
