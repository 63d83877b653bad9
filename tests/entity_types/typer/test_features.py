from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.entity_types.typer import Settings, TypedMention
from namesakes.entity_types.typer.examples import in_sentences
from namesakes.entity_types.typer.features import (
    HINTS,
    Featurizer,
    Hint,
    parse_features,
    spacy_spans,
)
from namesakes.entity_types.typer.settings import SOURCES
from namesakes.entity_types.typer.training import train_typer
from namesakes.entity_types.typer.words import tokenize, word_features
from namesakes.mentions.tagger import shipped_tagger
from namesakes.records import Document


def hints(types, mention, sources=("spelling", "wordnet")):
    found = Featurizer(types, sources, mention.lang)([mention]).hints.items
    return {(types[item // HINTS], Hint(item % HINTS)) for item in found}


def test_the_papers_word_features(invented):
    found = word_features(tokenize(invented.mention("Rates at the {} rose", "Bank of Tamsk")))
    assert {"context rates", "left at the", "head bank", "other tamsk", "shape Xx"} <= {*found}


def test_the_papers_dependency_features(invented):
    mention = invented.mention("They bought the old {} yesterday.", "Tamsk Mill")
    (span,) = spacy_spans([mention], "en", parse=True)
    assert {"parent dobj bought", "child amod old"} <= {*parse_features(span)}


def test_a_type_that_the_text_names_is_hinted_at(invented):
    mention = invented.mention("Tennis players like {} love cities", "Ann River")
    assert hints(["tennis_player", "chess_player", "river", "city"], mention) == {
        ("tennis_player", Hint.JUST_BEFORE),
        ("river", Hint.HEAD),
        ("city", Hint.JUST_AFTER),
    }
    chinese = invented.mention("本報記者{}報道", "林海", lang="zh")
    assert hints(["记者", "作者"], chinese) == {("记者", Hint.JUST_BEFORE)}


def test_wordnet_knows_common_nouns_and_never_names(invented):
    assert ("doctor", Hint.HYPERNYM) in hints(["doctor"], invented.mention("{}", "the surgeon"))
    assert not hints(["city", "capital"], invented.mention("In {}", "Paris"))


def test_the_finders_vectors_hint_at_types_like_a_common_noun(invented):
    types = ["violinist", *map(str, range(30))]
    found = hints(types, invented.mention("{} played.", "the cellist"), ["finder"])
    assert found == {("violinist", Hint.SIMILAR)}
    assert not hints(types, invented.mention("{} played.", "Cellist"), ["finder"])


def test_what_the_finders_vectors_learn_in_english_serves_other_words_and_chinese(invented):
    frames = {
        "{} sang songs at the concert .": ("singer",),
        "{} sold shares for a profit .": ("firm",),
    }
    train, dev = invented.mentions(200, 0, frames), invented.mentions(20, 1, frames)
    typer = train_typer(train, dev, Settings(sources=("finder",), epochs=6))
    unseen = [
        invented.mention("{} performed melodies with a choir .", "Oblak"),
        invented.mention("{} bought stocks and paid dividends .", "Oblak"),
        invented.mention("{}在音乐会上演唱歌曲。", "Oblak", lang="zh"),
        invented.mention("{}出售股票获得利润。", "Oblak", lang="zh"),
    ]
    assert list(map(list, typer.predict(unseen))) == [["singer"], ["firm"]] * 2


def test_the_finder_source_has_a_new_version_if_the_taggers_have_new_vectors():
    """Otherwise users' typers would read other vectors than they learned from, in silence."""
    sums = [crc32(shipped_tagger(lang).vectors.tobytes()) for lang in ("en", "zh")]
    assert (SOURCES["finder"], sums) == (1, [3489363465, 3843738582])


@given(st.text(min_size=1, max_size=30), st.data())
def test_any_span_of_any_text_gets_a_type(typer, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    (types,) = typer.predict([TypedMention(text, start, end)])
    assert types and all(0 <= chance <= 1 for chance in types.values())


@pytest.mark.parametrize(
    ("text", "name", "sentence"),
    [
        ("It rained. Dr. J. Tamsk left early. So did I.", "Tamsk", "Dr. J. Tamsk left early."),
        ("Report\n\nTamsk left", "Tamsk", "Tamsk left"),
        ("It rained. So we\nasked Tamsk. He left.", "Tamsk", "So we\nasked Tamsk."),
        ("下雨了。林海走了。我也走了。", "林海", "林海走了。"),
    ],
)
def test_a_found_mention_is_read_in_its_sentence(text, name, sentence):
    start = text.index(name)
    (mention,) = in_sentences(Document("a", text), [(start, start + len(name))])
    assert (mention.text, mention.sentence.strip()) == (name, sentence)
