"""The stages that see each document on its own: language, mentions, chains, links and group."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from namesakes import cluster, link, mentions
from namesakes._util.arrow import distinct, matching, places, sorted_by, with_columns, without
from namesakes._util.digests import COMMON_CODE, digest, files_digest
from namesakes.cluster.stage1_group import with_links
from namesakes.kb.base import KnowledgeBase
from namesakes.kb.stack import lists_on_top
from namesakes.link.listed import over_links
from namesakes.mentions.never_names import NeverNames
from namesakes.ml.weights import WEIGHTS
from namesakes.options import Options
from namesakes.records import DOCUMENTS, OCCURRENCES, UNLISTED
from namesakes.resources.spacy_models import prepare_models
from namesakes.text.detect import detect_language

_PACK = 500  # chains
_READ = (*DOCUMENTS.names, "corrected")
_SPENT = ["reported", "kinds", "neighbours", "after"]  # columns that no later stage reads


def with_languages(documents: pa.Table) -> pa.Table:
    """Fills in each `lang` that was not given."""
    pairs = zip(documents["lang"].to_pylist(), documents["text"].to_pylist(), strict=True)
    found = [lang or detect_language(text) for lang, text in pairs]
    return with_columns(documents, lang=pa.array(found, pa.string()))


@dataclass(frozen=True)
class Analyser:
    """Exact duplicates are read once, and share their chains: so they count once as evidence."""

    kbs: Sequence[KnowledgeBase]  # which help to find names
    link_kbs: Sequence[KnowledgeBase]
    linker: Path | None = None
    route: str | None = None
    translator: str | None = None
    spacy_models: dict[str, str] = field(default_factory=dict)
    never: NeverNames = field(default_factory=NeverNames)
    taught: tuple[str, ...] = ()  # names that the user told apart
    furniture: frozenset[int] = frozenset()

    @classmethod
    def of(
        cls, options: Options, kbs: Sequence[KnowledgeBase], link_kbs: Sequence[KnowledgeBase]
    ) -> Self:
        never = NeverNames.read(options.never_names) if options.never_names else NeverNames()
        chosen = options.linker, options.route, options.translator, options.spacy_models
        return cls(kbs, link_kbs, *chosen, never)

    @property
    def lists(self) -> list[KnowledgeBase]:
        """Those on top of the stack, which `with_lists` can change in finished chains."""
        return lists_on_top(self.link_kbs)

    def fingerprint(self) -> str:
        """Changes whenever the analysis of the same documents may, other than by its `lists`."""
        code = "analysis.py", "records.py", "mentions", "link", "lists", "cluster", "kb"
        stacks = (stack[len(self.lists) :] for stack in (self.kbs, self.link_kbs))
        return digest(
            files_digest(*code, *COMMON_CODE, WEIGHTS),
            [[kb.fingerprint for kb in stack] for stack in stacks],
            self.linker and files_digest(self.linker),
            (self.route, self.translator, sorted(self.spacy_models.items()), self.never),
        )

    def prepare(self, languages: Iterable[str]) -> None:
        """Fetch the models once, and not in every worker."""
        prepare_models(sorted(languages), self.spacy_models)

    def find(self, documents: pa.Table) -> tuple[pa.Table, pa.Table]:
        chosen = self.kbs, self.spacy_models, self.never, self.taught, self.furniture
        return mentions.find_mentions(_as_read(documents), *chosen)

    def __call__(self, documents: pa.Table) -> tuple[pa.Table, pa.Table]:
        """The OCCURRENCES of documents that have their languages, and their reported chains.

        A chain has its link, `group`, `quotes`, `passage`, `quoted`, `unlisted`, `pack`, and the
        `content` hash of its document.
        """
        documents = _as_read(documents)
        contents = pa.array(map(_content, documents.to_pylist()), pa.string())
        found, chains = self.find(distinct(with_columns(documents, doc=contents), "doc"))
        others, quotes = self.link_kbs[len(self.lists) :], _quotes(chains, found)
        quoted, reported = with_columns(chains, quotes=quotes), chains["reported"]
        links = link.link_chains(quoted, others, self.linker, self.route, self.translator, found)
        chains = cluster.group(chains.filter(reported), links)
        chains = with_columns(chains, quotes=quotes.filter(reported), **_in_mail(chains, found))
        chains = with_columns(chains.drop_columns(_SPENT), unlisted=pa.nulls(len(chains), UNLISTED))
        chains = with_lists(chains, self.lists) if self.lists else chains

        ids = pa.table({"doc": documents["doc"], "content": contents})
        chains = _packed(_for_each_copy(chains, ids))
        found = _for_each_copy(found.drop_columns("quotation"), ids)
        return _occurrences(found, chains), chains


def with_lists(chains: pa.Table, lists: Sequence[KnowledgeBase]) -> pa.Table:
    """The chains of whole documents, linked to these lists instead of any earlier ones."""
    own = chains.select(UNLISTED.names).to_struct_array()
    unlisted = pc.coalesce(chains["unlisted"], own).combine_chunks()
    links, changed = over_links(chains, lists, pa.Table.from_struct_array(unlisted))
    kept = unlisted.take(pa.array(np.arange(len(chains)), mask=~changed))
    return with_columns(with_links(chains, links), unlisted=kept)


def _as_read(documents: pa.Table) -> pa.Table:
    """Only the columns that the finder reads."""
    return documents.select([c for c in documents.column_names if c in _READ])


def _content(document: Mapping[str, Any]) -> str:
    """A hash that copies share, unless they were corrected differently."""
    plain = digest(*(document[column] for column in DOCUMENTS.names[1:]))
    return digest(plain, document["corrected"]) if document.get("corrected") else plain


def _quotes(chains: pa.Table, found: pa.Table) -> pa.ChunkedArray:
    """The sentences of each chain's first two mentions, its middle one and its last.

    Those in a message's header serve only where it has no others, as "To: Jo Benk".
    """
    prose = found.filter(found["role"].is_null())
    listed = without(found, "chain", prose["chain"])
    fields = pc.binary_join_element_wise(pc.utf8_capitalize(listed["role"]), listed["text"], ": ")
    found = pa.concat_tables([prose, with_columns(listed, quotation=fields)])
    found = sorted_by(found, "chain", "start", "end")
    place, count = places(found, "chain")
    found = found.filter((place < 2) | (place == count // 2) | (place == count - 1))
    firsts = np.flatnonzero(places(found, "chain")[0] == 0)
    quotes = found.select(["start", "text", "quotation"]).to_struct_array().combine_chunks()
    lists = pa.ListArray.from_arrays(np.append(firsts, len(found)), quotes)
    by_chain = pa.table({"chain": found["chain"].take(firsts), "quotes": lists})
    return matching(chains, by_chain, "chain")["quotes"]


def _in_mail(chains: pa.Table, found: pa.Table) -> dict[str, pa.ChunkedArray]:
    """The `passage` and `quoted` of each chain's first mention, or its first that is not quoted."""
    found = sorted_by(found.select(["chain", "quoted", "start", "passage"]), "quoted", "start")
    first = matching(chains, found, "chain")
    return {column: first[column] for column in ("passage", "quoted")}


def _for_each_copy(table: pa.Table, ids: pa.Table) -> pa.Table:
    """Rows whose `doc` is a content hash, once for each document with that content."""
    rows = pa.table({"content": table["doc"], "row": np.arange(len(table))})
    copies = sorted_by(rows.join(ids, "content", use_threads=False), "doc", "row")
    return with_columns(table.take(copies["row"]), doc=copies["doc"], content=copies["content"])


def _packed(chains: pa.Table) -> pa.Table:
    keys = list(zip(chains["doc"].to_pylist(), chains["chain"].to_pylist(), strict=True))
    packs = _hashes(repr(keys[at : at + _PACK]) for at in range(0, len(keys), _PACK))
    return with_columns(chains, pack=packs.take(np.arange(len(keys)) // _PACK))


def _occurrences(found: pa.Table, chains: pa.Table) -> pa.Table:
    """A mention's hash does not use offsets, so that ids and corrections outlive an edit."""
    owners = chains.select(["doc", "chain", "lang", "pack"])
    found = found.join(owners, ["doc", "chain"], use_threads=False)
    found = sorted_by(found, "doc", "text", "start", "end")
    nth = pc.cast(places(found, "doc", "text")[0], pa.string())
    keys = pc.binary_join_element_wise(found["doc"], found["text"], nth, "\0")
    found = with_columns(found, mention=_hashes(keys.to_pylist()))
    return found.select(OCCURRENCES.names).cast(OCCURRENCES)


def _hashes(keys: Iterable[str]) -> pa.Array:
    return pa.array([xxh3_64_intdigest(key.encode()) >> 1 for key in keys], pa.int64())


def as_evidence(chains: pa.Table, *within: str) -> pa.Table:
    """Each chain once, with its document known by its content."""
    chains = distinct(chains, *within, "chain")
    return with_columns(chains, doc=chains["content"])
