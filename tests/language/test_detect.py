import pytest

from namesakes.text.detect import detect_language


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Ana Brekke resigned.\nNo reason given.", "en"),
        ("José Ibáñez, Valencia", "en"),
        ("Nguyễn Văn An met Łukasz Wójcik.", "en"),
        ("", "en"),
        ("12:30", "en"),
        ("The professor, known at home as 张启华, won a prize.", "en"),
        ("美国提高了关税。", "zh"),
        ("經理 Tobias Renner 和 Ines Vartan 都同意。", "zh"),
        ("详见 https://example.org/a/very/long/address/in/latin/letters", "zh"),
        ("Fureai (ふれあい) is a word for the ties between neighbours.", "en"),
        ("東京に行きました。", "ja"),
        ("El alcalde de Valencia dimitió ayer por la tarde.", "es"),
        ("Der Bürgermeister ist gestern zurückgetreten.", "de"),
        ("Мэр города вчера ушёл в отставку.", "ru"),
    ],
)
def test_short_notes(text, lang):
    assert detect_language(text) == lang


def test_a_cover_page_does_not_decide():
    cover = "This is the English cover page of the report. " * 15
    assert detect_language(cover + "市政府昨天公布了新的港口计划。" * 400) == "zh"
