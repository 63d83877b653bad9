"""The date that a letter or a cable gives itself, at the end of a line of its heading."""

import re
from itertools import takewhile

from namesakes.read.dates import iso_date

_HEADING, _LINES, _LONGEST_LINE = 1500, 15, 150
_FIRST_CABLE_YEAR = 40  # of two digits, in the 20th century
_DAY, _MONTH, _GAP = r"\d\d?(?:st|nd|rd|th|d)?", r"[A-Za-z]{3,9}", r"[-.,—| ]+"
_DATE = re.compile(
    rf"(?<![\w/.-])(?:(?P<words>{_DAY}{_GAP}(?:of )?{_MONTH}|{_MONTH}{_GAP}{_DAY})"
    rf"{_GAP}[(\[]?(?P<year>\d{{4}})"
    r"|(?P<figures>\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}))"
    r"(?:,? (?:at )?\d\d?:\d\d[\w :+()-]*)?[-.,。—)\] ]*$"
)
_LABEL = re.compile(r"(?:dated?|sent|日期|时间|時間) ?[:：]? ?", re.IGNORECASE)
# Before a date, these show that it is not the document's own: prose, a label, or an event.
_NO_PLACE = re.compile(
    r"[:：]|(?<!\S)(?!(?:de|of|on|upon|near|nr|the)\b)[a-z]{2}"
    r"|(?i:\b(?:born|died|due|deadline|expires|effective|until|since|before|after|by|from|to)\b)"
)
_BODY = re.compile(r"(?:My )?[Dd]ear|>|\W*(?i:original message|(?:begin )?forwarded)")
_DATE_TIME_GROUP = re.compile(r"(?:[A-Z] ){0,2}(\d\d)\d{4}Z ([A-Z]{3}) (\d\d|\d{4})(?: [A-Z\d-]+)*")
_NUMERAL = re.compile("([二三]?)十([一二三四五六七八九]?)")
_DIGITS = str.maketrans("〇○零一二三四五六七八九０１２３４５６７８９", "0001234567890123456789")


def heading_date(text: str) -> str | None:
    """From the first lines, or from the last, where Chinese has it. None if it may be two days."""
    opening = [line.strip() for line in text[:_HEADING].splitlines() if line.strip()][:_LINES]
    lines = list(takewhile(lambda it: len(it) <= _LONGEST_LINE and not _BODY.match(it), opening))
    lines += [line for line in text[-_LONGEST_LINE:].strip().splitlines()[-1:] if "年" in line]
    return next(filter(None, (_date(" ".join(it.strip("#*_").split())) for it in lines)), None)


def _date(line: str) -> str | None:
    if cable := _DATE_TIME_GROUP.fullmatch(line):
        day, month, year = cable.groups()
        century = "" if len(year) == 4 else "19" if int(year) >= _FIRST_CABLE_YEAR else "20"
        return iso_date(f"{day} {month} {century}{year}")
    if "年" in line:
        line = _NUMERAL.sub(lambda it: (it[1] or "一") + (it[2] or "〇"), line).translate(_DIGITS)
    if label := _LABEL.match(line):
        line = line[label.end() :]
    if not (found := _DATE.search(line)) or _NO_PLACE.search(line[: found.start()]):
        return None
    if found["figures"]:
        return iso_date(found["figures"])
    return iso_date(re.sub(f"{_GAP}(?:of )?", " ", f"{found['words']} {found['year']}"))
