import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.language.exonyms import nationality
from namesakes.language.names import parse_name, plain_key
from namesakes.language.variants import Variation, match, meeting_keys


def name(form):
    text, _, lang = form.partition("/")
    return parse_name(text, lang or "en")


def meet(a, b):
    sought = {key for key, _, is_sought in meeting_keys(b) if is_sought}
    return any(seeks and key in sought for key, seeks, _ in meeting_keys(a))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Renée Åkesson", "RENEE AKESSON"),
        ("Akesson, Renee", "Renee Akesson"),
        ("Renee T. Akesson", "Renee Akesson"),
        ("Quillon Foundry, Inc.", "The Quillon Foundry"),
        ("U.N. Water Office", "United Nations Water Office"),
        ("Dobromilem Vranou/cs", "Dobromil Vrana/cs"),
        ("陳慧蘭/zh", "陈慧兰/zh"),
    ],
)
def test_forms_that_share_a_group(a, b):
    assert plain_key(name(a)) == plain_key(name(b))


@pytest.mark.parametrize(
    ("a", "b", "variation"),
    [
        ("R. Akesson", "Renee Akesson", Variation.INITIAL),
        ("Akesson", "Renee Akesson", Variation.NO_FIRST),
        ("Quillon", "Quillon Foundry", Variation.NO_LAST),
        ("Renee Tove Akesson", "Renee Akesson", Variation.NO_MIDDLE),
        ("Daniela Akessona/pl", "Daniel Akesson", Variation.INFLECTED),
        ("Aldric", "Aldric I", Variation.NO_LAST),
        ("Sam V. Tarrowby", "Sam Tarrowby Jr.", Variation.NO_NUMBER),
        ("宁波/zh", "宁波市/zh", Variation.RESPELLED),
        ("星澜公司/zh", "星澜集团/zh", Variation.RESPELLED),
        ("Bill Tarrowby", "William Tarrowby", Variation.NICKNAME),
        ("Ida Thornbury", "Ida Thombury", Variation.MISREAD),
        ("Ida Pellingrove", "Ida Pelingrave", Variation.MISSPELLED),
        ("OHW", "Office of Harbour Works", Variation.ACRONYM),
        ("OHW", "Outer Harbour Works of Peru", Variation.ACRONYM),
        ("OHW", "Outer Harbour Works", Variation.ACRONYM),
        ("Вадим Шелестов/ru", "Wadim Szelestow/pl", Variation.RESPELLED),
        ("Шелестовым/ru", "Vadim Shelestov", Variation.INFLECTED),
        ("陈慧兰/zh", "Huilan Chen", Variation.ROMANISED),
        ("曾慧兰/zh", "Zeng Huilan", Variation.ROMANISED),
        ("欧阳慧/zh", "Hui Ouyang", Variation.ROMANISED),
        ("彼得·卡尔森/zh", "Peter Carlsen", Variation.TRANSLITERATED),
        ("Węgier/pl", "Węgry/pl", Variation.MISSPELLED),
        ("Węgry/pl", "Maďarsko/cs", Variation.EXONYM),
    ],
)
def test_variants_meet_and_match(a, b, variation):
    a, b = name(a), name(b)
    assert match(a, b).variations & variation
    assert meet(a, b) or meet(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Renee Akesson", "Tove Akesson"),
        ("Renee T. Akesson", "Renee B. Akesson"),
        ("Sam Tarrowby Jr.", "Sam Tarrowby Sr."),
        ("Voyager 1", "Voyager 2"),
        ("Daniel Akesson", "Daniela Akesson"),
        ("Mario Akesson", "Maria Akesson"),
        ("Alexander Akesson", "Alexandra Akesson"),
        ("Aldric I", "Aldric II"),
        ("Aldric V of Norvania", "Aldric VIII of Norvania"),
        ("Cyprian XII", "Cyprian XIII"),
        ("Cyprian XIV", "Cyprian 16"),
        ("吉林省/zh", "吉林市/zh"),
        ("OHW", "OHV"),
        ("Slovakia", "Slovenia"),
        ("陈慧兰/zh", "陈惠岚/zh"),
        ("彼得·卡尔森/zh", "Peter Robinson"),
    ],
)
def test_other_names_do_not_match(a, b):
    assert match(name(a), name(b)) is None


def test_an_adjective_names_its_country():
    assert nationality(name("Peruvian")) == nationality(name("Peru")) == "PE"
    assert nationality(name("Perugia")) is None


names = st.builds(
    parse_name,
    st.text("abrnm ,.12AB·张华德森шов", max_size=14) | st.text(max_size=8),
    st.sampled_from(["en", "zh", "ru", "xx", ""]),
)


@given(names, names)
def test_any_names_match_alike_in_either_order(a, b):
    assert match(a, b) == match(b, a)
    assert match(a, a) is not None
    assert list(meeting_keys(a))
