"""What `--help` and `mark1 list` print."""

import re

from mark1.cli import COMMANDS
from mark1.figures.perceptron import FIGURES
from mark1.scenario import builtin
from mark1.textbook.figures import CATALOGUES
from tests.cli.calling import called


def test_every_command_s_summary_is_whole(tmp_path):
    summaries = called(tmp_path, "--help").stdout.partition("Commands:")[2].strip().splitlines()
    assert [line.split()[0] for line in summaries] == list(COMMANDS)
    assert [line for line in summaries if line.endswith("...")] == []


def test_each_figure_s_name_stands_apart(tmp_path):
    said = called(tmp_path, "plot", "--help").stdout
    for figures in (FIGURES, *CATALOGUES.values()):
        assert [name for name in figures if not re.search(rf"^ +{name} ", said, re.MULTILINE)] == []
    assert said.splitlines()[0].count("...") <= 1


def test_scenarios_are_listed_by_name():
    assert list(builtin.paths()) == sorted(builtin.paths())
