"""`edge-compose phrases`, on files as people save them."""

import json

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose._cli.phrase_list import read_phrases

NAMES = ["Zoë Brandt", "Lee, Ada", 'The "Pro" plan']
ROWS = 'Zoë Brandt{0}1\n"Lee, Ada"{0}2\n"The ""Pro"" plan"{0}3\n'


def read(tmp_path, name, content, column=None, has_header=None, **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [phrase for phrase in read_phrases(path, column, has_header, **options) if phrase]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_list(tmp_path, encoding, line_end):
    assert read(tmp_path, "a.txt", line_end.join([*NAMES, "", ""]).encode(encoding)) == NAMES


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("top", ["", "Our customers\n\n", "sep={0}\n", "```csv\n"])
def test_a_column_by_header(tmp_path, delimiter, top):
    table = f"{top}Full Name{{0}}Seats\n{ROWS}{{0}}\n".format(delimiter)
    assert read(tmp_path, "a.csv", table, "full_name") == NAMES


@pytest.mark.parametrize(
    ("top", "has_header"), [("", None), ("Name,Seats\n", None), ("Who,Seats\n", True)]
)
def test_a_column_by_number(tmp_path, top, has_header):
    assert read(tmp_path, "a.csv", top + ROWS.format(","), "1", has_header) == NAMES


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Привет", "cp1251"),
        ("北京", "gbk"),
        ("Łukasz", "cp1250"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_another_encoding_must_be_named(tmp_path, capsys, name, text, encoding):
    (tmp_path / name).write_bytes(f"Ann\n{text}\n".encode(encoding))
    command = ["phrases", str(tmp_path / name), "-o", str(tmp_path / "a.set")]
    assert main(command) == 2
    assert "--encoding" in capsys.readouterr().err
    assert not (tmp_path / "a.set").exists()
    assert main([*command, "--encoding", encoding]) == 0
    assert text in ec.PhraseSet(tmp_path / "a.set")


@pytest.mark.parametrize(
    ("content", "column", "entries"),
    [
        (
            "Name\nLee, Ann\nOrr, Dana\nVale, Robin\n",
            "Name",
            ["Lee, Ann", "Orr, Dana", "Vale, Robin"],
        ),
        ("Name;Price\nA, b;1,5\nC, d;2,5\n", "name", ["A, b", "C, d"]),
        (
            'Name,City,Note\nAnn,Leeds\n"Bo","York","see\nyou\n\n"\nCy\n',
            "Name",
            ["Ann", "Bo", "Cy"],
        ),
        ('Reply\tUse\nSize 5" disk\ta\nBye\tb\n', "Reply", ['Size 5" disk', "Bye"]),
        ("Cleaning products\nGarden tools\n", None, ["Cleaning products", "Garden tools"]),
        ("Word\nExcel\n", None, ["Word", "Excel"]),
    ],
)
def test_cells_stay_whole(tmp_path, content, column, entries):
    assert read(tmp_path, "a.csv", content, column) == entries


def test_a_delimiter_settles_a_doubt(tmp_path):
    assert read(tmp_path, "a.csv", "Ann\nBo:1\nCy:2\n", "1", delimiter=":") == ["Ann", "Bo", "Cy"]


def test_a_row_taken_for_a_header_is_reported(tmp_path, caplog):
    assert read(tmp_path, "a.csv", "Name\nAnn\n", has_header=False) == ["Name", "Ann"]
    assert not caplog.text
    assert read(tmp_path, "a.csv", "Name\nAnn\n") == ["Ann"]
    assert "--no-header" in caplog.text


def test_a_row_of_totals_is_reported(tmp_path, caplog):
    assert read(tmp_path, "a.csv", "Name,Seats\nAnn,2\nTotal,2\n", "Name") == ["Ann", "Total"]
    assert "Line 3" in caplog.text


def test_one_column_needs_no_choice(tmp_path):
    table = 'Product name\nZoë Brandt\nLee, Ada\n"The ""Pro"" plan"\n'
    assert read(tmp_path, "a.csv", table) == NAMES


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("a,b\nc,d\n", None, "2 columns"),
        ("a,b\nc,d\n", "name", "no column"),
        ("a,b\nc,d\n", "0", "count from 1"),
        ('name,b\nc,d\ne,"f\ng,h\n', "name", "line 3"),
        ("name,b\nc,d\nLee, Ada,f\ng,h\n", "name", "Line 3"),
        ('name\tb\n"Thanks" is all\ta\nBye\tb\n', "name", "line 2"),
        ('name\tb\n"Open\ta\nBye\tb\nSize 5"\tc\n', "name", "line 2"),
        ("Name\nLee, Ann\nOrr, Dana\n", "1", "may be a title"),
        ("Our staff\n\nName\nAnn\n", None, "Line 3 .* under a title"),
        ("Our staff,\nName,City\nAnn,York\n", "1", "Line 2 .* under a title"),
        (b"PK\x03\x04\x14\x00", None, "not plain text"),
    ],
)
def test_doubt_is_an_error(tmp_path, content, column, message):
    with pytest.raises(ec.InputError, match=message):
        read(tmp_path, "a.csv", content, column)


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
