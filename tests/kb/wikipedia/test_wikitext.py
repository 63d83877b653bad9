import pytest
from hypothesis import given
from hypothesis import strategies as st

from namesakes.kb.wikipedia import files, variants, wikitext
from namesakes.kb.wikipedia.pages import read_pages
from namesakes.kb.wikipedia.site import ARTICLE, Site

ENGLISH, CHINESE = Site("enwiki"), Site("zhwiki")


def prose(source, site=ENGLISH):
    paragraphs = wikitext.paragraphs(wikitext.visible(source), site)
    return "\n".join(filter(None, (wikitext.plain(paragraph, site) for paragraph in paragraphs)))


def anchors(source, site=ENGLISH):
    return [(text, target) for text, target in wikitext.segments(source, site) if target]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a {{x|{{y|{{{1}}}}}|z=\n}} b", "a b"),
        ("{{lang|fr|[[Quai|le quai]]}}, {{convert|3|km|abbr=on}}", "le quai, 3 km"),
        ("Tarn ({{IPA|tɑn}}; born 1950) ({{x}}) won", "Tarn (born 1950) won"),
        ('a<ref name="x" /> b<REF name=y>{{cite|[[c]]}}</REF> d', "a b d"),
        ("a<ref>never closed b<ref>c</ref>", "anever closed b"),
        ("a<!-- <ref> [[b]] --> c<!-- never closed", "a c"),
        ("a\n{| x\n|\n{|\n| b\n|}\nin a cell\n|}\nc", "a\nc"),
        ("a<table><tr><td>b</td></tr></table> c", "a c"),
        ("[[File:a.png|thumb|A [[b]] [http://example.org c]]]d[[fr:e]]", "d"),
        ("[[:Category:A]], [[wikt:b|c]], [[Quay: A Film]]", "Category:A, c, Quay: A Film"),
        ("[http://example.org/a b c] [http://example.org/d]", "b c"),
        ("<nowiki>[[a]] ''b''</nowiki>", "[[a]] ''b''"),
        ("'''''a''''' l'''''b''''' '''c''''s", "a lb c's"),
        ("a&nbsp;&amp; b&notes<br/>c <span style='x'>d</span> 1 < 2", "a & b&notes c d 1 < 2"),
        ("__NOTOC__\n:hat\na\nb\n\n* item\n== H ==\nc <math>{{x</math>", "a b\nc"),
    ],
)
def test_prose(source, expected):
    assert prose(source) == expected


def test_link_trails_and_titles():
    assert anchors("[[bus]]es, [[new_ell#Top|''Ell'']]'s, [[AT&amp;T]], [[#Top|up]]") == [
        ("buses", "Bus"),
        ("Ell", "New ell"),
        ("AT&T", "AT&T"),
    ]
    assert anchors(wikitext.visible("[[bus]]<nowiki/>es")) == [("bus", "Bus")]
    assert anchors("[[塔恩]]abc", CHINESE) == [("塔恩", "塔恩")]


def test_bold_initials_are_no_names():
    source = "'''Tarn [[Quay]]''' ('''Tr'''ade '''Q'''uay, \"'''''TQ'''''\")"
    assert wikitext.bold_names(source, ENGLISH) == ["Tarn Quay", "TQ"]


def test_chinese_markup():
    assert prose("-{H|zh-cn:甲;zh-tw:乙}--{丙}--{zh-hant:丁; zh-hans:戊}-", CHINESE) == "丙戊"
    assert variants.renderings("大-{zh-hans:甲; zh-hant:乙}-") == ["大甲", "大乙"]
    assert variants.title_variants("-{T|zh-cn:甲;zh-tw:乙}-", "丙") == ["甲", "乙"]


WORD = st.text("abcé", min_size=1, max_size=5)
LINK = st.one_of(st.builds("[[{}]]".format, WORD), st.builds("[[{}|{}]]".format, WORD, WORD))
MARKUP = st.recursive(
    WORD | LINK,
    lambda inner: st.one_of(
        st.builds("{} {}".format, inner, inner),
        st.builds("{{{{box|{}|k={}}}}}".format, inner, inner),
        st.builds("<small>{}</small>".format, inner),
        st.builds("<!-- {} -->".format, WORD | LINK),
        st.builds("''{}''".format, WORD | LINK),
    ),
)


@given(MARKUP)
def test_text_and_links_agree_with_a_parser(source):
    parsed = pytest.importorskip("mwparserfromhell").parse(source)
    assert prose(source).split() == parsed.strip_code().split()
    found = [target for target, _, _ in ENGLISH.link.findall(wikitext.visible(source))]
    assert found == [str(link.title) for link in parsed.filter_wikilinks()]


FRAGMENTS = "[[ ]] {{ }} {| |} | '' ''' <ref> </ref> <!-- --> -{ }- : & ; ( ) lang zh-cn a 甲"


@given(st.lists(st.sampled_from([*FRAGMENTS.split(), " ", "\n"])).map("".join))
def test_broken_markup_never_fails(source):
    for site in (ENGLISH, CHINESE):
        for paragraph in wikitext.paragraphs(wikitext.visible(source), site):
            assert "\n" not in wikitext.plain(paragraph, site)
            assert all(name.strip() for name in wikitext.bold_names(paragraph, site))
            assert all(target != "" for _, target in wikitext.segments(paragraph, site))


def test_links_of_real_articles_agree_with_a_parser(shared_data):
    [piece] = files.pieces(
        files.recognise(shared_data / "dump-formats/enwiki-table-markup.xml.bz2")
    )

    def articles(targets):
        return {title for space, title in map(ENGLISH.locate, targets) if space == ARTICLE}

    for page in read_pages(piece):
        parsed = pytest.importorskip("mwparserfromhell").parse(page.text)
        for reference in parsed.filter_tags(matches=lambda tag: tag.tag == "ref"):
            reference.contents = ""
        expected = articles(str(link.title) for link in parsed.filter_wikilinks())
        links = ENGLISH.link.findall(wikitext.visible(page.text))
        assert articles(target for target, _, _ in links) == expected
