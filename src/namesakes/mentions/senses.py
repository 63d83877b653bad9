"""Equal names are one entity's, unless the words beside them show otherwise."""

from collections import defaultdict
from collections.abc import Iterable

from namesakes.mentions.span import MentionSpan
from namesakes.mentions.spelling import is_short
from namesakes.mentions.statements import is_initials
from namesakes.mentions.titles import is_wife
from namesakes.text.normalize import is_acronym


def equal_names(names: Iterable[MentionSpan], lang: str) -> list[list[MentionSpan]]:
    """The names grouped by key and sense. Each title of a short name has a group of its own."""
    equal: dict[tuple[str, ...], list[MentionSpan]] = defaultdict(list)
    for name in names:
        titles = name.titles if name.titles and is_short(name, lang) else ()
        equal[name.key or name.form, *titles].append(name)
    return [part for form in equal.values() for part in (_senses(form) if form[1:] else [form])]


def _senses(form: list[MentionSpan]) -> list[list[MentionSpan]]:
    """Equal names, grouped by the cues on which they differ."""
    for cue_of in (_region, _long_form, _person_or_place, _legal_form, is_wife, _courtesy):
        cues = [cue_of(name) for name in form]
        if len(set(cues) - {None}) > 1:
            parts = defaultdict(list)
            current = next(cue for cue in cues if cue is not None)
            for name, cue in zip(form, cues, strict=True):
                current = current if cue is None else cue  # without one, as the name before
                parts[current].append(name)
            return [sense for part in parts.values() for sense in _senses(part)]
    return [form]


def _region(name: MentionSpan) -> str | None:
    """The first three letters of a place's region, so that "Ill." equals "Illinois"."""
    region = name.region
    if not region or is_acronym(region.form) or name.label != "location":
        return None
    return "".join(region.words)[:3]


def _long_form(name: MentionSpan) -> str | None:
    return name.stated.key if name.stated and is_initials(name, name.stated) else None


def _person_or_place(name: MentionSpan) -> str | None:
    if len(name.words) > 1:
        return None
    if name.titled:
        return "person"
    return "place" if name.placed and name.label == "location" else None


def _legal_form(name: MentionSpan) -> str | None:
    """Its first two letters, so that "Inc." equals "Incorporated"."""
    return name.legal_form.replace("limited", "ltd")[:2] or None


def _courtesy(name: MentionSpan) -> str | None:
    return name.courtesy
