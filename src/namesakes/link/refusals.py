"""Matches that no context could make right, or safe. Each rule marks the candidates it refuses."""

import numpy as np

from namesakes._util.ragged import Mask
from namesakes.link.candidates import CandidateSet, Features
from namesakes.link.entry_cache import EntryTable
from namesakes.link.probes import Probe
from namesakes.link.queries import KIND_CODES
from namesakes.resources.rarity import COMMON_NAME, UNSEEN

_PERSON, _BODY, _PLACE = (KIND_CODES[kind] for kind in ("person", "organization", "location"))
_SAME_TOPIC = 0.35
_NEAR_SPELLING, _NEAR_TRANSLATION = 70, 85  # percent of letters in common
_SOUNDS_ALIKE = 3.0  # nats, of a translation
_MOSTLY_BARE = 0.3  # the share of a team's mentions that may follow "in"
_ABOUT_SPORT = 3  # terms
_IN_PART = [Probe.REWORDED, Probe.ENDING, Probe.OPENING]


def refused(found: CandidateSet, entries: EntryTable) -> Mask:
    entry, said = entries.places(found.row), found.features
    listed = np.isnan(said["prominence"])
    said = said | {
        "stated_kind": entries.facts["stated_kind"][entry],
        "entry_is_a_name": entries.facts["is_a_name"][entry] > 0,
        "lone": said["name_words"] == 1,
        "in_letters": said["name_is_han"] == 0,
        "listed_by_user": listed,
        "in_gazetteer": ~listed & np.isnan(entries.facts["inlinks"][entry]),
    }
    rules = _other_kind, _too_far, _named_after, _initials, _team, _only_famous
    wrong: Mask = np.logical_or.reduce([rule(said) for rule in rules])
    return wrong


def _other_kind(said: Features) -> Mask:
    """A person or a body is no place, and a person is not the article on their surname."""
    kind = said["chain_kind"]
    not_a_place = (said["stated_kind"] == _PLACE) & ((kind == _PERSON) | (kind == _BODY))
    not_a_place &= ~(said["listed_by_user"] & said["by_title"])
    wrong: Mask = not_a_place | (kind == _PERSON) & said["lone"] & said["entry_is_a_name"]
    return wrong


def _too_far(said: Features) -> Mask:
    far: Mask = (said["best_probe"] >= Probe.SPELLING) & (said["latin_similarity"] < _NEAR_SPELLING)
    far &= ~(said["translation_odds"] >= _SOUNDS_ALIKE)
    far &= ~(said["translation_similarity"] >= _NEAR_TRANSLATION)
    another_word = (said["other_word"] > 0) & ~said["lone"]  # South Leeds is not East Leeds
    far |= (said["best_probe"] == Probe.SPELLING) & another_word
    return far


def _named_after(said: Features) -> Mask:
    """The candidates that a name is only named after: Lisbon, for Hotel Lisbon."""
    kind, entry_kind = said["chain_kind"], said["entry_kind"]
    longer = said["in_english"] & (said["says_more"] > 0) & (said["unmatched_in_definition"] != 1)
    longer &= (kind != _PERSON) | (entry_kind != _PERSON)
    no_firm = (entry_kind == _PERSON) | (entry_kind == _PLACE) | (said["entry_is_common"] > 0)
    firm = (said["name_has_legal_form"] > 0) & ~said["lone"] & (kind == _BODY)
    wrong: Mask = np.isin(said["best_probe"], _IN_PART) & (longer | firm & no_firm)
    return wrong


def _initials(said: Features) -> Mask:
    """Unless an entry gives them, initials are not a person's, nor two letters a listed name's."""
    brief = said["listed_by_user"] & (said["name_length"] < 3)
    derived = said["by_acronym"] & (said["strength"] < 2)
    wrong: Mask = derived & (brief | (said["entry_kind"] == _PERSON))
    return wrong


def _team(said: Features) -> Mask:
    """The towns whose bare name stands in a text on sport, where it means their team."""
    placed = (said["after_locative"] > _MOSTLY_BARE) | said["has_qualifier"]
    team: Mask = (said["entry_is_town"] > 0) & (said["sport_terms"] >= _ABOUT_SPORT) & ~placed
    team &= ~said["listed_by_user"] & (said["in_gazetteer"] | (said["chain_kind"] != _PLACE))
    return team


def _only_famous(said: Features) -> Mask:
    """A gazetteer has no link statistics to tell when a name means its famous bearer."""
    kind, stated, lone = said["chain_kind"], said["stated_kind"], said["lone"]
    other_kind = ((kind == _PERSON) & (stated == _BODY)) | ((kind == _BODY) & (stated == _PERSON))
    in_part = said["strength"] < 2
    common = ~lone & said["in_letters"] & (said["name_rarity"] <= COMMON_NAME)
    namesake = (stated == _PERSON) & (in_part | common & (said["document_topic"] <= _SAME_TOPIC))
    mere_word = lone & in_part & (said["name_is_a_word"] > 0)
    changed = (said["best_probe"] >= Probe.REWORDED) & (said["name_similarity"] < 100)
    another_name = lone & changed & (said["name_rarity"] < UNSEEN)
    cut_short = (stated == _PLACE) & said["by_short_form"] & (said["strength"] < 3)
    cut_short &= said["words_unsaid"] > 0
    loose = said["in_letters"] & (mere_word | another_name | cut_short)
    wrong: Mask = said["in_gazetteer"] & (other_kind | namesake | loose)
    return wrong
