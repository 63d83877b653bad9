"""A batch's mentions and chains as Arrow tables, with their neighbours and quotations."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations
from typing import Any

import pyarrow as pa
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from namesakes.mentions.coarse_type import mean_kinds, predict
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.terms import Surroundings, Terms
from namesakes.mentions.titles import pronouns
from namesakes.records import CHAINS, MENTIONS, Kind, Span
from namesakes.text.dewrap import DewrappedText
from namesakes.text.document import DocumentText

_SAMPLE = 8  # mentions whose surroundings are read
_LIST_LENGTH = 12
_NEIGHBOURS = 24
_ALONGSIDE, _QUOTATION = 100, 320  # characters
_MARKDOWN = re.compile(r"^(?:[\s#>]|[-+•] )+|[*`]|\b_+|(?<!_)_++\b|\[(?=[^\]]*\]\()|\]\([^\s()]*\)")
_UNTIDY = re.compile(r"[*`_\[\]#>•+\t-\r\xa0\u3000]|  |- ")
_HOLE = "\uffff"  # no character: it keeps the mention's place while the rest is tidied
_FIRST_WORD, _WORD_AFTER = re.compile(r"\s*(\w+|\S)"), re.compile(r"\s*('s\b|\w+|\S)")

Row = tuple[Any, ...]


class Rows:
    """Collects the rows of MENTIONS and CHAINS, as tuples in the order of their columns."""

    def __init__(self) -> None:
        self._docs: list[DocumentText] = []
        self._mentions: list[Row] = []
        self._chains: list[Row] = []
        self._surroundings: list[Surroundings] = []

    def add(
        self,
        doc_id: str,
        dewrapped: DewrappedText,
        doc: DocumentText,
        names: list[MentionSpan],
        chains: list[list[MentionSpan]],
    ) -> None:
        """Add a document's chains in the order of the text. Its names are in that order."""
        chain_of = {name: chain for chain in chains for name in chain}
        positions: dict[MentionSpan, list[int]] = {}  # by a chain's fullest name
        for position, name in enumerate(names):
            positions.setdefault(chain_of[name][0], []).append(position)
        chains = [chain_of[fullest] for fullest in positions]
        owner = {name: index for index, chain in enumerate(chains) for name in chain}
        owners = [owner[name] for name in names]
        forms = [_forms(doc, chain) for chain in chains]
        kinds = [predict(chain) for chain in chains]
        personal = [name for name in names if kinds[owner[name]] == "person"]
        people, alongside = [name.start for name in personal], _alongside(doc, personal, owner)
        text_hash = xxh3_64_hexdigest(dewrapped.stored.encode())
        for index, (own, kind) in enumerate(zip(positions.values(), kinds, strict=True)):
            chain = [names[position] for position in own]
            reported = {name.reported: name for name in chain if name.reported}
            spans = sorted(reported)
            first = spans[0] if spans else (chain[0].start, chain[0].end)
            start, end = dewrapped.stored_span(first)
            key = xxh3_64_intdigest(f"{doc_id}\0{text_hash}\0{start}\0{end}".encode()) >> 1
            step = -(-len(chain) // _SAMPLE)
            sample = chain[::step]
            before, after = zip(*[_words_beside(doc, name) for name in sample], strict=True)
            attached = [owner[other] for name in chain for other in name.qualifiers]
            qualifiers = [forms[other][0] for other in attached if other != index]
            qualifiers += [name.country for name in chain if name.country]
            self._chains.append((
                key,
                doc_id,
                doc.lang,
                bool(spans),
                start,
                len(spans or chain),
                forms[index][0],
                forms[index],
                kind,
                mean_kinds(chain),
                _gender(doc, chain, sample, people) if kind == "person" else None,
                _commonest([title for name in chain for title in name.titles]),
                _distinct([name.form for name in chain if name.stated]),
                _distinct([name.address for name in chain if name.address]),
                _roles(chain, kind),
                _distinct(qualifiers),
                _distinct([phrase for name in chain for phrase in name.phrases]),
                _distinct(alongside[index]),
                [forms[other][0] for other in _neighbours(own[::step], owners)],
                before,
                after,
            ))  # fmt: skip
            around = [(name.start, name.end) for name in sample]
            self._surroundings.append((len(self._docs), around, forms[index]))
            for span, name in sorted(reported.items()):
                start, end = dewrapped.stored_span(span)
                text = dewrapped.stored[start:end]
                quotation = _quotation(doc, span, text)
                place = doc_id, start, end, text, key, quotation
                self._mentions.append((*place, name.label, *details(name)))
        self._docs.append(doc)

    def tables(self) -> tuple[pa.Table, pa.Table]:
        """MENTIONS and CHAINS."""
        if not self._chains:
            return MENTIONS.empty_table(), CHAINS.empty_table()
        terms = Terms(self._docs)
        doc_terms = terms.top().take([doc for doc, _, _ in self._surroundings])
        chains = [*zip(*self._chains, strict=True), terms.near(self._surroundings), doc_terms]
        mentions = list(zip(*self._mentions, strict=True)) or [()] * len(MENTIONS)
        return pa.table(mentions, schema=MENTIONS), pa.table(chains, schema=CHAINS)


def details(name: MentionSpan) -> Row:
    """Its DETAILS."""
    in_mail = name.address or None, name.role, int(name.quoted), name.passage
    return name.probability, name.title or None, *in_mail


def _distinct(values: list[str]) -> list[str]:
    return list(dict.fromkeys(values))[:_LIST_LENGTH] if len(values) > 1 else values


def _commonest(values: list[str]) -> list[str]:
    return [value for value, _ in Counter(values).most_common(_LIST_LENGTH)] if values else values


def _roles(chain: list[MentionSpan], kind: Kind | None) -> list[str]:
    """A chain's roles, without those that imply another coarse type."""
    stated = [role for name in chain for role in name.roles.items()]
    return _distinct([role for role, implied in stated if not kind or implied in (kind, None)])


def _forms(doc: DocumentText, chain: list[MentionSpan]) -> list[str]:
    """A chain's distinct forms, fullest first: mixed case, uninflected, with its legal form."""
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
        doc.form(*name.reported)
        for name in chain
        if name.reported and name.start <= name.reported[0] and name.reported[1] <= name.end
        if not (name.address or name.antecedent)
    )
    return _distinct([*(name.form for name in (*fullest, *chain)), *filter(None, parts)])


def _gender(
    doc: DocumentText, chain: list[MentionSpan], sample: list[MentionSpan], people: list[int]
) -> str | None:
    stated = [name.gender for name in chain if name.gender]
    genders = stated or [gender for name in sample for gender in pronouns(doc, name, people)]
    return next((g for g in set(genders) if genders.count(g) > 0.8 * len(genders)), None)


def _neighbours(positions: Sequence[int], owners: Sequence[int]) -> list[int]:
    """The chains with the fewest names between them and the names at these positions.

    `owners` gives the chain of each of a document's names.
    """
    if len(owners) == 1:
        return []
    found = {owners[positions[0]]: None}
    for step in range(1, min(len(owners), 2 * _NEIGHBOURS)):
        for position in positions:
            if position >= step:
                found[owners[position - step]] = None
            if position + step < len(owners):
                found[owners[position + step]] = None
        if len(found) > _NEIGHBOURS:
            break
    return list(found)[1 : _NEIGHBOURS + 1]


def _alongside(
    doc: DocumentText, people: Sequence[MentionSpan], owner: Mapping[MentionSpan, int]
) -> dict[int, list[str]]:
    """For each chain, the other people's names that stand right beside its own in a sentence."""
    found = defaultdict[int, list[str]](list)
    for pair in pairwise(people):
        name, following = pair
        is_close = following.start < min(name.end + _ALONGSIDE, doc.sentence(name.start)[1])
        if is_close and owner[name] != owner[following]:
            for ours, theirs in permutations(pair):
                if not (theirs.courtesy or {*theirs.words} <= {*ours.words}):
                    found[owner[ours]].append(theirs.form)
    return found


def _words_beside(doc: DocumentText, name: MentionSpan) -> tuple[str, str]:
    """The words before and after; in Chinese, two characters."""
    before = _FIRST_WORD.match(doc.before(name.start, 24)[::-1])
    after = _WORD_AFTER.match(doc.after(name.end, 24))
    left, right = (before[1][::-1].lower() if before else ""), (after[1].lower() if after else "")
    if doc.lang == "zh":
        return left if left.isascii() else left[-2:], right if right.isascii() else right[:2]
    return left, right


def _quotation(doc: DocumentText, span: Span, mention: str) -> str:
    """The sentence around a mention without Markdown's marks, with an ellipsis where it is cut.

    The mention stands in it exactly as given.
    """
    first, last = doc.sentence(span[0])
    if last < span[1]:
        last = doc.sentence(span[1] - 1)[1]
    start, end = first, last
    if last - first > _QUOTATION:
        start = max(first, min(span[0] - _QUOTATION // 2, last - _QUOTATION))
        end = min(last, max(span[1], start + _QUOTATION))
        if start > first:
            start = max(start, doc.text.find(" ", start, min(span[0], start + 20)) + 1)
        if end < last:
            end = max(doc.text.rfind(" ", max(span[1], end - 20), end), 0) or end
    before, after = doc.source[start : span[0]].lstrip(), doc.source[span[1] : end].rstrip()
    if _UNTIDY.search(before) or _UNTIDY.search(after):
        tidy = " ".join(_MARKDOWN.sub("", before + _HOLE + after).split())
        before, _, after = tidy.partition(_HOLE)
    return "…" * (start > first) + before + mention + after + "…" * (end < last)
