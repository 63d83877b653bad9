"""Strings and patterns that the user says are never a name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from namesakes.errors import NamesakesError
from namesakes.read.encodings import Text
from namesakes.read.streams import reading

LONGEST_RULE = 500  # characters


@dataclass(frozen=True, slots=True)
class NeverNames:
    """A rule matches the whole of a name, in its case. Any run of white space is one space.

    Patterns are matched by RE2, whose time is linear in the text, so that none can hang a run.
    """

    strings: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    @classmethod
    def of(cls, rule: str, pattern: bool = False) -> Self:
        """The rules that consist of one string or pattern. A bad one is an error."""
        rule = " ".join(rule.encode(errors="replace").decode().split())
        if not 0 < len(rule) <= LONGEST_RULE:
            raise NamesakesError(f"A string or a pattern has 1 to {LONGEST_RULE} characters")
        if not pattern:
            return cls(strings=(rule,))
        try:
            for form in (rule, _whole(rule)):
                pc.match_substring_regex(pa.array([""]), form)
        except pa.ArrowInvalid as error:
            raise NamesakesError(f"The pattern {rule} cannot be used. {error}") from None
        return cls(patterns=(rule,))

    @classmethod
    def read(cls, path: Path) -> Self:
        """A file with a string or a /pattern/ on each line. A line that starts with # is a note."""
        rules = []
        with reading(path) as stream:
            for number, line in enumerate(map(str.strip, Text(stream, str(path)).lines()), 1):
                pattern = len(line) > 2 and line[0] == line[-1] == "/"
                try:
                    if line and not line.startswith("#"):
                        rules.append(cls.of(line[1:-1] if pattern else line, pattern))
                except NamesakesError as error:
                    raise NamesakesError(f"{path}, line {number}: {error}") from None
        return cls.joined(rules)

    @classmethod
    def joined(cls, rules: Sequence[Self]) -> Self:
        return cls(
            tuple(string for rule in rules for string in rule.strings),
            tuple(pattern for rule in rules for pattern in rule.patterns),
        )

    def __bool__(self) -> bool:
        return bool(self.strings or self.patterns)

    def matching(self, texts: Sequence[str]) -> set[str]:
        """Those of the texts that a rule matches."""
        plain = pa.array([" ".join(text.split()) for text in texts], pa.string())
        found = pc.is_in(plain, pa.array(self.strings, pa.string()))
        for pattern in self.patterns:
            found = pc.or_(found, pc.match_substring_regex(plain, _whole(pattern)))
        return {text for text, is_match in zip(texts, found.to_pylist(), strict=True) if is_match}


def _whole(pattern: str) -> str:
    return f"^(?:{pattern})$"
