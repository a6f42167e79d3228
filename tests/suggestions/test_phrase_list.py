"""`edge-compose phrases`, on files as people save them."""

import json

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose._cli.phrase_list import Layout, read_phrases

NAMES = ["Zoë Brandt", "Lee, Ada", 'The "Pro" plan']
ROWS = 'Zoë Brandt{0}1\n"Lee, Ada"{0}2\n"The ""Pro"" plan"{0}3\n'


def read(tmp_path, name, content, column=None, has_header=None, **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_phrases(path, Layout(column, has_header, **options)))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_list(tmp_path, encoding, line_end):
    assert read(tmp_path, "a.txt", line_end.join([*NAMES, "", ""]).encode(encoding)) == NAMES


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("top", ["", "Our customers\n\n", "Our customers{0}\n", "```csv\n"])
def test_a_column_by_header(tmp_path, delimiter, top):
    table = f"{top}Full Name{{0}}Seats\n{ROWS}{{0}}\n".format(delimiter)
    assert read(tmp_path, "a.csv", table, "full_name", delimiter=delimiter) == NAMES


@pytest.mark.parametrize(
    ("name", "top", "delimiter"),
    [("a.csv", "", ","), ("a.TSV", "", "\t"), ("a.csv", "sep=;\n", ";")],
)
def test_a_file_may_name_its_delimiter(tmp_path, name, top, delimiter):
    assert read(tmp_path, name, top + ROWS.format(delimiter), "1", False) == NAMES


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize("column", [None, "1", "2", "Name"])
def test_another_delimiter_must_be_named(tmp_path, delimiter, column):
    with pytest.raises(ec.InputError, match="--delimiter"):
        read(tmp_path, "a.csv", "Name;Price\nAnn;1,5\n".replace(";", delimiter), column, True)


@pytest.mark.parametrize("first", ["Title", "Customer"])
def test_only_the_user_says_what_the_first_row_is(tmp_path, first):
    table = f"{first}\nAnn\n"
    with pytest.raises(ec.InputError, match=r"Line 1 .*--header or --no-header"):
        read(tmp_path, "a.csv", table)
    assert read(tmp_path, "a.csv", table, has_header=False) == [first, "Ann"]
    assert read(tmp_path, "a.csv", table, has_header=True) == ["Ann"]
    assert read(tmp_path, "a.csv", f"{first}\n{table}", first) == [first, "Ann"]
    assert read(tmp_path, "a.txt", table) == [first, "Ann"]


@pytest.mark.parametrize("row", ["Total,2", "Grand total:,2", "Summe,2"])
@pytest.mark.parametrize("below", ["", "Bo,0\n"])
def test_only_the_user_says_what_a_row_of_totals_is(tmp_path, row, below):
    table, rest = f"Name,Seats\nAnn,2\n{row}\n{below}", ["Bo"] if below else []
    with pytest.raises(ec.InputError, match=r"Line 3 .*--totals"):
        read(tmp_path, "a.csv", table, "Name")
    assert read(tmp_path, "a.csv", table, "Name", totals="skip") == ["Ann", *rest]
    assert read(tmp_path, "a.csv", table, "Name", totals="keep") == ["Ann", row[:-2], *rest]


@pytest.mark.parametrize(
    ("text", "encoding", "options"),
    [
        ("Привет", "cp1251", []),
        ("北京", "gbk", []),
        ("Michał Wójcik", "cp1250", []),
        ("Müller", "cp850", ["--encoding", "cp850"]),
    ],
)
def test_an_encoding_is_detected_or_named(tmp_path, text, encoding, options):
    (tmp_path / "a.txt").write_bytes(f"Ann\n{text}\n".encode(encoding))
    assert main(["phrases", str(tmp_path / "a.txt"), "-o", str(tmp_path / "a.set"), *options]) == 0
    assert text in ec.PhraseSet(tmp_path / "a.set")


@pytest.mark.parametrize(
    ("content", "delimiter", "entries"),
    [
        ("Name\nLee, Ann\nOrr, Dana\n", "none", ["Lee, Ann", "Orr, Dana"]),
        ('Name\n"Yes, do"\na\tb\n', "none", ['"Yes, do"', "a\tb"]),
        ("Name;Price\nA, b;1,5\nC, d;2,5\n", ";", ["A, b", "C, d"]),
        ('Name,City,Note\nAnn,Leeds\n"Bo","York","see\nyou\n\n"\nCy\n', None, ["Ann", "Bo", "Cy"]),
        ('Name\tUse\nSize 5" disk\ta\nBye\tb\n', "\t", ['Size 5" disk', "Bye"]),
        ("Name,City\nAnn,York\nName,City\nBo,Leeds\n", None, ["Ann", "Bo"]),
    ],
)
def test_cells_stay_whole(tmp_path, content, delimiter, entries):
    assert read(tmp_path, "a.csv", content, "Name", delimiter=delimiter) == entries


@pytest.mark.parametrize(
    ("name", "content", "column", "message"),
    [
        ("a.csv", "a,b\nc,d\n", None, "2 columns"),
        ("a.csv", "a,b\nc,d\n", "name", "no column"),
        ("a.csv", "a,b\nc,d\n", "0", "count from 1"),
        ("a.csv", "name,Name\nc,d\n", "name", "twice"),
        ("a.csv", 'name,b\nc,d\ne,"f\ng,h\n', "name", "line 3"),
        ("a.csv", "name,b\nc,d\nLee, Ada,f\ng,h\n", "name", "Line 3"),
        ("a.tsv", 'name\tb\n"Thanks" is all\ta\nBye\tb\n', "name", "line 2"),
        ("a.tsv", 'name\tb\n"Open\ta\nBye\tb\nSize 5"\tc\n', "name", "line 2"),
        ("a.csv", "Name\nLee, Ann\nOrr, Dana\n", "1", "Line 2 .*--delimiter none"),
        ("a.csv", "Our staff\n\nName\nAnn\n", None, "Line 1 .* title"),
        ("a.csv", "Our staff,\nName,City\nAnn,York\n", "1", "Line 2 .* title"),
        ("a.txt", "Name\tCity\nAnn\tYork\n", None, "Line 1 .*--delimiter tab"),
        ("a.txt", 'Name\n"Lee, Ann"\n', None, "Line 2 .*--delimiter tab"),
        ("a.csv", b"PK\x03\x04\x14\x00", None, "not plain text"),
    ],
)
def test_doubt_is_an_error(tmp_path, name, content, column, message):
    with pytest.raises(ec.InputError, match=message):
        read(tmp_path, name, content, column, has_header=True)


def test_the_command_builds_what_suggest_uses(tmp_path, tiny_bundle, capsys):
    source, output = tmp_path / "a.txt", str(tmp_path / "a.set")
    source.write_text("\n".join(NAMES * 2), "utf-8")
    assert main(["phrases", str(source), "-o", output, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["entries"] == 3
    options = ["--bundle", str(tiny_bundle), "--phrases", output, "--only-phrases"]
    assert main(["suggest", "Lee", *options]) == 0
    assert capsys.readouterr().out == ", Ada\n"

    assert main(["phrases", str(source), "-o", str(source)]) == 2
    source.write_text("\n \n")
    assert main(["phrases", str(source), "-o", output]) == 2
    assert len(ec.PhraseSet(output)) == 3


@pytest.mark.parametrize(("text", "count"), [("Ada", "1 entry"), ("Ada\nBob", "2 entries")])
def test_the_command_counts_its_entries(tmp_path, capsys, text, count):
    (tmp_path / "a.txt").write_text(text)
    assert main(["phrases", str(tmp_path / "a.txt"), "-o", str(tmp_path / "a.set")]) == 0
    assert f": {count}, " in capsys.readouterr().out
