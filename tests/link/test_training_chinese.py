import json
from random import Random

import numpy as np
import pytest

from namesakes.kb.base import KnowledgeBase
from namesakes.kb.entry import Entry, Source
from namesakes.kb.index import make_hits
from namesakes.kb.keys import key_hash
from namesakes.kb.writer import entry_content, write
from namesakes.link.model import CHINESE, GENERAL, Model
from namesakes.text.terms import terms
from namesakes.training.augment.chains import namesake
from namesakes.training.kb_views import Gazetteer, WithoutAnchors
from namesakes.training.project_chinese import projected_document

TRADES = {
    "飞行员": "驾驶飞机降落在机场跑道",
    "医生": "在医院给病人做手术",
    "歌手": "和乐队录制了歌曲专辑",
}


@pytest.fixture
def chinese_dump(write_dump):
    """Invented people, three to a name, with no English articles, and pages that link to them."""
    random = Random(0)
    names = sorted(
        {random.choice("赵钱孙李") + "".join(random.sample("岚峰澜舟砚霖", 2)) for _ in range(40)}
    )
    pages = {
        f"{name} ({trade})": f"'''{name}'''是一名{trade}，曾{deed}。"
        for name in names
        for trade, deed in TRADES.items()
    }
    for number in range(200):
        trade = random.choice(list(TRADES))
        pages[f"报道{number}"] = "".join(
            f"{trade}[[{name} ({trade})|{name}]]{TRADES[trade]}。"
            for name in random.sample(names, 4)
        )
    return write_dump("zh", pages), names


def test_a_chinese_dump_trains_the_chinese_linker_directly(cli, link, chinese_dump, tmp_path):
    (dump, names), anchors, model = chinese_dump, tmp_path / "anchors.jsonl", tmp_path / "zh.npz"
    assert cli("kb", "build", dump, "-o", tmp_path / "kb").status == 0
    assert cli("train", "corpus", dump, "-o", anchors).status == 0
    page = json.loads(anchors.read_text("utf-8").splitlines()[0])
    assert page["mentions"][0]["kb"] == f"zhwiki:{page['mentions'][0]['gold']}"
    outcome = cli("train", "linker", anchors, "--dumps", dump, "-o", model)
    assert outcome.status == 0
    assert "too few for the general linker" in outcome.err
    own, shipped = Model.load(model).linkers, Model.load(None).linkers
    assert own[GENERAL] is shipped[GENERAL]
    assert own[CHINESE] is not shipped[CHINESE]
    kb = KnowledgeBase(tmp_path / "kb")
    for trade, deed in TRADES.items():
        found = link(f"{trade}{names[0]}{deed}。", names[0], kb, model=model, route="native")
        assert found["kb"] == f"zhwiki:{names[0]} ({trade})"


def test_a_held_out_chinese_page_gives_no_anchors(chinese_dump, tmp_path):
    from namesakes.kb.build import build

    held_out = [f"zhwiki:报道{number}" for number in range(150)]
    assert build([chinese_dump[0]], tmp_path / "kb", hold_out=held_out).info["anchors"] == 50 * 4


def chain(id, name, **columns):
    lists = dict.fromkeys(["roles", "qualifiers", "neighbours", "near_terms", "doc_terms"], ())
    return (
        lists | {"chain": id, "doc": "d", "name": name, "names": [name], "kind": "person"} | columns
    )


def test_projection_gives_a_chain_its_chinese_name_and_context():
    context = terms("hospital zzyzx")
    english = [chain(n, "Varnholt", roles=["doctor"], doc_terms=context) for n in range(20)]
    entry = Entry("1", "Varnholt", labels={"zh": "瓦恩霍特"})
    chains = projected_document(english, [entry] * 20)
    assert {each["name"] for each in chains} == {"瓦恩霍特", "Varnholt"}
    assert chains[0]["lang"] == "zh"
    assert terms("doctor")[0] in terms(chains[0]["roles"][0])
    documents = [projected_document([english[0] | {"doc": f"d{n}"}], [entry]) for n in range(20)]
    translations = [chinese["doc_terms"] for (chinese,) in documents]
    assert 10 < sum(context[0] in translated for translated in translations) < 20
    assert not any(context[1] in translated for translated in translations)


def test_a_namesake_never_takes_a_name_of_its_own_entity():
    entry = Entry("1", "Agnes Thorn", aliases=["Nessa Vale"])
    others = [chain(2, name) for name in ("Nessa Vale", "Thorn", "Peter Quill")]
    own = chain(1, "Agnes Thorn", roles=["pilot"])
    renamed = [namesake(own, entry, others, Random(seed)) for seed in range(300)]
    assert {each["name"] for each in renamed if each} == {"Peter Quill"}


def test_the_view_without_anchors_keeps_disambiguation_pages(tmp_path):
    content = entry_content([Entry("1", "Marrow Sound")])
    sources = (Source.ANCHOR | Source.DISAMBIGUATION).value
    content.hits = [make_hits(np.array([key_hash("themarrow")], np.uint64), 0, sources, 3)]
    kb = write(tmp_path / "kb", content, name="test")
    wiki, gazetteer = (view(kb, lambda rows: rows >= 0) for view in (WithoutAnchors, Gazetteer))
    assert wiki.lookup(["themarrow"]) == [[(0, Source.DISAMBIGUATION, 0)]]
    assert gazetteer.lookup(["themarrow"]) == [[]]
