"""A small project on each kind of store, with awkward names in it."""

import pytest

import namesakes
from namesakes import Document
from namesakes.export import FORMATS

LIST = (
    "id,name,kind,types,description\n"
    "Q597,Lisbon,location,city,capital of Portugal\n"
    'firm 7/a.b,Tidewell Marine,organization,company,"=cable <layer> & ""dredger"""\n'
)
AWKWARD = ["=SUM(A1)", "Kim;@cmd", "Bob\x1b[2J\x01\uffffLee", '<b a="1">&amp;', "张启华", "🙂 Ann"]


def marked(id, text, names, **fields):
    spans = tuple((text.index(name), text.index(name) + len(name)) for name in names)
    return Document(id, text, "en", spans, **fields)


def make_project(folder, news, store=None):
    report = "The harbour pilot Adaeze Okonkwo joined Tidewell Marine.\f"
    report += "Nothing happened that week. " * 20 + "The ship left Lisbon at dawn."
    documents = [
        *news.collection(),
        marked(
            "report",
            report,
            ["Adaeze Okonkwo", "Tidewell Marine", "Lisbon"],
            title="+Pilots, 年报",
            date="2024-03-09",
            pages=(0, report.index("\f") + 1),
        ),
        marked(
            "memo", "Tidewell Marine hired Adaeze Okonkwo.", ["Tidewell Marine", "Adaeze Okonkwo"]
        ),
        marked("-awkward\x07", " met ".join(AWKWARD), AWKWARD),
        Document("blank", "no names here", "en", ()),
    ]
    (folder / "list.csv").write_text(LIST, "utf-8")
    namesakes.run(documents, project=folder / "p", kb=folder / "list.csv", store=store)
    return namesakes.open_project(folder / "p")


@pytest.fixture(scope="module")
def project(tmp_path_factory, news, store_url):
    """Tobias Renner is marked as no entity."""
    with make_project(tmp_path_factory.mktemp("export"), news, store_url) as opened:
        opened.corrections.ignore(news.entities(opened)["4a"])
        yield opened


@pytest.fixture
def fresh(tmp_path, news, store_url):
    with make_project(tmp_path, news, store_url) as opened:
        yield opened


@pytest.fixture(scope="session")
def export():
    return lambda project, format: b"".join(FORMATS[format].chunks(project))
