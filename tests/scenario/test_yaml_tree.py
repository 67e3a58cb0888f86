"""The tree that is built from YAML's events, against PyYAML's own loader."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mark1.errors import InputError
from mark1.scenario.document import Document
from mark1.scenario.yaml_tree import from_yaml

WORDS = st.text("ab 1:#-", max_size=4)
TREES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3))


@given(TREES, st.booleans())
def test_a_tree_with_aliases_is_what_pyyaml_reads(part, flow):
    text = yaml.safe_dump({"one": part, "two": [part, part]}, default_flow_style=flow)
    assert from_yaml(text, "x") == yaml.load(text, yaml.BaseLoader)


def test_own_keys_win_a_merge_and_then_the_earlier_source():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}"
    assert from_yaml(text, "x")["c"] == {"x": "3", "y": "1", "z": "2"}


def test_an_override_changes_one_use_of_an_alias():
    document = Document.from_text("steps:\n- &drill {train: {trials: 5}}\n- *drill", "x")
    document.override("steps.1.train.trials", 9)
    assert [step["train"]["trials"] for step in document.tree["steps"]] == ["5", "9"]


@pytest.mark.parametrize(("text", "refusal"), [("a: 1\n---\nb: 2", "x:2: --- starts"), ("a: 1\nb: *c", "x:2: .*alias")])
def test_a_second_document_and_an_unknown_alias_are_refused(text, refusal):
    with pytest.raises(InputError, match=refusal):
        from_yaml(text, "x")
