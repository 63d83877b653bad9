"""Which chains name their entity only by a short form: Emma, Mrs. Lee, 魏总, an undefined NSC."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from namesakes._util.arrow import encode, flatten
from namesakes._util.ragged import Mask, owners
from namesakes.names.matcher import is_full
from namesakes.names.parse import parse_name
from namesakes.options import Settings
from namesakes.resources.countries import territory


@lru_cache(maxsize=1 << 17)
def is_short(text: str, lang: str, kind: str | None) -> bool:
    """Whether a name is a short form. A country's initials are a name in their own right."""
    name = parse_name(text, lang)
    return not (is_full(name, kind) or "@" in text or (name.acronym and territory(name)))


def _kinds(chains: pa.Table) -> pa.Array:
    """Each chain's kind; but a name that is mostly a person's is taken for one."""
    groups = np.unique(chains["group"].to_numpy(), return_inverse=True)[1]
    kinds = chains["kind"].fill_null("").combine_chunks()
    people, known = np.asarray(pc.equal(kinds, "person")), np.asarray(pc.not_equal(kinds, ""))
    personal = 2 * np.bincount(groups, people) > np.bincount(groups, known)
    return pc.if_else(personal[groups], "person", kinds)


def are_short(chains: pa.Table) -> Mask:
    """Which of some whole groups' chains have no full name and no address."""
    if not len(chains):
        return np.zeros(0, bool)
    offsets, names = flatten(chains["names"])
    rows = owners(offsets)
    languages = chains["lang"].fill_null("").combine_chunks()
    codes, keys = encode(
        pc.binary_join_element_wise(languages.take(rows), _kinds(chains).take(rows), names, "\0")
    )
    parts = (key.split("\0", 2) for key in keys)
    full = np.array([not is_short(text, lang, kind or None) for lang, kind, text in parts])
    addresses = np.diff(flatten(chains["addresses"])[0])
    short: Mask = np.bincount(rows, full[codes], len(chains)) + addresses == 0
    return short


def cut(chains: pa.Table, settings: Settings) -> tuple[pa.Table, pa.Table]:
    """The chains that stages 2 to 4 take, and those to resolve. A final link needs no resolving."""
    short = are_short(chains) & (settings.mode != "link")
    if settings.mode == "deductive":
        short &= np.asarray(chains["kb"].is_null())
    return chains.filter(~short), chains.filter(short)
