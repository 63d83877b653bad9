from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.language.translation import english_names, english_text, translation_odds
from namesakes.names import transliterate
from namesakes.resources import cedict
from namesakes.text.normalize import HAN_RUN
from namesakes.training.name_models import train_transliteration


@pytest.mark.parametrize(
    ("chinese", "kind", "english", "source"),
    [
        ("北大", None, "Peking University", "dictionary"),
        ("歐巴馬", None, "Obama", "dictionary"),
        ("曾慧蘭", "person", "Huilan Zeng", "pinyin"),
        ("陈志明", None, "Chan Chi-ming", "pinyin"),
        ("彼得·卡尔森", None, "Peter Carlson", "transliteration"),
        ("彼得卡尔森", "person", "Peter Carlson", "transliteration"),
        ("肯尼亚水务局", "organization", "Kenya Water Authority", "parts"),
        ("Quillon 湖", "location", "Lake Quillon", "parts"),
        ("Quillon", None, "Quillon", "latin"),
    ],
)
def test_a_name_gets_its_english_forms(chinese, kind, english, source):
    assert (english, source) in [(x.text, x.source) for x in english_names(chinese, kind)]


def test_a_surname_comes_before_its_famous_bearer():
    assert [x.text for x in english_names("奥巴马")[:1]] == ["Obama"]
    assert translation_odds("奥巴马", "Barack") == 0


def test_odds_rank_the_whole_name_over_a_part_and_over_another():
    odds = [translation_odds("彼得·卡尔森", x) for x in ("Peter Carlsen", "Carlsen", "Ida Carlsen")]
    assert odds[0] > odds[1] > odds[2] == 0


def test_context_is_glossed_and_keeps_its_letters():
    assert english_text("Quillon 的化學教授").split() == ["Quillon", "chemistry", "professor"]


@given(st.text("张华德森湖队的·.A1 ", max_size=30) | st.text(max_size=8))
def test_any_text_has_ranked_forms(text):
    scores = [found.score for found in english_names(text)]
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score <= 1 for score in scores)
    assert translation_odds(text, "Ida Thorn") >= 0


def test_a_damaged_or_unwritable_cache_costs_only_time(tmp_path, monkeypatch):
    def table():
        return cedict._cached_on_disk(lambda: {"港": "harbour"})()

    monkeypatch.setenv("NAMESAKES_CACHE", str(tmp_path))
    table()
    (kept,) = tmp_path.iterdir()
    kept.write_text('{"港": "har')
    assert table() == {"港": "harbour"}
    monkeypatch.setenv("NAMESAKES_CACHE", str(kept / "below a file"))
    assert table() == {"港": "harbour"}


def test_the_transliterator_learns_to_spell_an_unseen_word(tmp_path, monkeypatch):
    sounds = {"卡": "qa", "罗": "rho", "森": "senn", "米": "my"}
    words = [a + b + c for a in sounds for b in sounds for c in sounds if a + b + c != "米罗森"]
    pairs = [("".join(map(sounds.get, word)), word) for word in words]
    train_transliteration(pairs, tmp_path / "transliteration.npz")
    monkeypatch.setattr(transliterate, "WEIGHTS", tmp_path)
    model = transliterate._model.__wrapped__()
    monkeypatch.setattr(transliterate, "_model", lambda: model)
    assert transliterate.latin_forms.__wrapped__("米罗森")[0][0] == "myrhosenn"


def test_chinese_words_are_the_longest_from_left_to_right():
    random, known = Random(0), sorted(filter(HAN_RUN.fullmatch, cedict.senses()))
    for _ in range(500):
        text = rest = "".join(word[: random.randint(1, 6)] for word in random.sample(known, 4))
        expected = []
        while rest:
            word = max(
                (rest[:end] for end in range(7) if rest[:end] in cedict.senses()), default=""
            )
            expected += [word] * bool(word)
            rest = rest[len(word) or 1 :]
        assert cedict.chinese_words(text) == expected
