"""The chains of a batch of pages, as the shared tables."""

from typing import Any

import pyarrow as pa
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from namesakes.mentions import context
from namesakes.mentions.coarse_type import verdict
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.terms import Surroundings, Terms
from namesakes.records import CHAINS, MENTIONS, Kind
from namesakes.text.dewrap import DewrappedText
from namesakes.text.document import DocumentText

_SAMPLE = 8  # mentions whose surroundings are read
_LIST_LENGTH = 12

Row = tuple[Any, ...]


class Rows:
    """Rows hold their table's columns in order. A chain's terms come last, all at once."""

    def __init__(self) -> None:
        self._pages: list[DocumentText] = []
        self._mentions: list[Row] = []
        self._chains: list[Row] = []
        self._surroundings: list[Surroundings] = []

    def add(
        self,
        doc: str,
        closeup: DewrappedText,
        page: DocumentText,
        names: list[MentionSpan],
        chains: list[list[MentionSpan]],
    ) -> None:
        """Add a page's chains in the order of the text. Its names are in that order."""
        chain_of = {name: chain for chain in chains for name in chain}
        positions: dict[MentionSpan, list[int]] = {}  # by a chain's fullest name
        for position, name in enumerate(names):
            positions.setdefault(chain_of[name][0], []).append(position)
        chains = [chain_of[fullest] for fullest in positions]
        owner = {name: index for index, chain in enumerate(chains) for name in chain}
        owners = [owner[name] for name in names]
        forms = [_forms(page, chain) for chain in chains]
        kinds = [verdict(chain) for chain in chains]
        people = [name.start for name in names if kinds[owner[name]] == "person"]
        text_hash = xxh3_64_hexdigest(closeup.stored.encode())
        for index, (own, kind) in enumerate(zip(positions.values(), kinds, strict=True)):
            chain = [names[position] for position in own]
            spans = sorted([name.reported for name in chain if name.reported])
            start, end = closeup.stored_span(spans[0] if spans else (chain[0].start, chain[0].end))
            key = xxh3_64_intdigest(f"{doc}\0{text_hash}\0{start}\0{end}".encode()) >> 1
            step = -(-len(chain) // _SAMPLE)
            sample = chain[::step]
            before, after = zip(*[context.words_beside(page, name) for name in sample], strict=True)
            attached = [owner[other] for name in chain for other in name.qualifiers]
            self._chains.append((
                key,
                doc,
                page.lang,
                bool(spans),
                start,
                len(spans or chain),
                forms[index][0],
                forms[index],
                kind,
                _gender(page, chain, sample, people) if kind == "person" else None,
                _roles(chain, kind),
                _distinct([forms[other][0] for other in attached if other != index]),
                _distinct([phrase for name in chain for phrase in name.phrases]),
                [forms[other][0] for other in context.neighbours(own[::step], owners)],
                before,
                after,
            ))  # fmt: skip
            around = [(name.start, name.end) for name in sample]
            self._surroundings.append((len(self._pages), around, forms[index]))
            for span in spans:
                start, end = closeup.stored_span(span)
                text = closeup.stored[start:end]
                quotation = context.quotation(page, span, text)
                self._mentions.append((doc, start, end, text, key, quotation))
        self._pages.append(page)

    def tables(self) -> tuple[pa.Table, pa.Table]:
        """MENTIONS and CHAINS."""
        if not self._chains:
            return MENTIONS.empty_table(), CHAINS.empty_table()
        terms = Terms(self._pages)
        doc_terms = terms.telling().take([page for page, _, _ in self._surroundings])
        chains = [*zip(*self._chains, strict=True), terms.near(self._surroundings), doc_terms]
        mentions = list(zip(*self._mentions, strict=True)) or [()] * len(MENTIONS)
        return pa.table(mentions, schema=MENTIONS), pa.table(chains, schema=CHAINS)


def _distinct(values: list[str]) -> list[str]:
    return list(dict.fromkeys(values))[:_LIST_LENGTH] if len(values) > 1 else values


def _roles(chain: list[MentionSpan], kind: Kind | None) -> list[str]:
    """A role of another kind of thing is a misreading."""
    stated = [role for name in chain for role in name.roles.items()]
    return _distinct(
        [role for role, implied in stated if kind == implied or not (kind and implied)]
    )


def _forms(page: DocumentText, chain: list[MentionSpan]) -> list[str]:
    """The fullest first: not in capitals, not inflected, and with its legal form and accents."""
    if len(chain) == 1 and chain[0].reported in (None, (chain[0].start, chain[0].end)):
        return [chain[0].form]
    fullest = sorted(
        (name for name in chain if name.stems == chain[0].stems),
        key=lambda name: (
            name.form.isupper() or name.form.islower(),
            len("".join(name.words)),
            -len(name.form.encode()),
        ),
    )
    parts = (
        page.form(*name.reported)
        for name in chain
        if name.reported and name.start <= name.reported[0] and name.reported[1] <= name.end
    )
    return _distinct([*(name.form for name in (*fullest, *chain)), *filter(None, parts)])


def _gender(
    page: DocumentText, chain: list[MentionSpan], sample: list[MentionSpan], people: list[int]
) -> str | None:
    votes = [name.gender for name in chain if name.gender] or [
        gender for name in sample for gender in context.pronouns(page, name, people)
    ]
    return next((g for g in set(votes) if votes.count(g) > 0.8 * len(votes)), None)
