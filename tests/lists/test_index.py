import pytest

from namesakes.lists.index import NameIndex
from namesakes.names.matcher import bare_name

FORMS = {
    "Ramón Quiñones": ["RAMON QUINONES", "Quinones, Ramon", "R. Quiñones", "Quiñones"],
    "William Ashgrove": ["Bill Ashgrove", "Wiliam Ashgorve", "William H. Ashgrove"],
    "Yevgeny Khromtsov": ["Evgeni Khromtsov", "Евгения Хромцова"],
    "Fermin Andres Salcedo Uribe": ["Fermín Salcedo"],
    "J. D. Harbin": ["Joseph Dalton Harbin"],
    "Abdul Rahman al-Sayed": ["Abdulrahman Alsayed"],
    "Park Min-su": ["Minsoo Park"],
    "Lin Haoran": ["林浩然"],
    "张启华": ["Zhang Qihua", "張啟華"],
    "Martin Henderson": ["马丁·亨德森"],
    "Limited Liability Company Optikor": ["Optikor LLC", "Optikor"],
    "Bureau of Coastal Safety": ["BCS", "Coastal Safety Bureau"],
    "Germany": ["Германия"],
}
INDEX = NameIndex([*FORMS])


@pytest.mark.parametrize(("name", "form"), [(n, form) for n in FORMS for form in FORMS[n]])
def test_each_form_leads_to_its_name(name, form):
    assert [*FORMS].index(name) in next(INDEX.candidates([bare_name(form)]))


def test_one_word_in_common_leads_nowhere():
    names = ["Ramón Ashgrove", "Walter Ashgrove", "Bureau of Mines", "???"]
    assert list(INDEX.candidates(list(map(bare_name, names)))) == [[]] * len(names)


@pytest.mark.parametrize("names", [[], ["张启华"], ["X"]])
def test_a_list_may_have_no_two_words(names):
    assert list(NameIndex(names).candidates([bare_name("Jo Benk")])) == [[]]
