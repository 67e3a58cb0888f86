"""Tables as people save them: the clean file's examples, or a message that names the cause."""

import random
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
import yaml

import mark1
from mark1.errors import InputError
from mark1.readers.tables import read_table
from mark1.textbook.data import Data
from mark1.textbook.table import table_examples

CLEAN = "length,width,species\n5.1,3.5,setosa\n4.9,-3,setosa\n7,0.25,versicolor\n6.4,3.2,versicolor\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def examples(text, name="t.csv", **data):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return table_examples(Data(table=name, **data), tmp_path)

    return examples


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(*line.split(","), n=n or "") + "\n" for n, line in enumerate(text.splitlines()))


def noise(pattern, count=40):
    """Rows sorted by class `c`, numbered `n` from 1, with inputs `x` and `y` that say nothing of it."""
    rng = random.Random(0)
    rows = ({"n": n + 1, "c": "ab"[2 * n // count], "big": rng.randrange(10**5, 10**7)} for n in range(count))
    return "".join(pattern.format(**row, x=rng.random(), y=rng.random()) + "\n" for row in rows)


def advised(refusal):
    """The keys of each choice that a refusal's last line offers."""
    choices = str(refusal.value).splitlines()[-1].removeprefix("Give ").removesuffix(".").split("; or ")
    return [yaml.load(f"{{{choice}}}", yaml.BaseLoader) for choice in choices]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path.read_bytes()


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
    "row numbers from R": HEADER + "\n" + each_line('"{n}",{},{},"{}"').split("\n", 1)[1],
    "a key named after the rows": "SampleID" + each_line("{n},{},{},{}"),
    "Excel's Western encoding": ("Größe in µm\n" + EUROPEAN).encode("cp1252"),
    "a year for a title": "1936,,\n,,\n" + CLEAN,
    "a title as wide as the table": "Irises,Gaspé,draft 2\n,,\n" + CLEAN,
    "a footnote": CLEAN + "\nSource: a field survey\n",
    "a row of totals": CLEAN + "23.4,3.95,Total\n",
    "totals with no name": CLEAN + "23.4,3.95,\n",
    "lined up with spaces": each_line(" {:>7}  {:>6} {}"),
    "lined up with tabs": CLEAN.replace(",", "\t").replace("7\t", "7\t\t"),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "carriage returns alone": CLEAN.replace("\n", "\r"),
    "a true minus sign": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("named", [{}, {"label_column": "Species"}], ids=["last column", "named"])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_it_gives_the_clean_files_examples(read, text, named):
    examples = read(text, **named)
    assert examples.inputs.tolist() == [[5.1, 3.5], [4.9, -3], [7, 0.25], [6.4, 3.2]]
    assert (examples.classes, examples.targets.tolist()) == (("setosa", "versicolor"), [0, 0, 1, 1])
    assert [name.lower() for name in examples.columns] == ["length", "width"]


@pytest.mark.parametrize("delimiter", [",", ", ", ";", "\t"])
def test_a_space_inside_a_cell_does_not_part_it(tmp_path, delimiter):
    (tmp_path / "t.csv").write_text("t,r\n20 s,100%\n2000 s,50 %\n".replace(",", delimiter))
    assert read_table(tmp_path / "t.csv").texts(0) == ["20 s", "2000 s"]


def test_without_a_header_no_row_is_lost(read):
    for examples in (read(BODY), read(each_line("{2},{0},{1}", BODY), label_column="1")):
        assert examples.inputs[:, 0].tolist() == [5.1, 4.9, 7, 6.4] and "no header" in examples.notes[0]


def test_columns_and_classes_can_be_chosen(read):
    text = "note,species,width,length\nfine,a,1,2\n,b,3,4\nodd,c,5,6\n"
    examples = read(text, label_column="species", columns=["LENGTH", "width"], only=["c", "a"])
    assert (examples.inputs.tolist(), examples.classes) == ([[2, 1], [6, 5]], ("a", "c"))


@pytest.mark.parametrize("chosen", [{"ignore": ["1-2", "e"]}, {"ignore": ["A..b", "5"]}, {"columns": "c-d"}], ids=str)
def test_columns_are_left_out_or_chosen_by_range(read, chosen):
    assert read("a,b,c,d,e,class\n1,2,3,4,?,p\n5,6,7,8,?,q\n", **chosen).inputs.tolist() == [[3, 4], [7, 8]]


@pytest.mark.parametrize(
    "text",
    [noise("{n},{x},{y},{c}"), "x,y,case,kind\n" + noise("{x},{y},{n},{c}"), noise("{n:.18e} {x} {y} {c}")],
    ids=["no header", "any name", "saved by NumPy"],
)
def test_a_column_that_counts_is_neither_dropped_nor_used_until_that_is_said(read, text):
    with pytest.raises(InputError, match="may only name the rows") as refusal:
        read(text)
    assert [read(text, **keys).inputs.max() == 40 for keys in advised(refusal)] == [False, True]


ONE_HOT = "".join(f"{n % 2} {n // 7} {n / 8} {['1 0 0', '0 1 0', '0 0 1'][n % 3]}\n" for n in range(12))
MIXED = "kind,site,x,y,sex\n" + noise("{c},north,{x},{y},f") + "b,east,,0.5,m\n"


@pytest.mark.parametrize(
    ("text", "data", "columns", "classes"),
    [
        (ONE_HOT, {}, ("1", "2", "3"), ("0", "1", "2")),
        (MIXED, {"label_column": "kind"}, ("x", "y"), ("a", "b")),
        (MIXED.replace("site", '"a: [b]"'), {"label_column": "kind", "ignore": "y"}, ("x",), ("a", "b")),
        (noise("{c},{x},1") + "b,0.5,2\n", {}, ("2", "3"), ("a", "b")),
        ("x,gap,kind,note\n" + noise("{x},,{c},ok"), {}, ("x",), ("a", "b")),
        (noise("{x},{y},{x:.1f}", 100), {}, ("1", "2"), ()),
        ("0,1,2\n" + "1,1,7\n3,4,8\n3,,7\n1,2,8\n", {"label_column": "3"}, ("0", "1"), ("7", "8")),
        ("2019,2020,kind\n" + noise("{x},{y},{c}") + ",1,b\n", {"label_column": "3"}, ("2019", "2020"), ("a", "b")),
    ],
    ids=[
        *("one-hot", "words and a gap", "an odd heading", "class first", "a note last", "a measured number"),
        *("a header that counts, and a gap", "a header of years, and a gap"),
    ],
)
def test_following_the_advice_once_gives_the_right_examples(read, text, data, columns, classes):
    with pytest.raises(InputError) as refusal:
        read(text, **data)
    examples = read(text, **data | advised(refusal)[0])
    assert (examples.columns, examples.classes) == (columns, classes)


def test_a_truth_table_and_a_header_that_counts_from_one_need_no_keys(read):
    assert read("0,0,0\n0,1,0\n1,0,0\n1,1,1\n").targets.tolist() == [0, 0, 0, 1]
    assert read("1,2,3\n" + BODY).classes == ("setosa", "versicolor")
    assert len(read("0,0,no\n0,1,yes\n1,0,yes\n1,1,yes\n", label_column="3")) == 4
    assert len(read("1,2,3,a\n2,2,1,a\n3,1,1,b\n")) == 3


@pytest.mark.parametrize("classes", [("-", "+"), ("no", "Yes"), ("false", "TRUE"), ("n", "Y")])
def test_classes_take_their_natural_sign(read, classes):
    assert read("x,class\n1,{1}\n2,{0}\n".format(*classes)).classes == classes


def test_a_stored_run_keeps_the_signs_that_it_had(monkeypatch, tmp_path):
    scenario = {"model": "neuron", "data": {"points": [[1, "+"], [-1, "-"]]}}
    with monkeypatch.context() as earlier:
        earlier.setattr("mark1.textbook.examples.POSITIVE", ())
        stored = mark1.run(scenario).save(tmp_path / "run", report=False)
    assert mark1.run(stored).summary["same_as_original"] and mark1.run(stored, seed=5).examples.classes == ("+", "-")


def test_a_count_is_an_input_where_it_is_meant_as_one(read):
    assert read(noise("{n},{c}")).columns == ("1",)
    assert read(noise("{n},{x},{c}"), columns="1-2").columns == ("1", "2")
    assert read("year,x,y\n" + noise("19{n:02},{x},{y}"), value_column="y").columns == ("year", "x")
    assert read(noise("{big},{x},{c}"), ignore="1").columns == ("2",)


@pytest.mark.parametrize("header", ["Class,x,y", "label,x,y", "y,x1,x2"])
def test_the_column_headed_as_the_class_is_the_class(read, header):
    examples = read(header + "\n0,0,0\n0,0,1\n0,1,0\n1,1,1\n")
    assert (examples.target, examples.targets.tolist()) == (header.split(",")[0], [0, 0, 0, 1])


def test_the_only_column_of_words_is_the_class_if_the_last_cannot_be(read):
    assert read(noise("{big},{c},{x},{y}"), ignore="1").classes == ("a", "b")


@pytest.mark.parametrize("index", [False, True])
def test_an_array_is_read_as_pandas_wrote_it(read, index):
    frame = pd.DataFrame([[0.5, 3, 0], [1.5, 4, 1], [2.0, 5, 2], [2.5, 5, 2]])
    examples = read(frame.to_csv(index=index))
    assert (examples.inputs.tolist(), examples.targets.tolist()) == (frame[[0, 1]].values.tolist(), [0, 1, 2, 2])


def test_keys_settle_what_is_ambiguous(read):
    assert [len(read("0,1,2\n1.5,1,2\n3,4,0\n", header=line)) for line in (0, 1)] == [3, 2]
    for keys, classes in (({"label_column": "1"}, ("1", "2")), ({"columns": "1-2"}, ("3", "4"))):
        assert read("1,0.5,3\n1,0.7,4\n2,0.1,3\n2,0.2,4\n", **keys).classes == classes
    assert read("x,class\n1,2\n3,4\n", decimal="comma").inputs.tolist() == [[1], [3]]
    text = "x\tclass\n1.200\ta\n900\tb\n"
    assert [read(text, decimal=mark).inputs.tolist() for mark in ("point", "comma")] == [
        [[1.2], [900]],
        [[1200], [900]],
    ]


@pytest.mark.parametrize("cell", ['"1,234.5"', '"1.234,5"', '"1\xa0234,5"', "1'234.5"])
def test_thousands_are_read_where_they_are_clear(read, cell):
    assert read(f"x,on,class\n{cell},TRUE,a\n7,false,b\n").inputs.tolist() == [[1234.5, 1], [7, 0]]


def test_one_number_in_two_spellings_is_one_class(read):
    text = "x,class\n1,0\n5,0.0\n2,1.0\n7,+1\n3,01\n"
    assert read(text).classes == ("0", "+1", "01")
    assert len(read(text, only=["0.0", "1"])) == 4
    assert read(f"0.5 {0:.18e}\n0.7 {1:.18e}\n").classes == ("0", "1")


def test_rows_with_a_value_missing_are_skipped_on_request_and_counted(read):
    text = "x,y,note,class\n0,0,,a\nNA,NA,,c\n1,?,,a\n3,3,,NA\n3,4,,b\n"
    examples = read(text, ignore="note", skip_incomplete=True)
    assert (examples.inputs.tolist(), examples.notes) == (
        [[0, 0], [3, 4]],
        ("Left out 3 of 5 rows, for a missing value.",),
    )
    assert len(read(text.replace("?", "1"), ignore="note", only=["a", "b"])) == 3


def test_the_and_gates_last_row_is_no_total(read):
    assert len(read("a,b,out\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")) == 4


def test_a_workbook_gives_what_its_csv_gives(read, tmp_path):
    rows = [["Irises"], [], [None, "x", 2020, "class"], [None, 1.125, 3, 1], [None, 2.375, "4", 2], [None, 5, 6, 2]]
    examples = read(workbook(tmp_path / "a.xlsx", notes=[["Read me"]], data=rows, hidden=rows), "t.download")
    assert (examples.columns, examples.classes) == (("x", "2020"), ("1", "2"))
    assert examples.inputs.tolist() == [[1.125, 3], [2.375, 4], [5, 6]]
    assert len(read(CLEAN, "text.xls")) == 4
    both = workbook(tmp_path / "a.xlsx", train=rows, test=[*rows[:-1], [None, 5, "six", 2]])
    assert len(read(both, "t.xlsx", sheet="train")) == 3
    for content, keys, said in [
        (both, {}, 'the sheets "train" and "test" each hold a table'),
        (both, {"sheet": "test"}, 't.xlsx:6: column "2020" holds "six"'),
        (both[:500], {}, "cannot be read"),
    ]:
        with pytest.raises(InputError, match=re.escape(said)):
            read(content, "t.xlsx", **keys)


COLUMNS = {"id": [7, 8, 9, 10], "x": [0.1, 0.2, 2.5, 3], "on": [True, False, True, True], "kind": ["a", "a", "b", "b"]}


@pytest.mark.parametrize("form", [dict, pd.DataFrame, lambda given: {k: np.array(v) for k, v in given.items()}])
def test_columns_from_python_run_and_repeat_without_them(form, tmp_path):
    run = mark1.run({"model": "neuron", "data": {"table": form(COLUMNS)}})
    assert run.examples.inputs.tolist() == [[0.1, 1], [0.2, 0], [2.5, 1], [3, 1]]
    stored = run.save(tmp_path / "run", report=False)
    assert mark1.run(stored).summary["same_as_original"]
    other = mark1.run(stored, overrides={"data.table": form(COLUMNS | {"x": [1.0, 2.0, 3.0, 5.5]})})
    assert other.examples.inputs[:, 0].tolist() == [1, 2, 3, 5.5]
    with pytest.raises(InputError, match="Give it again"):
        mark1.run(run.scenario)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (COLUMNS | {"x": [1, None, 2, 3]}, 'row 1, counting from 0: column "x" has no value'),
        (pd.DataFrame(COLUMNS | {"kind": ["a", "b", None, "b"]}), 'row 2, counting from 0: column "kind" has no value'),
        (COLUMNS | {"x": [1, 2]}, 'column "x" has 2 rows, and the first has 4'),
        (COLUMNS | {"x": 1}, "not a list of values"),
        (np.zeros((4, 3)), "a DataFrame, or a dict of columns"),
    ],
    ids=range(5),
)
def test_columns_from_python_are_refused_with_the_cause(table, said):
    with pytest.raises(InputError, match=said):
        mark1.run({"model": "neuron", "data": {"table": table}})


def test_a_damaged_table_is_read_or_refused_and_never_crashes(read):
    rng = random.Random(1)
    pieces = [
        *(bytes([byte]) for byte in b',;\t "\n\r.0-#\0\x1f\xff'),
        b"NA",
        b"class",
        b"Total",
        b"1,234",
        b"\n\n",
        b"",
    ]
    samples = [text if isinstance(text, bytes) else text.encode() for text in SAVED.values()]
    keys = [{}, {"skip_incomplete": True}, {"header": 0}, {"header": 2}, {"value_column": "1"}, {"only": "setosa"}]
    read_whole = 0
    for _ in range(300):
        content = bytearray(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 3, 30])] = rng.choice(pieces)
        try:
            examples = read(bytes(content), **rng.choice(keys))
        except InputError:
            continue
        read_whole += 1
        assert np.isfinite(examples.inputs).all() and len(examples.inputs) == len(examples.targets) > 0
    assert read_whole > 30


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
        ("2019,2020,kind\n" + BODY, {}, "may be a header or data.\nGive header: 1; or header: 0"),
        ("0,1,2\n1,1,2\n3,4,0\n", {}, "t.csv:1: this row counts from 0"),
        ("a;b\n1,200;x\n900;y\n", {}, "Give decimal: point, or decimal: comma"),
        ("a\tb\n1.200\tx\n900\ty\n", {}, "Give decimal: point, or decimal: comma"),
        (EUROPEAN.replace("7", "7.5"), {"decimal": "comma"}, 't.csv:4: column "length" holds "7.5"'),
        (CLEAN + "1,2,NA\n", {}, 't.csv:6: column "species" has no value'),
        (noise("{big},{x},{c}"), {}, "Give ignore: 1"),
        (
            noise("{c},{x},{y}").replace("a", "1").replace("b", "2"),
            {},
            "Give label_column: 1; or value_column: 3",
        ),
        ("1,0.5,3\n1,0.7,4\n2,0.1,3\n2,0.2,4\n", {}, "Give label_column: 1; or label_column: 3"),
        (",0,1,2\n0,1.0,0.5,3\n1,1.0,0.7,4\n2,2.0,0.1,3\n", {}, "Give label_column: 0; or label_column: 2"),
        ("alive,age,kin\n" + "0,2.5,0\n1,3.5,1\n1,4.5,2\n" * 3, {}, "label_column: alive; or label_column: kin"),
        ("No.,x,kind\n" + noise("{n}0,{x},{c}"), {}, 'column "No." holds whole numbers that hardly ever repeat'),
        ("label,class,x\n0,1,2\n1,0,3\n", {}, "label_column: label; or label_column: class"),
        ("@relation toy\n@attribute x numeric\n@data\n0,a\n1,b\n", {}, "ARFF"),
        (CLEAN, {"sheet": "data"}, "no workbook"),
        (b"PK\3\4\x14\0\6\0", {}, "Save it as CSV"),
        ("", {}, "no table was found"),
        (HEADER, {}, "a header and no rows"),
        (CLEAN, {"label_column": "specis"}, 'Did you mean "species"?'),
        (CLEAN, {"only": ["setosa", "versicolour"]}, 'Did you mean "versicolor"?'),
        (CLEAN, {"columns": "2-3", "label_column": "3"}, "leave out the one that is to be learned"),
        (CLEAN.replace("width", "species"), {"label_column": "species"}, "2 columns named"),
        ("1," * 10_001 + "a\n", {}, "past the limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_it_is_refused_with_the_cause(read, text, data, said):
    with pytest.raises(InputError) as refusal:
        read(text, **data)
    assert said in str(refusal.value)


@pytest.mark.parametrize("header", ["", "1,2,3,4\n", "V1,V2,V3,V4\n", "Column1,Column2,Column3,Column4\n"])
def test_serial_numbers_are_no_input_under_a_header_that_only_numbers_the_columns(tmp_path, header):
    rows = [f"{8_000_000 + n * 7919 % 1000},{'PQ'[n % 2]},{n % 2 + n / 50:.2f},{n / 7:.2f}\n" for n in range(30)]
    (tmp_path / "t.csv").write_text(header + "".join(rows))
    with pytest.raises(mark1.InputError, match="ignore"):
        mark1.run({"model": "neuron", "data": {"table": str(tmp_path / "t.csv")}})
