"""One entity's profile as an HTML file that needs no other, with a source for every claim."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice, takewhile

from namesakes._util.printable import counted
from namesakes.entities.names import one_line
from namesakes.export.links import url_of
from namesakes.project import Project
from namesakes.project.editor import timestamp
from namesakes.project.related import company
from namesakes.project.results import TEXT_ORDER, Row
from namesakes.project.selection import Hit, Selection
from namesakes.project.texts import quotes
from namesakes.records import StoredEntity

_MOST_DOCUMENTS = 200
_MOST_LISTED = 20  # aliases, addresses and correspondents
_CITED = 3  # documents for one claim
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; color: #1f2226; background: #fff;
  font: 1rem/1.55 Charter, Cambria, Georgia, serif; overflow-wrap: anywhere }
h1 { margin-bottom: .2rem } h2 { margin-top: 2rem; border-bottom: 1px solid #ccc }
small { color: #666 } a { color: #1b5e8c; text-decoration: none } mark { background: #fbe9b7 }
blockquote { margin: .4rem 0 .8rem; padding-left: .8rem; border-left: 3px solid #ddd }
:target { background: #f1ede5 }
"""


def profile_html(project: Project, entity: str) -> str:
    """Its names, dates, companions and correspondents, each citing quoted documents."""
    return _Profile(project, project.entity(entity)).html()


def _text(text: str) -> str:
    return escape(_CONTROLS.sub(" ", text))


def _section(title: str, items: Iterable[str], note: str = "") -> str:
    listed = "".join(f"<li>{item}</li>\n" for item in items)
    return listed and f"<h2>{title}</h2>{note and f'<p><small>{note}</small></p>'}<ul>{listed}</ul>"


class _Profile:
    def __init__(self, project: Project, entity: StoredEntity) -> None:
        self._project, self._entity = project, entity
        self._sources: dict[str, dict[str, None]] = {}  # each document's quotations

    def html(self) -> str:
        entity, name = self._entity, _text(self._entity.name)
        selection = self._project.find(entities=[entity.id])
        for hit in selection.hits(_MOST_DOCUMENTS):
            self._cite_hit(hit)
        claims = [
            _section("Identity", self._identity()),
            _section("Written as", self._forms()),
            _section("When", self._dates(selection)),
            _section("Stated relations", self._relations(), "Now or in the past."),
            _section("Appears with", self._companions(), "Near each other, which proves no tie."),
            _section("Correspondents", self._correspondents()),
        ]
        size = f"{counted(entity.mentions, 'mention')} in "
        size += counted(entity.document_count, "document")
        return (
            '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
            f"<title>{name}</title><style>{_STYLE}</style></head><body>\n<h1>{name}</h1>"
            f"<p>{size}.<br><small>Made by Namesakes on {timestamp()[:10]}. A program decided "
            "which mentions are this entity: check the sources before you publish.</small></p>\n"
            f"{''.join(claims)}{self._source_list()}</body></html>\n"
        )

    def _identity(self) -> Iterator[str]:
        entity, url = self._entity, url_of(self._entity)
        if entity.source:
            source = _text(f"{entity.source}, {entity.wikipedia or entity.kb}")
            yield "Linked to " + (
                f'<a href="{escape(url)}" rel="noreferrer">{source}</a>' if url else source
            )
        else:
            yield "Linked to no entry of the knowledge base"
        basis = "the entry and the sources" if entity.source else "the sources"
        if entity.description:
            yield f"{_text(entity.description)} <small>drawn from {basis}</small>"
        yield f"{_text(', '.join(entity.types))} <small>inferred from {basis}</small>"

    def _forms(self) -> Iterator[str]:
        """Each alias and address, at its first mention."""
        entity, store = self._entity, self._project.store
        counts = dict(islice(entity.alias_counts.items(), _MOST_LISTED))
        firsts: dict[str, Row | None] = dict.fromkeys([*counts, *entity.addresses[:_MOST_LISTED]])
        sought, columns = set(firsts), [*TEXT_ORDER, "text", "address"]
        found = store.find("mentions", columns, {"entity": entity.id}, TEXT_ORDER)
        for *span, text, address in takewhile(lambda _: sought, found):
            for form in sought.intersection((one_line(text), address)):
                firsts[form] = self._project.mention_row(*span)
                sought.remove(form)
        for form, row in firsts.items():
            if row:
                (it,) = quotes(store, [row])[0].mentions
                quoted = f"{_text(it.before)}<mark>{_text(it.text)}</mark>{_text(it.after)}"
                count = f" <small>{counts[form]:,}×</small>" if form in counts else ""
                yield f"{_text(form)}{count} {self._cite(it.doc, [_quotation(quoted, it.page)])}"

    def _dates(self, selection: Selection) -> Iterator[str]:
        timeline = selection.timeline()
        last = timeline.documents - timeline.undated - 1
        for label, it, skip in (("First", timeline.first, 0), ("Last", timeline.last, last)):
            if it:
                hit = next(selection.hits(1, skip))
                found = " <small>by its heading</small>" * bool(hit.heading_date)
                yield f"{label} in a document dated {it.date}{found} {self._cite_hit(hit)}"
        if timeline.first and timeline.undated:
            yield f"{counted(timeline.undated, 'document')} with no date"

    def _relations(self) -> Iterator[str]:
        for it in self._project.relations(self._entity.id):
            stated = it.statements[:_CITED]
            cited = (self._cite(s.doc, [_quotation(_text(s.sentence), None)]) for s in stated)
            yield f"{_text(f'{it.subject.name} {it.predicate} {it.object.name}')} {' '.join(cited)}"

    def _companions(self) -> Iterator[str]:
        for companion in company(self._project, self._entity).companions:
            both = self._project.find(
                entities=[self._entity.id, companion.entity.id], within="passage"
            )
            yield f"{_text(companion.entity.name)} {self._cite_some(both)}"

    def _correspondents(self) -> Iterator[str]:
        for it in self._project.correspondents(self._entity.id, _MOST_LISTED):
            both = self._project.find(entities=[self._entity.id, it.entity.id], within="exchange")
            counts = f"{it.sent:,} to them, {it.received:,} from them"
            yield f"{_text(it.entity.name)} <small>{counts}</small> {self._cite_some(both)}"

    def _cite_some(self, selection: Selection) -> str:
        return " ".join(map(self._cite_hit, selection.hits(_CITED, passages=1)))

    def _cite_hit(self, hit: Hit) -> str:
        quotations = []
        for it in hit.passages:
            pieces, at = [_text(it.before)], 0
            for spot in it.spots:
                start, end = spot.start - it.start, spot.end - it.start
                pieces += _text(it.text[at:start]), f"<mark>{_text(it.text[start:end])}</mark>"
                at = end
            quotations.append(_quotation("".join(pieces) + _text(it.text[at:] + it.after), it.page))
        return self._cite(hit.id, quotations)

    def _cite(self, doc: str, quotations: Iterable[str]) -> str:
        self._sources.setdefault(doc, {}).update(dict.fromkeys(quotations))
        number = list(self._sources).index(doc) + 1
        return f'<a href="#source-{number}">[{number}]</a>'

    def _source_list(self) -> str:
        where = {"doc": list(self._sources), "part": 0}
        rows = self._project.store.find("documents", ["doc", "title", "date"], where)
        facts = {
            doc: [title != doc and title, doc, date and date[:10]] for doc, title, date in rows
        }
        items = (
            f'<li id="source-{number}"><b>{_text(" · ".join(filter(None, facts[doc])))}</b>'
            f"{''.join(quotations)}</li>\n"
            for number, (doc, quotations) in enumerate(self._sources.items(), 1)
        )
        note = ""
        if self._entity.document_count > _MOST_DOCUMENTS:
            note = f"<p>The first {_MOST_DOCUMENTS} documents by date, and those cited above.</p>"
        return f"<h2>Sources</h2>{note}<ol>{''.join(items)}</ol>"


def _quotation(marked: str, page: int | None) -> str:
    place = f" <small>p. {page}</small>" if page else ""
    return f'<blockquote dir="auto">{one_line(marked)}{place}</blockquote>'
