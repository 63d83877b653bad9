import pyarrow as pa
import pytest

from namesakes.kb.stack import open_stack
from namesakes.kb.writer import write_entries
from namesakes.link import link_chains
from namesakes.mentions import find_mentions
from namesakes.records import DOCUMENTS
from namesakes.text.detect import detect_language


@pytest.fixture(scope="session")
def starter():
    return open_stack(["starter"])[0]


@pytest.fixture(scope="session")
def write_dump(tmp_path_factory):
    """`write_dump("en", {title: wikitext})` gives the path of a dump."""

    def write(lang, pages):
        xml = "".join(
            f"<page><title>{title}</title><ns>0</ns><id>{id}</id>"
            f"<revision><text>{text}</text></revision></page>\n"
            for id, (title, text) in enumerate(pages.items(), 1)
        )
        site = f'<mediawiki xml:lang="{lang}"><siteinfo><dbname>{lang}wiki</dbname></siteinfo>'
        path = tmp_path_factory.mktemp("dump") / f"{lang}wiki-pages-articles.xml"
        path.write_text(f"{site}\n{xml}</mediawiki>", "utf-8")
        return path

    return write


@pytest.fixture
def make_kb(tmp_path):
    def make(*entries):
        return write_entries(tmp_path / entries[0].id.replace(":", "-"), entries, name="test")

    return make


@pytest.fixture
def link():
    """`link(text, name, kb, ...)` gives the link of that name, as a row of LINKS."""

    def run(text, name, *kbs, model=None, **options):
        start = text.index(name)
        row = {"doc": "d", "text": text, "spans": [(start, start + len(name))]}
        row["lang"] = detect_language(text)
        mentions, chains = find_mentions(pa.Table.from_pylist([row], DOCUMENTS))
        (found,) = link_chains(chains, kbs, model, mentions=mentions, **options).to_pylist()
        return found

    return run
