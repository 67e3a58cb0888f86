import pytest

from tests.cards.drawing import drawn


@pytest.fixture
def initials(tmp_path, monkeypatch):
    """A working folder that holds cards/F and cards/R, with eight different pictures in each."""
    monkeypatch.chdir(tmp_path)
    for figure in "FR":
        (tmp_path / "cards" / figure).mkdir(parents=True)
        for number in range(8):
            picture = drawn(figure, (60, 50), 0.7, 0.1).rotate(4 * number - 14, fillcolor=255)
            picture.save(tmp_path / "cards" / figure / f"{number}.png")
    return tmp_path / "cards"
