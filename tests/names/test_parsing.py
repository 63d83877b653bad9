import pytest

from namesakes.names.parse import parse_name, plain_key
from namesakes.resources.countries import nationality, territory


def name(form):
    text, _, lang = form.partition("/")
    return parse_name(text, lang or "en")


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
        ("Ｑｕｉｌｌｏｎ/zh", "Quillon"),
        ("Quillon S.p.A./it", "Quillon N.V./nl"),
        ("Quillon & Co.", "Quillon, S.L./es"),
        ("El Quillon/es", "de Quillon/nl"),
        ("l'Ostrava Navale/it", "Ostrava Navale"),
        ("Los Angeles/es", "Los Angeles"),
        ("Ana de la Vega/es", "Ana Vega/es"),
    ],
)
def test_forms_that_share_a_group(a, b):
    assert plain_key(name(a)) == plain_key(name(b))


def test_letters_that_end_like_a_legal_form_stay():
    assert plain_key(name("Quillon U.S.A./es")) != plain_key(name("Quillon"))


def test_an_adjective_names_its_country():
    assert nationality(name("秘鲁共和国/zh")) == "PE"
    assert nationality(name("马里埃尔共和国/zh")) is None
    assert nationality(name("Peruvian")) == nationality(name("Peru")) == "PE"
    assert nationality(name("boliviana/es")) == nationality(name("Boliviaanse/nl")) == "BO"
    assert nationality(name("Perugia")) is None


def test_a_word_that_only_sounds_like_a_country_is_none():
    assert [territory(name(x)) for x in ("Canada", "Kannada", "Kanady/pl")] == ["CA", None, "CA"]
