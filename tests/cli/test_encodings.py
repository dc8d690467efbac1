"""One encoding for a whole file: named by --encoding, or else detected."""

import gzip
import json
import re
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, run, run_json

CHUNK = 1 << 17  # bytes that are read at a time


def tagged(*tags, plain_rows=0):
    return "x,t\n" + "1,a\n" * plain_rows + "".join(f"2,{tag}\n" for tag in tags)


def describe(content, *options, status=0):
    Path("in.csv").write_bytes(content)
    return run("describe", "in.csv", "--label-list", "t", "--json", *options, status=status)


def labels_and_warnings(content, *options):
    result = describe(content, *options)
    return {label["name"] for label in json.loads(result.stdout)["per_label"]}, result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_unicode_needs_no_option_and_gets_no_warning(encoding, pack):
    content = pack(tagged("café", "😀").encode(encoding))
    assert labels_and_warnings(content) == ({"café", "😀"}, "")


@pytest.mark.parametrize("tag", ["é", "façade", "niño", "São", "Århus", "põe", "20°C", "açúcar"])
def test_a_single_accent_is_enough_for_utf8(tag):
    assert labels_and_warnings(tagged(tag).encode()) == ({tag}, "")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("offset", [8, CHUNK // 2, CHUNK - 2, CHUNK - 1, CHUNK, 3 * CHUNK - 1])
def test_the_first_accent_may_come_anywhere(encoding, offset):
    rows, rest = divmod(offset - len("x,t\n2,"), 4)
    tag = "b" * rest + "€é"
    text = tagged(tag, *"a" * CHUNK, "größe", plain_rows=rows)
    labels, warnings = labels_and_warnings(text.encode(encoding))
    assert labels == {"a", tag, "größe"}
    if encoding == "utf-8":
        assert warnings == ""
    else:
        assert re.fullmatch(f".*Windows-1252, with '2,{tag}' on line {rows + 2}; .*\n", warnings)


@pytest.mark.parametrize("tag", ["O’Brien", "I’m", "±a", "Þór", "AÇÃO"])  # noqa: RUF001
def test_a_repeated_western_value_is_not_taken_for_another_script(tag):
    assert labels_and_warnings(tagged(*[tag] * 300).encode("cp1252"))[0] == {tag}


def test_the_last_byte_may_be_the_only_accent():
    assert labels_and_warnings(tagged("café").rstrip().encode("cp1252"))[0] == {"café"}


@pytest.mark.parametrize(
    ("encoding", "tag"),
    [("cp1250", "Łódź"), ("koi8-r", "русский"), ("cp1255", "שלום"), ("shift_jis", "表示")],
)
def test_the_option_names_any_encoding(encoding, tag):
    content = tagged(tag).rstrip().encode(encoding)
    assert labels_and_warnings(content, "--encoding", encoding) == ({tag}, "")


def test_any_single_byte_encoding_is_taken_for_windows_1252():
    content = tagged(*["этотрусскийтекст"] * 20).encode("cp1251")
    labels, warnings = labels_and_warnings(content)
    assert labels == {"этотрусскийтекст".encode("cp1251").decode("cp1252")}
    assert "--encoding" in warnings


@pytest.mark.parametrize("encoding", ["shift_jis", "euc-jp"])
def test_multibyte_encodings_are_detected(encoding):
    tag = "これは日本語の文章です"
    labels, warnings = labels_and_warnings(tagged(*[tag] * 9000).encode(encoding))
    assert labels == {tag}
    assert f"read as {encoding.upper()}" in warnings


@pytest.mark.parametrize("row", [b"3,caf\xc3\xa9|it\x92s\n", b"3,it\x92s|caf\xc3\xa9\n"])
def test_a_stray_byte_does_not_make_two_labels_of_one(row):
    """Whether this is UTF-8 with a fault or Windows-1252 is for uchardet to say."""
    Path("in.csv").write_bytes(tagged("café").encode() + row)
    command = [COMMAND, "describe", "in.csv", "--label-list", "t", "--json"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert "--encoding" in result.stderr
    if result.returncode == 0:
        assert json.loads(result.stdout)["labels"] == 2
    else:
        assert result.stderr.startswith("in.csv:3: byte 0x92")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"x,t\r1,a\r2,\x8f\r", [], "3: byte 0x8F .* Windows-1252"),
        (b"x,t\n1,\xc3\xa9\n2,\x92\n", ["--encoding", "utf-8"], "3: byte 0x92 .* utf-8"),
        (b"x,t\n1,\xed\xa0\x80\n", ["--encoding", "utf-8"], "2: byte 0xED"),
        (b"x,t\n1,\xc3", ["--encoding", "utf-8"], "2: byte 0xC3"),
        (tagged("é", *"a" * CHUNK).encode() + b"\xe9,a\n", [], f"{CHUNK + 3}: byte 0xE9 .* UTF-8"),
        (tagged("a").encode("utf-16") + b"3", [], "3: byte 0x33 .* UTF-16"),
    ],
    ids=["undefined", "stray", "surrogate", "cut-off", "late", "odd-length"],
)
def test_an_invalid_byte_is_named_with_its_line(content, options, message):
    error = describe(content, *options, status=1).stderr
    assert re.match(f"in.csv:{message}.*; .*--encoding", error), error


@pytest.mark.parametrize("name", ["klingon", "utf-8//IGNORE"])
def test_an_unknown_encoding_is_refused(name):
    assert f"no encoding '{name}'" in describe(b"x,t\n1,a\n", "--encoding", name, status=2).stderr


def test_predictions_stream_from_standard_input():
    Path("train.csv").write_text("x,a\n1,0\n2,1\n")
    run("train", "train.csv", "--labels", "a", "--model", "brknn(k=1)", "-o", "model")
    Path("new").write_bytes(("id,x\n" + "r,1\n" * CHUNK + "Łódź,2\n").encode("cp1250"))
    with Path("new").open("rb") as file:
        lines = run("predict", "model", "-", "--encoding", "cp1250", stdin=file).stdout.splitlines()
    assert (len(lines), lines[-1]) == (CHUNK + 2, "Łódź,1")


def test_rank_takes_the_option():
    Path("in.csv").write_bytes("data,Łódź,b\nu,0.5,0.25\nv,0.75,0.5\n".encode("cp1250"))
    assert "Łódź" in run("rank", "in.csv", "--encoding", "cp1250").stdout


def test_the_option_leaves_a_schema_file_alone():
    Path("in.csv").write_text("x,Łódź\n1,0\n2,1\n", encoding="utf-8")
    run("convert", "in.csv", "--labels", "last:1", "-o", "out.csv")
    Path("out.csv").write_bytes(Path("out.csv").read_text(encoding="utf-8").encode("cp1250"))
    assert run_json("describe", "out.csv", "--encoding", "cp1250")["per_label"][0]["name"] == "Łódź"


@pytest.mark.parametrize(("encoding", "name"), [("windows-1252", "€é"), ("iso-8859-2", "Łódź")])
def test_an_xml_file_declares_its_own(encoding, name):
    Path("x.csv").write_text(f"x,{name}\n1,0\n", encoding="utf-8")
    xml = f'<?xml version="1.0" encoding="{encoding}"?><labels><label name="{name}"/></labels>'
    Path("x.xml").write_bytes(xml.encode(encoding))
    assert run_json("describe", "x.csv")["per_label"][0]["name"] == name


def test_a_suggestion_counts_characters_in_any_case():
    Path("in.csv").write_text("x,ЖАНР,жар\n1,0,1\n", encoding="utf-8")
    assert "did you mean 'ЖАНР'" in run("describe", "in.csv", "--labels", "жанр", status=1).stderr
