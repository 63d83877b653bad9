"""What is said in SubRip and WebVTT subtitles."""

import re
from html import unescape

from namesakes.read.errors import Unreadable
from namesakes.read.pages import ends_sentence
from namesakes.text.normalize import has_han

_TIMES = re.compile(r"\s*+[\d:]++[.,]?\d*+ *+--?>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>]*+)>")
_MARKUP = re.compile(r"<rt>[^<]*+|</?[a-zA-Z0-9][^<>]*+>|\{\\[^{}]*+\}")
_NEW_SPEAKER = re.compile(r"[-–>]|[^:：]{1,40}(?:: |：)")


def spoken_text(subtitles: str) -> str:
    """A sentence runs on through lines and cues, so that none of them cuts a name in two."""
    said: list[str] = []
    lines, in_cue = subtitles.splitlines(), False
    if not subtitles.lstrip().startswith("WEBVTT"):  # SubRip has no notes between its cues
        lines = list(filter(None, lines))
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if _TIMES.match(line) or not line:
            in_cue = bool(_TIMES.match(line))
        elif in_cue and not (line.strip().isdigit() and _TIMES.match(following)):
            words = " ".join(unescape(_MARKUP.sub("", _VOICE.sub(r"\1: ", line))).split())
            if words and words not in said[-1:]:  # rolling captions repeat their last line
                said += [_gap(said[-1], words) if said else "", words]
    if not (said or any(map(_TIMES.match, lines))):
        raise Unreadable("it has no subtitles with their times")
    return "".join(said)


def _gap(left: str, right: str) -> str:
    """Chinese subtitles have no full stops, and break only between phrases."""
    return "\n" if ends_sentence(left) or has_han(left[-1]) or _NEW_SPEAKER.match(right) else " "
