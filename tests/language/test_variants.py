import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.names.align import match
from namesakes.names.keys import blocking_keys
from namesakes.names.matches import Variation
from namesakes.names.parse import parse_name, plain_key
from namesakes.resources.countries import nationality, territory


def name(form):
    text, _, lang = form.partition("/")
    return parse_name(text, lang or "en")


def meet(a, b):
    indexed = {key.text for key in blocking_keys(b) if key.indexed}
    return any(key.query and key.text in indexed for key in blocking_keys(a))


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
        ("Ann Tarrowby", "Anne Tarrowby", Variation.NICKNAME),
        ("Bill Tarrowby", "William Tarrowby", Variation.NICKNAME),
        ("Ida Thornbury", "Ida Thombury", Variation.MISREAD),
        ("Ida Pellingrove", "Ida Pelingrave", Variation.MISSPELLED),
        ("Kiev", "Kyiv", Variation.MISSPELLED),
        ("Kharkiv", "Kharkov", Variation.MISSPELLED),
        ("Gaddafi", "Qaddafi", Variation.MISSPELLED),
        ("Tim Cook", "Tim A. Cook", Variation.NO_MIDDLE),
        ("Lee Chan", "Lee E. Chan", Variation.NO_MIDDLE),
        ("Sean Young", "Sean Paul Young", Variation.NO_MIDDLE),
        ("Democrat", "Democrats", Variation.MISSPELLED),
        ("Tarrowby", "Tarrowbry", Variation.MISSPELLED),
        ("Hezbollah", "Hizbullah", Variation.MISSPELLED),
        ("Duc", "Pham Van Duc", Variation.NO_FIRST),
        ("OHW", "Office of Harbour Works", Variation.ACRONYM),
        ("OHW", "Outer Harbour Works of Peru", Variation.ACRONYM),
        ("OHW", "Outer Harbour Works", Variation.ACRONYM),
        ("Вадим Шелестов/ru", "Wadim Szelestow/pl", Variation.RESPELLED),
        ("Шелестовым/ru", "Vadim Shelestov", Variation.INFLECTED),
        ("陈慧兰/zh", "Huilan Chen", Variation.ROMANISED),
        ("曾慧兰/zh", "Zeng Huilan", Variation.ROMANISED),
        ("欧阳慧/zh", "Hui Ouyang", Variation.ROMANISED),
        ("彼得·卡尔森/zh", "Peter Carlsen", Variation.TRANSLITERATED),
        ("陈志明/zh", "Chih-ming Chen", Variation.ROMANISED),
        ("陈志明/zh", "Peter Chan Chi-ming", Variation.ROMANISED),
        ("陈志明/zh", "Tan Chee Beng", Variation.ROMANISED),
        ("朴民洙/zh", "Park Min-soo", Variation.ROMANISED),
        ("何梁慧兰/zh", "Ho Leung Wai-lan", Variation.ROMANISED),
        ("陈志明/zh", "Chan", Variation.NO_FIRST),
        ("陈/zh", "Chan Chi-ming", Variation.NO_FIRST),
        ("Chan", "Chan Chi-ming", Variation.NO_FIRST),
        ("卡尔森/zh", "Peter Carlsen", Variation.NO_FIRST),
        ("彼得·卡尔森/zh", "Carlsen", Variation.NO_FIRST),
        ("彼得·卡尔森/zh", "P. Carlsen", Variation.INITIAL),
        ("彼得卡尔森/zh", "Peter Carlsen", Variation.TRANSLITERATED),
        ("西蒙·韦斯特/zh", "Simon West", Variation.TRANSLITERATED),
        ("麦克诺顿/zh", "McNaughton", Variation.TRANSLITERATED),
        ("宁波海丰航运有限公司/zh", "Ningbo Haifeng Shipping Co., Ltd.", Variation.TRANSLATED),
        ("肯尼亚水务局/zh", "Water Board of Kenya", Variation.TRANSLATED),
        ("世界卫生组织/zh", "WHO", Variation.ACRONYM),
        ("彼得·卡尔森/zh", "彼德·卡爾松/zh", Variation.REGIONAL),
        ("悉尼/zh", "雪梨/zh", Variation.REGIONAL),
        ("星大/zh", "星澜大学/zh", Variation.ACRONYM),
        ("巴西队/zh", "巴西/zh", Variation.NO_LAST),
        ("星澜大学/zh", "挪威星澜大学/zh", Variation.NO_FIRST),
        ("卡尔森/zh", "彼得卡尔森/zh", Variation.NO_FIRST),
        ("星澜/zh", "星澜汽车公司/zh", Variation.NO_LAST),
        ("挪威图书馆/zh", "挪威国家图书馆/zh", Variation.NO_MIDDLE),
        ("查理三世/zh", "Charles III", Variation.TRANSLITERATED),
        ("路易十四/zh", "Louis XIV", Variation.TRANSLITERATED),
        ("保守党/zh", "Conservatives", Variation.TRANSLATED),
        ("Ibarra/es", "Ana Ibarra Ruiz/es", Variation.NO_LAST),
        ("BCN/es", "Banco Central de Norvania/es", Variation.ACRONYM),
        ("EE. UU./es", "VS/nl", Variation.EXONYM),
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
        ("Denis", "Denise"),
        ("Paula", "Paul Akesson"),
        ("Marbella", "Marbenta"),
        ("Roberts", "Robert"),
        ("Music", "Mosaic"),
        ("Ri", "Ry"),
        ("Ida Kelmsford", "Ida Kelmsworth"),
        ("Pham Van Duc", "Pham Duc"),
        ("Pham Van Duc", "Pham Thi Duc"),
        ("Park Min-su", "Park Su"),
        ("Alexander Akesson", "Alexandra Akesson"),
        ("Louis Akesson", "Louise Akesson"),
        ("Daniel Akesson", "Danielle Akesson"),
        ("Joseph Akesson", "Josephine Akesson"),
        ("张志华/zh", "Zhang Qihua"),
        ("陈志明/zh", "Lam Chi-ming"),
        ("王小明/zh", "王晓明/zh"),
        ("马丁/zh", "马丁内斯/zh"),
        ("安德森/zh", "亨德森/zh"),
        ("西蒙/zh", "West"),
        ("肯尼亚水务局/zh", "Water Board of Peru"),
        ("Aldric I", "Aldric II"),
        ("Aldric V of Norvania", "Aldric VIII of Norvania"),
        ("Cyprian XII", "Cyprian XIII"),
        ("Cyprian XIV", "Cyprian 16"),
        ("吉林省/zh", "吉林市/zh"),
        ("OHW", "OHV"),
        ("Kenya", "Kenga"),
        ("Slovakia", "Slovenia"),
        ("陈慧兰/zh", "陈惠岚/zh"),
        ("顺兴里/zh", "福兴里/zh"),  # characters that foreign names have too
        ("挪威铁路/zh", "瑞典铁路/zh"),
        ("哈拉尔五世/zh", "哈拉尔一世/zh"),
        ("卡罗尔/zh", "卡尔森/zh"),
        ("挪威/zh", "挪威电视台/zh"),  # a place, and what is named after it
        ("挪威电视台/zh", "Norway"),
        ("挪威/zh", "Norway Tennis Club"),
        ("太平洋/zh", "南太平洋/zh"),
        ("星澜大学/zh", "星澜大学数学研究所/zh"),
        ("陨石坑/zh", "卡尔森陨石坑/zh"),
        ("星澜公司/zh", "星澜地区/zh"),
        ("国会/zh", "国际航运联合会/zh"),  # a word of its own is no abbreviation
        ("星澜大学/zh", "星澜医科大学/zh"),
        ("运输/zh", "Translator"),
        ("路易十四/zh", "Louis XVI"),
        ("亨利三世/zh", "Charles III"),
        ("汉朝/zh", "HD"),
        ("North Quillon", "Northeast Quillon"),
        ("东南亚/zh", "South Asia"),
        ("芬兰政府/zh", "芬兰/zh"),
        ("苏格兰政府/zh", "苏格兰/zh"),
        ("湘菜/zh", "湖南/zh"),
        ("美军/zh", "United States"),
        ("挪威中学/zh", "School"),
        ("常熟市/zh", "Chang"),
        ("彼得·卡尔森/zh", "Peter Robinson"),
    ],
)
def test_other_names_do_not_match(a, b):
    assert match(name(a), name(b)) is None


def test_letters_that_end_like_a_legal_form_stay():
    assert plain_key(name("Quillon U.S.A./es")) != plain_key(name("Quillon"))


def test_an_adjective_names_its_country():
    assert nationality(name("Peruvian")) == nationality(name("Peru")) == "PE"
    assert nationality(name("boliviana/es")) == nationality(name("Boliviaanse/nl")) == "BO"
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
    assert list(blocking_keys(a))


def test_a_word_that_only_sounds_like_a_country_is_none():
    assert [territory(name(x)) for x in ("Canada", "Kannada", "Kanady/pl")] == ["CA", None, "CA"]
