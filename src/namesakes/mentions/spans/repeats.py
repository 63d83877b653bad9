"""The other occurrences of a document's names in alphabetic scripts."""

from namesakes.mentions.spans.boundaries import is_full_name
from namesakes.mentions.spans.span_set import SpanSet
from namesakes.mentions.words import (
    capital_tells,
    follows_title,
    is_demonym,
    is_people,
)
from namesakes.resources.lexicon import lower_share
from namesakes.resources.wordlists import words
from namesakes.text.document import WORD, DocumentText
from namesakes.text.normalize import name_key


def repeats(doc: DocumentText, claims: SpanSet) -> None:
    """Claim the other occurrences of the text's names, and of its people's first and last names."""
    labels: dict[str, str] = {}
    for start, end, label in claims:
        form = doc.text[start:end]
        labels.setdefault(form, label)
        parts = form.split()
        if is_full_name(form, label):
            labels |= {part: "person" for part in (parts[0], parts[-1]) if part not in labels}
    labels = {form.upper(): label for form, label in labels.items() if len(form) > 4} | labels
    lengths: dict[str, set[int]] = {}
    for form in labels:
        if first := WORD.match(form):
            lengths.setdefault(first[0], set()).add(len(form))
    for start, word_end in doc.capitals:
        for length in sorted(lengths.get(doc.text[start:word_end], ()), reverse=True):
            form, end = doc.text[start : start + length], start + length
            whole = word_end <= end <= len(doc.text) and not doc.after(end, 1).encode().isalnum()
            if whole and form in labels:
                if _recurs(doc, form, start):
                    claims.extend(start, end, labels[form])
                break


def _recurs(doc: DocumentText, form: str, start: int) -> bool:
    if " " in form or not doc.english_rules:
        return True
    following = WORD.match(doc.text, start + len(form) + 1)
    spaced = doc.after(start + len(form), 1) == " "
    if following and spaced and (is_demonym(following[0]) or is_people(f"{form} {following[0]}")):
        return False
    if name_key(form) in words("not_names") or len(form) < 2 or form.endswith("."):
        return follows_title(doc, start) and len(form) > 2
    doubtful = form.lower() in words("stop_words") or lower_share(form) > 0.97
    return not doubtful or capital_tells(doc, start)
