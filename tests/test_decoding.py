import pytest

from beanchain.decoding import decode, read_text
from beanchain.errors import Problem

TEXT = "Empfänger;Betrag\nCafé Größe;3,50\n"


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac-roman",
     "cp850"],
)  # fmt: skip
def test_the_encoding_is_found(encoding):
    assert decode(TEXT.encode(encoding), "It").text == TEXT


def test_one_line_in_a_code_page_does_not_spoil_the_others():
    assert (
        decode(TEXT.encode() + "Müller;1 €\n".encode("cp1252"), "It").text == f"{TEXT}Müller;1 €\n"
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("球队,得分\n北京,3\n上海,4\n", "gb18030"), ("2025/03/02,ｾﾌﾞﾝｲﾚﾌﾞﾝ,360\n", "cp932"),
     ("城市,人口\n台北,3\n高雄,4\n", "cp950"), ("Город;Жители\nМосква;3\n", "cp1251")],
)  # fmt: skip
def test_so_is_that_of_another_script(text, encoding):
    assert decode(text.encode(encoding), "It").text == text


@pytest.mark.parametrize("text", ["Þórður Guðmundsson™", "Größe", "«Été» – 1 €", "Hyvää päivää"])
def test_rare_western_letters_are_not_taken_for_another_script(text):
    assert decode(text.encode("cp1252"), "It").text == text


def test_an_encoding_can_be_named():
    assert decode("Łódź".encode("cp1250"), "It", "cp1250").text == "Łódź"
    with pytest.raises(Problem, match="No encoding is called"):
        decode(b"a", "It", "klingon")
    with pytest.raises(Problem, match="not in utf-8"):
        decode(b"\xff", "It", "utf-8")


@pytest.mark.parametrize("data", [bytes(range(256)) * 4, b"\0" * 99, b"%PDF-1.7", b"\xff\xfea"])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(Problem, match="not a text file"):
        decode(data, "It")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(Problem, match="There is no statement"):
        read_text(tmp_path / "none.csv", "statement")
    with pytest.raises(Problem, match="is a folder"):
        read_text(tmp_path, "statement")
