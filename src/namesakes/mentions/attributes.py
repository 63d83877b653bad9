"""What the text says of each name: its roles, qualifiers and embedding phrases."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from operator import attrgetter

from namesakes.mentions.nouns import is_plain_noun, noun_kind, role_at_end
from namesakes.mentions.span import MentionSpan
from namesakes.mentions.titles import add_role, add_title, set_gender, set_title
from namesakes.names.parse import parse_name
from namesakes.resources.cedict import chinese_words
from namesakes.resources.countries import nationality, territories
from namesakes.resources.lexicon import name_prior
from namesakes.resources.wordlists import table, words
from namesakes.text.document import DocumentText
from namesakes.text.normalize import HAN, fold, tokens

_WORD = r"[^\W\d_]+(?:-[^\W\d_]+)*"
_MODIFIERS = re.compile(rf"(?<![\w'])((?:(?:[A-Z][a-z]{{1,4}}\.|{_WORD}),? +){{1,4}})['\"“]?$")
_APPOSITION = re.compile(
    r"""(?:\ ?\([^()]*\))? (?:\ ?,\ \d\d)?
    (?: \ ?,\ (?:who\ (?:is|was)\ )? (?P<article>(?:an?|the|his|her|its|their)\ )?
      | \ (?P<verb>is|was|became|(?:works|worked|serves|served)\ as)\ (?:an?|the)\ )
    (?P<phrase>[^,;:.!?()"“”]+)""",
    re.VERBOSE,
)
_ASIDE = re.compile(r" ?, ([^,.;\n]{1,50})")
_CHINESE_PREDICATE = re.compile(
    rf"(?:（[^（）]*）)?，?(?:是|为|现任|曾任|担任|出任)([{HAN}]{{2,30}})[，。；]"
)
_CHINESE_BEFORE = re.compile(f"([{HAN}]+) ?$")
_OWNER_GAP = re.compile(r" ?'s? +| +|的|-based +|")
_OWNED_GAP = re.compile(r" (?:of|at|from|in) (?:the )?")
_COMMA_GAP = re.compile(r" ?, +")
_BRACKET_GAP = re.compile(r" ?[(（] ?(?:以下)?(?:简称)?[\"“「]?")
_BRACKET_END = re.compile(r"[\"”」]? ?[)）,，;；]")
_LIST_GOES_ON = re.compile(r" ?,? (?:and|or|&) [A-Z]|, [A-Z][\w. ]{2,25}(?:,| and| or) [A-Z]")
_END = attrgetter("end")
_ADJECTIVAL = ("al", "ic", "ive", "ary", "ing")


def describe(doc: DocumentText, names: Sequence[MentionSpan]) -> None:
    """Set the roles, gender and qualifiers of a document's names, which are in text order."""
    for index, name in enumerate(names):
        nearest = max(names[max(0, index - 3) : index], key=_END) if index else None
        previous = nearest if nearest and nearest.end <= name.start else None
        lead = doc.before(name.start, min(60, name.start - (previous.end if previous else 0)))
        add_title(doc, name)
        title = len(lead) - len(lead.rstrip().removesuffix(name.title)) if name.title else 0
        if doc.lang == "en" and name.title.islower() and _modifiers(name, lead) > title:
            name.roles.pop(fold(name.title), None)  # "heart surgeon" says more than "surgeon"
        untitled = "" if title and name.roles else lead[: len(lead) - title]
        if doc.lang == "zh":
            modifiers = title + _chinese_roles(doc, name, untitled)
        elif doc.lang == "en":
            modifiers = title + _modifiers(name, untitled)
            name.country = _country(lead[: len(lead) - modifiers]) if modifiers else ""
            _apposition(doc, name, names[index + 1 : index + 4])
        else:
            modifiers = _translated_roles(doc, name, lead)
        set_gender(name)
        preposition = doc.before(name.start, 1) if doc.lang == "zh" else doc.word_before(name.start)
        name.placed = preposition.lower() in words("locatives", doc.lang) and name.label != "person"
        if previous:
            _attach(doc, previous, name, name.start - modifiers)


def _country(lead: str) -> str:
    """The country whose adjective ends some text, if any."""
    *before, adjective = lead.split()[-2:] or [""]
    if before and before[0].lower() in words("region_modifiers"):
        adjective = f"{before[0]} {adjective}"
    is_word = adjective.istitle() and adjective[-1].isalpha()
    code = nationality(parse_name(adjective, "en")) if is_word else None
    return territories("en")[code].original if code and code.isalpha() else ""


def _content_words(folded: Sequence[str]) -> list[str]:
    """The run of words that a phrase opens with, up to the first preposition or verb of speech."""
    stops = words("stop_words") | words("speech_verbs")
    return list(takewhile(lambda word: word not in stops and not word.endswith("ed"), folded))


@lru_cache(maxsize=1 << 16)
def _may_end_role(word: str) -> bool:
    return noun_kind(fold(word).rpartition(" ")[2]) is not None


def _modifiers(name: MentionSpan, lead: str) -> int:
    """Add the role before a name ("finance chief Li Wei"), and return its length."""
    last = lead.rstrip("'\"“ ").rpartition(" ")[2]
    match = (last == "of" or _may_end_role(last)) and _MODIFIERS.search(lead)
    if not match:
        return 0
    written = match[1].split()
    if len(written) > 1 and written[-1] == "of" and noun_kind(fold(written[-2])) == "location":
        if written[-2] in words("named_with_of"):
            add_role(name, written[-2], written[-2])
        return 0
    head = fold(written[-1]).rpartition(" ")[2]
    if not noun_kind(head) or head in words("honorifics"):
        return 0
    if written[-1].endswith(".") and head not in words("titles"):
        return 0
    apart = written[-1].endswith(",")
    owned = lead.endswith("'s ", 0, match.start()) and len(written) < 3
    if apart and not owned and not words("possessives") & {w.lower() for w in written[-3:-1]}:
        return 0
    if not is_plain_noun(head) or head.endswith("ed"):  # "has accused Quarn"
        return 0
    earlier = takewhile(lambda word: _modifies(word, written[-1]), reversed(written[-3:-1]))
    phrase = [*reversed(list(earlier)), written[-1]]
    role = " ".join(table("title_words").get(word, word) for word in tokens(" ".join(phrase)))
    add_role(name, role, head, sure=not apart)
    return len(lead) - lead.lower().rfind(" ".join(phrase).lower())


def _modifies(word: str, head: str) -> bool:
    """Whether a word is part of the role that a head ends, and no verb before it."""
    lower = word.lower()
    if not word[-1].isalpha() or lower in words("stop_words") or word.islower() > head.islower():
        return False
    return is_plain_noun(lower) or lower in words("modifiers") or lower.endswith(_ADJECTIVAL)


def _apposition(doc: DocumentText, name: MentionSpan, following: Sequence[MentionSpan]) -> None:
    """Add the role and qualifiers of an apposition: "Zhang, a chemistry professor in Wuhan"."""
    match = _APPOSITION.match(doc.text, name.end, name.end + 160)
    if not match:
        return
    start, end = match.start("phrase"), match.start("phrase") + len(match["phrase"].split("\n")[0])
    inside = [other for other in following if start <= other.start < end]
    if inside and inside[0].start == start:  # "Ann Lee, Acme's chairman"
        if not (match["article"] or match["verb"] or doc.after(inside[0].end, 2) == "'s"):
            return
        start = inside[0].end + 2 * (doc.after(inside[0].end, 2) == "'s")
    stop = next((other.start for other in inside if other.start >= start), end)
    phrase = _content_words(doc.text[start:stop].lower().split()[:5])
    nouns = [fold(word).rpartition(" ")[2] for word in phrase]
    heads = [at for at, noun in enumerate(nouns) if noun_kind(noun) and is_plain_noun(noun)]
    if not heads:
        return
    sure = match["article"] or match["verb"]
    if not sure and stop < end and heads[-1] == len(doc.text[start:stop].split()) - 1:
        return  # "At Acme, chairman Ann Lee said"
    role = fold(" ".join(phrase[max(0, heads[-1] - 2) : heads[-1] + 1]).rpartition("'s ")[2])
    head = role.rpartition(" ")[2]
    # After "in Oslo," a new clause may begin, and an apposition may belong to an earlier name.
    placed = doc.before(name.start).endswith(("in ", "In ", "at ", "At ", "of ", "from ", "for "))
    if placed and noun_kind(head) == "person" and name.label != "person":
        return
    add_role(name, role, head, bool(sure))
    name.relative &= match["article"] not in ("a ", "an ")  # "a father of two"
    verbs = (doc.text.find(f" {verb} ", start, end) for verb in words("speech_verbs"))
    end = min([end, *(at for at in verbs if at >= 0)])
    name.qualifiers += [other for other in inside if other.start < end]


def _translated_roles(doc: DocumentText, name: MentionSpan, lead: str) -> int:
    """Add, in English, the roles in "el presidente Ana Ruiz" and "Ana Ruiz, la ministra"."""
    if (said := _ASIDE.match(doc.text, name.end)) and name.label == "person":
        aside = [word for word in tokens(said[1]) if word not in words("openers", doc.lang)]
        if role := _in_english(aside[:2], doc.lang) or _in_english(aside[:1], doc.lang):
            add_role(name, role, role.rpartition(" ")[2], sure=False)
    before = tokens(lead)[-2:] if lead[-2:-1].isalpha() or lead.endswith(". ") else []
    for size in (2, 1):
        if role := _in_english(before[-size:], doc.lang):
            if lead.endswith(". ") and role not in words("honorifics"):
                break
            if name.label == "person" and role in words("titles"):
                set_title(name, [role])
            elif role not in words("honorifics"):
                add_role(name, role, role.rpartition(" ")[2])
            return len(" ".join(lead.split()[-size:])) + 1
    return 0


def _in_english(folded: list[str], lang: str) -> str | None:
    phrase = " ".join(folded)
    role = table("forms_of_address", lang).get(phrase) or table("type_words", lang).get(phrase)
    return role if role and noun_kind(role.rpartition(" ")[2]) else None


def _chinese_roles(doc: DocumentText, name: MentionSpan, lead: str) -> int:
    """Add the roles in 财务总监李晨 and 李晨是律师, and return the length of the one before."""
    said = name.label in ("person", None) and _CHINESE_PREDICATE.match(doc.after(name.end))
    if said and (head := role_at_end(said[1])):
        add_role(name, _with_modifier(said[1], head), head, sure=False)
    run = _CHINESE_BEFORE.search(lead)
    if not run or not (head := role_at_end(run[1])) or name.label == "location":
        return 0
    role = _with_modifier(run[1], head)
    add_role(name, role, head)
    return len(lead) - lead.rfind(role)


def _with_modifier(run: str, head: str) -> str:
    rest = run[-len(head) - 8 : -len(head)]
    modifier = "".join(chinese_words(rest)[-1:])
    return modifier + head if rest.endswith(modifier) else head


def _attach(doc: DocumentText, left: MentionSpan, right: MentionSpan, role_start: int) -> None:
    """Make one of two adjacent names the qualifier, region or gloss of the other."""
    if role_start - left.end > 12:
        return
    gap = doc.text[left.end : max(left.end, role_start)]
    if role_start < right.start:  # "Acme chairman Ann Lee"
        if _OWNER_GAP.fullmatch(gap):
            right.qualifiers.append(left)
    elif _BRACKET_GAP.fullmatch(gap):
        if _BRACKET_END.match(doc.text, right.end):
            left.gloss = right
            left.qualifiers.append(right)
    elif _COMMA_GAP.fullmatch(gap):
        listed = _LIST_GOES_ON.match(doc.after(right.end)) or _is_region(left)
        prior = name_prior("".join(right.words))
        clipped = right.form.endswith(".") and right.form[:-1].lower() in words("abbreviations")
        is_region = (right.label == "location" and prior) or (clipped and left.label == "location")
        if is_region and not left.titled and not listed:
            left.region = right
            right.placed = True
            left.qualifiers.append(right)
            right.qualifiers.append(left)
            left.phrases.append(doc.form(left.start, right.end))
    elif _OWNED_GAP.fullmatch(gap):
        left.qualifiers.append(right)
        left.phrases.append(doc.form(left.start, right.end))
    elif _OWNER_GAP.fullmatch(gap) and not (_is_region(left) and right.label == "person"):
        right.qualifiers.append(left)
        right.phrases.append(doc.form(left.start, right.end))


def _is_region(name: MentionSpan) -> bool:
    return any(other.region is name for other in name.qualifiers)
