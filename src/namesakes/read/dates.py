"""Dates as people and programs write them, to ISO 8601."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from email.utils import parsedate_to_datetime
from functools import lru_cache

_PARTIAL = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2]))?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")
_WORDED = re.compile(r"(?:(\d\d?)\w{0,2}[ -])?([a-z]{3})[a-z]*\.?[ -](?:(\d\d?)\w{0,2},? )?(\d{4})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_LONGEST = 100


def iso_date(written: object) -> str | None:
    """None if it is no date, or may be either of two, as 01/02/2024."""
    if isinstance(written, date):
        written = written.isoformat()
    text = str(written).strip()
    return _parsed(text) if len(text) <= _LONGEST else None


@lru_cache(1 << 14)
def _parsed(text: str) -> str | None:
    if _PARTIAL.fullmatch(text):
        return text
    for parse in (_iso, _day, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            bare = moment.time() == time() and not moment.tzinfo
            return moment.date().isoformat() if bare else moment.isoformat(timespec="seconds")
    return None


def _iso(text: str) -> datetime:
    if text.isdigit() and len(text) > len("20240309"):
        raise ValueError("a count of seconds")
    return datetime.fromisoformat(text)


def _day(text: str) -> datetime:
    if found := _YEAR_FIRST.match(text):
        year, month, day = map(int, found.groups())
    elif found := _YEAR_LAST.match(text):
        month, day = sorted(map(int, found.groups()[:2]))
        year = int(found[3])
        if month != day <= len(_MONTHS):
            raise ValueError("day and month may be either way round")
    elif found := _WORDED.fullmatch(text.lower()):
        year, month = int(found[4]), _MONTHS.index(found[2]) + 1
        day = int(found[1] or found[3] or 0)
    else:
        raise ValueError("no day")
    return datetime(year, month, day)
