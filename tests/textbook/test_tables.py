"""Tables as people save them: the clean file's examples, or a message that names the cause."""

import pytest

from mark1.errors import InputError
from mark1.scenario.data import Data
from mark1.textbook.table import read_table

CLEAN = "length,width,species\n5.1,3.5,setosa\n4.9,-3,setosa\n7,0.25,versicolor\n6.4,3.2,versicolor\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def examples(text, **data):
        (tmp_path / "t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / "t.csv", Data(table="t.csv", **data))

    return examples


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(*line.split(","), n=n or "") + "\n" for n, line in enumerate(text.splitlines()))


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": "".join('"' + line.replace(";", '","') + '"\n' for line in EUROPEAN.splitlines()),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "spaces": each_line(' {} , {} , "{}" '),
    "a title": "Irises, 1936\n\n" + CLEAN,
    "a padded title": "Irises;;\n;;\n" + EUROPEAN,
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "capitals": HEADER.upper() + "\n" + BODY,
    "an empty last column": each_line("{},{},{},"),
    "row numbers from pandas": each_line("{n},{},{},{}"),
    "an Id column": "Id" + each_line("{n},{},{},{}"),
    "a true minus sign": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("named", [{}, {"label_column": "Species"}], ids=["last column", "named"])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_it_gives_the_clean_files_examples(read, text, named):
    examples = read(text, **named)
    assert examples.inputs.tolist() == [[5.1, 3.5], [4.9, -3], [7, 0.25], [6.4, 3.2]]
    assert (examples.classes, examples.targets.tolist()) == (("setosa", "versicolor"), [0, 0, 1, 1])
    assert [name.lower() for name in examples.columns] == ["length", "width"]


def test_without_a_header_no_row_is_lost(read):
    for examples in (read(BODY), read(each_line("{2},{0},{1}", BODY), label_column="1")):
        assert examples.inputs[:, 0].tolist() == [5.1, 4.9, 7, 6.4] and "no header" in examples.notes[0]


def test_columns_and_classes_can_be_chosen(read):
    text = "note,species,width,length\nfine,a,1,2\n,b,3,4\nodd,c,5,6\n"
    examples = read(text, label_column="species", columns=["LENGTH", "width"], only=["c", "a"])
    assert (examples.inputs.tolist(), examples.classes) == ([[2, 1], [6, 5]], ("a", "c"))


def test_a_title_as_wide_as_the_table_is_passed_by_the_label_columns_name(read):
    assert len(read("Irises, by length, and width\n" + CLEAN, label_column="species")) == 4


def test_class_names_that_look_alike_are_pointed_out(read):
    assert '"Setosa" and "setosa"' in read(CLEAN.replace("setosa", "Setosa", 1)).notes[-1]
    assert len(read(CLEAN.replace("setosa", "se\u0301", 1).replace("setosa", "sé")).classes) == 2


@pytest.mark.parametrize(
    ("text", "data", "said"),
    [
        (CLEAN.replace("-3", ""), {}, 't.csv:3: column "width" has no value'),
        (CLEAN.replace("-3", "nan"), {}, 't.csv:3: column "width" has no value'),
        (CLEAN.replace("-3", "1e999"), {}, 't.csv:3: column "width" holds "1e999"'),
        ("Title\n\n" + EUROPEAN.replace("7", "seven"), {}, 't.csv:6: column "length" holds "seven"'),
        (CLEAN.replace("0.25,versicolor", "0.25,"), {}, 't.csv:4: column "species" has no value'),
        (BODY.replace(",setosa", "", 1), {}, 't.csv:1: column "3" has no value'),
        (CLEAN.replace("0.25", "0,25"), {}, "t.csv:4: this row has 4 cells"),
        (CLEAN.replace("7", '"7,000"'), {}, "decimals or for thousands"),
        ("a\tb\n1,234\tx\n12\ty\n", {}, 't.csv:2: the mark in "1,234" may be for decimals or for thousands'),
        ("a;b\n1.234;x\n12;y\n", {}, 't.csv:2: the mark in "1.234" may be for decimals or for thousands'),
        (CLEAN.replace("-3,s", '-3,"s'), {}, "unclosed quote"),
        ('a,b,note\n1,x,"so\n2,y,\n', {"label_column": "b", "columns": "a"}, "unclosed quote"),
        ("2019,2020,kind\n" + BODY, {}, "may be the header. If it is, give label_column: kind"),
        (CLEAN.replace("setosa", "sétosa").encode("cp1252"), {}, "not UTF-8"),
        (b"PK\3\4\x14\0\6\0", {}, "Save it as CSV"),
        ("", {}, "no table was found"),
        (HEADER, {}, "a header and no rows"),
        (CLEAN, {"label_column": "specis"}, 'Did you mean "species"?'),
        (CLEAN, {"only": ["setosa", "versicolour"]}, 'Did you mean "versicolor"?'),
        (CLEAN, {"columns": ["width", "species"]}, 'not "species"'),
        (CLEAN.replace("width", "species"), {"label_column": "species"}, "2 columns named"),
        ("1," * 10_001 + "a\n", {}, "past the limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_it_is_refused_with_the_cause(read, text, data, said):
    with pytest.raises(InputError) as refusal:
        read(text, **data)
    assert said in str(refusal.value)
