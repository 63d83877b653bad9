"""A span follows its words through an edit only where that is certain. [Brackets] show it."""

import pytest

from namesakes.runs.alignment import Alignment

CASE = "The welder [Jo Benk] was arrested. Judge Jo Benk heard the case."
REPEAT = "The ship sank. {} declined to comment. The mill burned down. {} declined to comment. End."
FIRST = REPEAT.format("[Jo Benk]", "Jo Benk")


def parsed(marked):
    text = marked.replace("[", "").replace("]", "")
    return text, (marked.index("["), marked.index("]") - 1) if "[" in marked else None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CASE, f"Update: Judge Jo Benk has retired. {CASE}"),
        (CASE, "The welder [Jo Benk] was arrested in Leeds. Judge Jo Benk let her go."),
        (CASE, "The welder [Jo\r\nBenk]  was\r\narrested."),
        (f"One more line.\n\n{CASE}", f"{CASE}\n\nOne more line."),
        ("[Jo Benk] left.", "At noon. [Jo Benk] left."),
        ("Signed by Mc[Donald] today", "Note.\n\nSigned by Mc[Donald] today"),
        (
            "焊工[王伟]昨天被捕。法官王伟审理此案。",
            "法官王伟已退休。焊工[王伟]昨天被捕。法官王伟审理此案。",
        ),
        (FIRST, f"It was night. {FIRST}"),
        # Not certain, so not carried:
        (CASE, "The judge Jo Benk was arrested. Judge Jo Benk heard the case."),
        (CASE, "Judge Jo Benk heard the case."),
        (CASE, f"{parsed(CASE)[0]}\n\n{parsed(CASE)[0]}"),
        ("[Jo Benk] heard the case today.", "Mary Jo Benk heard the case today."),
        ("The case was heard by [Jo Benk].", "The case was heard by Jo Benk's brother."),
        ("They met Dr. [Benk] at the old mill.", "They met Mrs. Benk at the old mill."),
        ("A welder came. [Jo Benk] said nothing.", "A judge spoke. Jo Benk said nothing."),
        (FIRST, "The mill burned down. Jo Benk declined to comment. End."),
        ("With thanks\n\n[Jo Benk]", "A ruling\n\nJo Benk"),
    ],
)
def test_a_span_is_carried_or_not(old, new):
    (old_text, span), (new_text, expected) = parsed(old), parsed(new)
    assert Alignment(old_text, new_text).carry(*span) == expected


def test_every_span_of_an_unchanged_text_stays_or_is_lost():
    text = " A.\n\n  \0b c!! 王伟。 "
    alignment = Alignment(text, text + " ")
    for start in range(len(text)):
        for end in range(start + 1, len(text) + 1):
            assert alignment.carry(start, end) in (None, (start, end))
