"""What a user of the package meets around its installation: the extras, and the citation."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

import mark1
from mark1.cli import install

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_an_extra_is_installed_by_its_libraries_into_this_python(monkeypatch):
    ran = []
    monkeypatch.setattr(subprocess, "run", lambda words: ran.append(words) or subprocess.CompletedProcess(words, 1))
    with pytest.raises(mark1.InputError, match="pip could not install"):
        install.install(["heic", "cluster"])
    assert ran == [[sys.executable, "-m", "pip", "install", "dask[distributed]", "pillow-heif"]]
    with pytest.raises(mark1.InputError, match='Did you mean "powerpoint"'):
        install.install(["power-point"])


def test_every_extra_for_users_is_offered():
    assert {*install.EXTRAS} == {*PROJECT["optional-dependencies"]} - {"test", "lint"}


def test_the_citation_is_of_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == mark1.__version__


def test_under_uv_the_advice_keeps_the_extras_on_its_receipt(monkeypatch, tmp_path, capsys):
    (tmp_path / "uv-receipt.toml").write_text('[tool]\nrequirements = [{ name = "mark1", extras = ["page"] }]')
    monkeypatch.setattr(subprocess, "run", lambda words: subprocess.CompletedProcess(words, 0))
    install.install(["heic"])
    assert capsys.readouterr().out == ""
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    install.install(["heic"])
    assert 'uv tool install "mark1[heic,page] @ ' in capsys.readouterr().out
