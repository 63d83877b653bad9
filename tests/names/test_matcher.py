from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes import compare_names
from namesakes.errors import NamesakesError
from namesakes.names.keys import blocking_keys
from namesakes.names.matcher import COMPATIBLE, bare_name, compatible, is_full, match_probability
from namesakes.names.parse import parse_name

# Pairs are parted by semicolons. A name's language follows a slash.
ALIKE = {
    "person": """
        R. Akesson | Renee Akesson; Akesson | Renee Akesson; Renee | Renee Akesson
        Renee Tove Akesson | Renee Akesson; R. T. A. | Renee Tove Akesson; Renee A. | Renee Akesson
        N.C. Tarrowby | Nora Clare Tarrowby
        Tim Cook | Tim A. Cook; Lee Chan | Lee E. Chan; Sean Young | Sean Paul Young
        LEE | Tom Lee; KIM Min-su | Minsu Kim; Ignacio Roldán | Ignacio Roldán Arriaga
        Akesson, Renee | Renee T. Akesson; Tarrowby Kenneth | Ken Tarrowby
        Bill Tarrowby | William Tarrowby; Bill Tarrowby | Will Tarrowby; Lizzy | Eliza
        W. Tarrowby | Bill Tarrowby; Wm. Tarrowby | William Tarrowby; Lizzy | Elizabeth Tarn
        Ann Tarrowby | Anne Tarrowby; Steven Tarn | Stephen Tarn; Sam Tarn | Sam Tarn Jr.
        Ida Thornbury | Ida Thombury; Ida Pellingrove | Ida Pelingrove; Tarrowby | Tarrowbry
        Aleksey Shelestov | Alexei Shelestoff; Yousaf Durrani | Yousuf Durani; Gaddafi | Qaddafi
        Shelestov, Yevgeniy Ivanovich | Evgeny Shelestov; Шелестов Вадим Ильич | Vadim Shelestov
        Ana García | Ana García Ruiz; García Ruiz, Ana | Ana Garcia; Ibarra/es | Ana Ibarra Ruiz/es
        Abdul Rahman al-Tamri | Abdulrahman Altamri; Pieter van Roon | Pieter Vanroon
        Park Min-su | Minsoo Park; Chen Chih-ming | Chen Zhiming; Chan | Chan Chi-ming
        Daniela Akessona/pl | Daniel Akesson; Вадима Шелестова/ru | Wadimem Szelestowem/pl
        Шелестовым/ru | Vadim Shelestov; Dobromilem Vranou/cs | Dobromil Vrana/cs
        陈慧兰 | Huilan Chen; 曾慧兰 | Zeng Huilan; 欧阳慧 | Hui Ouyang; 陈志明 | Chih-ming Chen
        陈志明 | Peter Chan Chi-ming; 陈志明 | Tan Chee Beng; 朴民洙 | Park Min-soo
        何梁慧兰 | Ho Leung Wai-lan; 陈志明 | Chan; 陈 | Chan Chi-ming; 陈总 | 陈志明
        志明 | 陈志明; 陈先生 | Chen Zhiming; 彼得·卡尔森 | Peter Carlsen; 卡尔森 | Peter Carlsen
        彼得·卡尔森 | P. Carlsen; 彼得卡尔森 | Peter Carlsen; 西蒙·韦斯特 | Simon West
        麦克诺顿 | McNaughton; 彼得·卡尔森 | 彼德·卡爾松; 卡尔森 | 彼得卡尔森; 路易十四 | Louis XIV
        山本茂 | Shigeru Yamamoto; 山本茂 | Yamamoto; 高桥 | Takahashi Ichirō
        陈文明 | Trần Văn Minh; 范文明 | Pham Van Minh; 德弗里斯 | Anke de Vries
        温斯坦因 | Paul Weinstein; Th Tarrowby | Thomas Tarrowby; 彼得三世 | Peter III
        박민수 | Park Min-su; His Excellency Ida Tarrowby | Ida Tarrowby; Ida Tarn, Ph.D. | Ida Tarn
        Wolfg. Tarrowby | Wolfgang Tarrowby; Idа Таrrowby | Ida Tarrowby
        Ida Hendersom | Ida Henderson; 弗拉基米尔·普京 | Vladimir Putin
        """,
    "organization": """
        Quillon | Quillon Mining; Quillon Foundry, Inc. | The Quillon Foundry; ООО Вега | Vega LLC
        Quillon Ltd | Quillon Limited; Quillon Aktiengeselschaft | Quillon AG
        OHW | Office of Harbour Works; BCN/es | Banco Central de Norvania/es
        Harbour Department | Department of Harbours; Tidewell Fund II | Tidewell Fund 2 LP
        Hezbollah | Hizbullah; Komisji Portowej/pl | Komisja Portowa/pl; 世界卫生组织 | WHO
        宁波海丰航运有限公司 | Ningbo Haifeng Shipping Co., Ltd.
        肯尼亚水务局 | Water Board of Kenya
        星澜公司 | 星澜集团; 星大 | 星澜大学; 挪威图书馆 | 挪威国家图书馆
        Quillon Thirty-Nine | Quillon No. 39; ООО Вега | Vega Ltd; Quillon A/S | Quillon
        Office of Harbour Works (OHW) | OHW
        """,
    "location": """
        Kharkiv | Kharkov; Norvale | Norvale County; Norvale | Norvale, Texas; 宁波 | 宁波市
        悉尼 | 雪梨; EE. UU./es | VS/nl; США/ru | ZDA/sl; Węgry/pl | Maďarsko/cs
        Warszawie/pl | Варшава/ru
        """,
}
UNLIKE = {
    "person": """
        Renee Akesson | Tove Akesson; Renee T. Akesson | Renee B. Akesson; Mark Tarn | Mary Tarn
        田中一郎 | Jiro Tanaka; Ah Chan | Ahmed Chan
        山本茂 | Yamamoto Jiro; 陈文明 | Tran Van Binh; 彼得三世 | Peter Carlsen
        Emma Tarn | Emily Tarn; John Tarn | Jonathan Tarn; Larry Tarn | Harry Tarn
        Ida Tarn | Rose Ida Tarn; J. D. Tarn | W. J. Tarn; J. Tarn | W. J. Tarn
        James D Tarn | James Derby; Alan Cole | A. C. Tarn; James Thomas | Thomas James
        Sam Tarn Jr. | Sam Tarn Sr.; Aldric I | Aldric II; Cyprian XIV | Cyprian 16
        Daniel Tarn | Daniela Tarn; Mario Tarn | Maria Tarn; Francis Tarn | Frances Tarn
        Louis Tarn | Louise Tarn; Joseph Tarn | Josephine Tarn; Eric A. Tarn | Erica Tarn
        V. Shelestov | V. Shelestova; Mr. Tarn | Mrs. Tarn; Mr. Tarn | Jane Tarn; Denis | Denise
        Ida Hooker | Ida Hooper; Ivan Dorin | Ivan Doranin; Ida Will | Ida Williams
        Ana García Ruiz | Ana Ruiz García; Ana García Ruiz | Ana García Soto
        Pham Van Duc | Pham Duc; Pham Van Duc | Pham Thi Duc; Park Min-su | Park Min-ho
        Zhou Yi | Zhou Lei; Lin Jianhua | Lin Jinhua; Juan Tarn | Juana Tarn; حسن علي | حسين علي
        Zhang Qihua | Zhang Zhihua; ida@example.org | ida@example.com; ida@example.org | Ida
        张志华 | Zhang Qihua; 陈志明 | Lam Chi-ming; 王小明 | 王晓明; 马丁 | 马丁内斯
        安德森 | 亨德森
        西蒙 | West; 彼得·卡尔森 | Peter Robinson; 路易十四 | Louis XVI; 陈总 | 林志明
        刘强 | John Tarn; 马凯 | Ida Mackay; 박민수 | Park Min-ho; Sayyid Tarn | Ida Tarn
        """,
    "organization": """
        Tidewell Fund II | Tidewell Fund III; Tidewell Fund | Tidewell Fund II; OHW | OHV
        Tidewell Fund V LP | Tidewell Fund I LP; Norvale (Asia) Ltd | Quillon (Asia) Ltd
        Quillon AG | Quillon GmbH; Quillon | Quillon Audit Committee; OH | Outer Harbour Works
        Quillon Mining | Quillon Shipping; Bank of Ireland | Bank of Iceland; 巴西队 | 巴西
        肯尼亚水务局 | Water Board of Peru; 挪威铁路 | 瑞典铁路; 挪威 | 挪威电视台
        挪威电视台 | Norway
        星澜大学 | 星澜大学数学研究所; 国会 | 国际航运联合会; 星澜大学 | 星澜医科大学
        Quillon Thirty-Nine | Quillon 30; Harbour Party (HPM) | Harbour Party (HPL)
        """,
    "location": """
        Norvale | East Norvale; North Quillon | Northeast Quillon; Marbella | Marbenta
        Slovakia | Slovenia; 吉林省 | 吉林市; 太平洋 | 南太平洋; 东南亚 | South Asia
        """,
}


def cases(listed):
    for kind, text in listed.items():
        for pair in text.strip().replace("\n", ";").split(";"):
            yield kind, *map(str.strip, pair.split("|"))


def name(form):
    text, _, lang = form.partition("/")
    return bare_name(text, lang or None)


def finds(a, b):
    indexed = {key.text for key in blocking_keys(b) if key.indexed}
    return any(key.query and key.text in indexed for key in blocking_keys(a))


@pytest.mark.parametrize(("kind", "a", "b"), list(cases(ALIKE)))
def test_forms_of_one_name_match_and_share_a_blocking_key(kind, a, b):
    a, b = name(a), name(b)
    assert compatible(a, b, kind)
    assert finds(a, b) or finds(b, a)


@pytest.mark.parametrize(("kind", "a", "b"), list(cases(UNLIKE)))
def test_other_names_stay_apart(kind, a, b):
    assert not compatible(name(a), name(b), kind)


@pytest.mark.parametrize("surname", ["Kellaway", "Cardew", "Tarrowby"])
def test_an_initial_does_not_run_into_the_surname(surname):
    assert compare_names(f"C. {surname}", f"Charles {surname}", "person") > 0.8


def test_a_name_without_its_spaces_is_parted_at_its_capitals():
    assert compare_names("TarrowbyIda", "Ida Tarrowby", "person") >= COMPATIBLE
    assert not is_full(bare_name("MacTarrowby"), "person")


def test_a_contracted_given_name_stands_for_one_with_its_ends():
    assert compare_names("Rd. Tarrow", "Richard Tarrow", "person") > 0.5
    assert compare_names("Jasper Cl. Quill", "Jasper Cottrell Quill", "person") > 0.5
    assert compare_names("Rd. Tarrow", "Rupert Tarrow", "person") < 0.5
    assert compare_names("Wm. Tarrow", "Wyndham Tarrow", "person") < 0.5  # it is William
    assert compare_names("Lt. Ida Quill", "Lambert Ida Quill", "person") < 1


def test_the_comma_of_a_partnership_is_no_inversion():
    assert compare_names("Quill, Odell & Co.", "Quill, Odell & Company", "organization") > 0.8


def test_the_names_suggest_their_kind_and_language():
    assert compare_names("Bill Tarrowby", "Tarrowby, William") >= COMPATIBLE
    assert compare_names("Quillon Foundry, Inc.", "The Quillon Foundry") >= COMPATIBLE
    assert compare_names("Вадимом Шелестовым", "Vadim Shelestov") >= COMPATIBLE
    assert compare_names("Marka Nowaka", "Marek Nowak", lang="pl") >= COMPATIBLE
    assert compare_names("Tidewell Fund", "Tidewell Fund II") < COMPATIBLE


def test_nothing_matches_an_empty_name_and_an_unknown_kind_is_refused():
    assert compare_names("", "") == compare_names(" - ", "Ida") == 0
    with pytest.raises(NamesakesError, match="person"):
        compare_names("Ida", "Ida", "PER")


@pytest.mark.parametrize("seed", range(3))
def test_a_persons_forms_are_pairwise_compatible(seed):
    random = Random(seed)
    given_names = [("Robert", "Bob"), ("Margaret", "Maggie"), ("Thomas", "Tom"), ("Susan", "Sue")]
    for first, nickname in given_names:
        middle = random.choice(["Lindsay", "Vernon", "Ashby"])
        last = random.choice(["Tarrowby", "Akesson", "Pellingrove", "de Quillon"])
        forms = [f"{first} {middle} {last}", f"{last}, {first}", f"{nickname} {last}".upper()]
        forms += [f"{first[0]}. {middle[0]}. {last}", f"Dr. {first} {middle[0]}. {last}"]
        assert min(compare_names(a, b, "person") for a in forms for b in forms) >= COMPATIBLE


names = st.builds(
    parse_name,
    st.text("abrnm ,.12AB()·张华德森шов", max_size=14) | st.text(max_size=8),
    st.sampled_from(["en", "zh", "ru", "xx", ""]),
)


@given(names, names, st.sampled_from([None, "person", "organization", "location"]))
def test_any_names_match_alike_in_either_order(a, b, kind):
    assert 0 <= match_probability(a, b, kind) == match_probability(b, a, kind) <= 1
    assert match_probability(a, a, kind) == 1
    assert is_full(a, kind) in (True, False)
    assert list(blocking_keys(a))
