"""`edge-compose phrases`, on files as people save them."""

import json

import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose._phrase_list import read_phrases

NAMES = ["Zoë Brandt", "Lee, Ada", 'The "Pro" plan']
ROWS = 'Zoë Brandt{0}1\n"Lee, Ada"{0}2\n"The ""Pro"" plan"{0}3\n'


def read(tmp_path, name, content, column=None, has_header=None):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [phrase for phrase in read_phrases(path, column, has_header) if phrase]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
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
