"""Pages to one text, in which a sentence runs on past the page's end."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from namesakes.read.inputs import PARAGRAPH
from namesakes.text.normalize import HAN

_EDGE = 3  # lines at a page's top or bottom that may be a running header or footer
_NEAR = 2  # pages to its repeat: left and right pages may differ, and so may chapters
_SHOWN_RANGES = 10
_CLOSED = re.compile(r"""(?<!\b[A-Z])[.!?:;。！？：；]["'”’」』）)]*$""")
_PROSE = re.compile(rf"\b[a-z]{{2,}} |[，。].*[{HAN}]|[{HAN}]{{15}}")
_FIELD = re.compile(r"\w+(?:: |：)")  # as in printed mail, where each page may open alike
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"(?i)[-–—\[( ]*(?:page |p\. ?|第 ?)?0(?: ?(?:of|/) ?0| ?页)?[-–—\]) ]*")


def ends_sentence(line: str) -> bool:
    return bool(_CLOSED.search(line[-8:]))


def joined(texts: Sequence[str]) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset of each page.

    Running headers and footers that would stand within a sentence go to the end, once each.
    """
    lines = [text.split("\n") if text else [] for text in texts]
    edges = [set(map(_key, page[:_EDGE] + page[-_EDGE:])) for page in lines]
    tops, bodies, bottoms = [], [], []
    for at, page in enumerate(lines):
        near = edges[max(0, at - _NEAR) : at] + edges[at + 1 : at + 1 + _NEAR]
        repeated = set[str]().union(*near)
        start = _running(page, repeated)
        end = len(page) - _running(page[start:][::-1], repeated)
        tops.append(page[:start])
        bodies.append(page[start:end])
        bottoms.append(page[end:])
    gaps, moved = [PARAGRAPH] * len(texts), []
    for at, (body, following) in enumerate(pairwise(bodies)):
        if body and following and _runs_on(body[-1], following[0]):
            moved += bottoms[at] + tops[at + 1]
            gaps[at], bottoms[at], tops[at + 1] = "\n", [], []
    gaps[-1:] = [""] * bool(texts)
    parts = zip(tops, bodies, bottoms, gaps, strict=True)
    pages = ["\n".join(top + body + bottom) + gap for top, body, bottom, gap in parts]
    kept = {line for edge in tops + bottoms for line in edge}
    rest = [it for it in dict.fromkeys(moved) if it.strip() and it not in kept]
    rest = [line for line in rest if not _PAGE_NUMBER.fullmatch(_key(line))]
    starts = accumulate(map(len, pages[:-1]), initial=0)
    return PARAGRAPH.join(["".join(pages), *rest]), tuple(starts)


def _key(line: str) -> str:
    return _NUMBER.sub("0", " ".join(line.split()))


def _running(lines: Sequence[str], repeated: set[str]) -> int:
    """How many of the first lines are running ones, with the gaps after them."""
    for count, key in enumerate(map(_key, lines[: _EDGE + 1])):
        is_running = _PAGE_NUMBER.fullmatch(key) or (key in repeated and not _FIELD.match(key))
        if key and (count == _EDGE or not is_running):
            return count
    return min(len(lines), _EDGE + 1)


def _runs_on(line: str, following: str) -> bool:
    return bool(_PROSE.search(line[-200:])) and not (ends_sentence(line) or _FIELD.match(following))


def listed(numbers: Sequence[int]) -> str:
    """Such as "pages 2-4, 9"."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    shown = [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in spans[:_SHOWN_RANGES]]
    more = f" and others, {len(numbers)} in all" if spans[_SHOWN_RANGES:] else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(shown)}{more}"
