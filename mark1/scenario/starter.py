"""The scenario that `mark1 new --pictures` writes."""

import json

SCENARIO = """\
title: {title}
seed: 0

cards:
  folder: {folder}    # a subfolder of pictures for each class: {classes}
  {hold_out}
  # ink: dark         # or light, if `mark1 check` shows the paper lit in place of the figure
  # fit: page         # keep each figure's place and size on its page

steps:
  - train:
      trials: {trials}
      vary: {{shift: 1, rotate: 8}}    # each showing is placed a little differently
  - test: {{}}
"""


def for_pictures(title: str, folder: str, counts: dict[str, int]) -> str:
    """`counts` gives each class's number of pictures."""
    holding = "hold_out: 25%       # of each class's pictures are never trained on, and make the test"
    names = " ".join("".join(filter(str.isprintable, name)) for name in list(counts)[:8])
    return SCENARIO.format(
        title=_scalar(title),
        folder=_scalar(folder),
        classes=names + " ..." * (len(counts) > 8),
        hold_out=holding if min(counts.values()) > 1 else f"# {holding}",
        trials=min(200_000, max(1000 * len(counts), 10 * sum(counts.values()))),
    )


def _scalar(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # which is YAML too
