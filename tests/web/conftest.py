"""A small project, and a client of its server."""

import pytest
from fastapi.testclient import TestClient

import namesakes
from namesakes.records import Document
from namesakes.web import Access, Site, create_app

LIST = """id,name,kind,description,aliases
p1,Tobias Renner,person,banker who sets interest rates on mortgage loans,
o1,Fjordline Freight,organization,shipping company,Fjordline
o2,Acme Ltd,organization,maker of anvils,
p2,John Smith,person,plumber,
p3,Maria Lindqvist,person,sculptor in Malmö,
p4,Maria Lindqvist,person,judge in Uppsala,
"""
MARKUP = '<img src=x onerror="alert(1)">Zed</script>'


def marked(id, text, *names, lang="en", **more):
    spans = tuple((text.index(name), text.index(name) + len(name)) for name in names)
    return Document(id, text, lang, spans, **more)


@pytest.fixture(scope="session")
def make_project(tmp_path_factory, news):
    """`make_project(store)` gives a new folder. Its odd documents have names of their own."""
    kb = tmp_path_factory.mktemp("kb") / "list.csv"
    kb.write_text(LIST, "utf-8")
    odd = [
        marked(
            "表情/../😀.txt",
            "👩‍👩‍👧𠮷野家的厨师沈若嵐😀见了翻译周明远。",
            "沈若嵐",
            "周明远",
            lang="zh",
        ),
        marked(f"{MARKUP}.txt", f"{MARKUP}, the clerk, wrote <b>this</b>.", MARKUP, title=MARKUP),
        marked(
            "report.pdf",
            "A cover page.\n\nThe musher Ingrid Thornquist drove the dog sled across the frozen "
            "fjord for Fjordline Freight.",
            *("Ingrid Thornquist", "Fjordline Freight"),
            title="Sled report",
            date="2024-03-09",
            pages=(0, 15),
        ),
    ]

    def make(store=None):
        folder = tmp_path_factory.mktemp("project")
        namesakes.run([*news.collection(), *odd], project=folder, kb=kb, store=store, workers=1)
        return folder

    make.markup = MARKUP
    return make


class Api(TestClient):
    """`read` and `write` expect success, and give the JSON."""

    def __init__(self, folder, store=None, access=None):
        """With an `access` of its own, it sends no token."""
        app = create_app(Site(folder, store), access or Access("token"))
        bearer = {} if access else {"authorization": "Bearer token"}
        super().__init__(app, "http://127.0.0.1:8000", headers=bearer)
        self.folder = folder

    def read(self, path, **parameters):
        return self.get(f"/api/{path}", params=parameters).raise_for_status().json()

    def write(self, path, **body):
        return self.post(f"/api/{path}", json=body).raise_for_status().json()

    def entity_in(self, doc):
        return self.read("document", id=doc)["mentions"][0]["entity"]

    def names(self, q="", **parameters):
        return [entity["name"] for entity in self.read("search", q=q, **parameters)["entities"]]


@pytest.fixture(scope="session")
def open_api():
    return Api


@pytest.fixture(scope="session")
def projects(make_project):
    """One project for each store. A test leaves it as it found it."""
    made = {}
    return lambda store=None: made.get(store) or made.setdefault(store, make_project(store))


@pytest.fixture(scope="module")
def api(projects, store_url):
    return Api(projects(store_url))


@pytest.fixture(scope="module")
def local_api(projects):
    return Api(projects())
