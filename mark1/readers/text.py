"""The text of a file that a spreadsheet or a mail program may have saved."""


def text_of(content: bytes) -> str:
    """A byte-order mark decides, or else the first encoding that fits. Windows writes cp1252 in the West."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
