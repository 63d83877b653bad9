"""Matches that no context could make right, or safe. Each rule marks the candidates it refuses."""

import numpy as np

from namesakes._util.ragged import Mask
from namesakes.link.candidates import CandidateSet, Features
from namesakes.link.entry_cache import EntryTable
from namesakes.link.probes import Probe
from namesakes.link.queries import KIND_CODES
from namesakes.names.matcher import COMPATIBLE
from namesakes.resources.rarity import COMMON_NAME, UNSEEN

_PERSON, _BODY, _PLACE = (KIND_CODES[kind] for kind in ("person", "organization", "location"))
_SAME_TOPIC = 0.35
_NEAR_TRANSLATION = 85  # percent of letters in common
_UNLIKELY = 0.3  # as the matcher's probability
_MOSTLY_BARE = 0.3  # the share of a team's mentions that may follow "in"
_ABOUT_SPORT = 3  # terms
_IN_PART = [Probe.REWORDED, Probe.ENDING, Probe.OPENING]


def refused(found: CandidateSet, entries: EntryTable) -> Mask:
    entry, said = entries.places(found.row), found.features
    listed = np.isnan(said["prominence"])  # a list built together with dumps has none
    said = said | {
        "stated_kind": entries.facts["stated_kind"][entry],
        "entry_is_a_name": entries.facts["is_a_name"][entry] > 0,
        "lone": said["name_words"] == 1,
        "in_letters": said["name_is_han"] == 0,
        "listed_by_user": listed,
        "in_gazetteer": ~listed & np.isnan(entries.facts["inlinks"][entry]),
    }
    rules = _other_kind, _other_name, _initials, _team, _only_famous
    wrong: Mask = np.logical_or.reduce([rule(said) for rule in rules])
    return wrong


def _other_kind(said: Features) -> Mask:
    """A person or a body is no place, a firm no person, and a person not the page on a surname."""
    kind = said["chain_kind"]
    not_a_place = (said["stated_kind"] == _PLACE) & ((kind == _PERSON) | (kind == _BODY))
    not_a_place &= ~(said["listed_by_user"] & said["by_title"])
    firm = (said["name_has_legal_form"] > 0) & ~said["lone"] & np.isin(said["best_probe"], _IN_PART)
    no_firm = np.isin(said["entry_kind"], [_PERSON, _PLACE]) | (said["entry_is_common"] > 0)
    wrong: Mask = not_a_place | firm & no_firm & (kind == _BODY)
    wrong |= (kind == _PERSON) & said["lone"] & said["entry_is_a_name"]
    return wrong


def _other_name(said: Features) -> Mask:
    """What only a part or a guess has found, and the matcher rejects: Lisbon for Hotel Lisbon."""
    probe, personal = said["best_probe"], said["entry_kind"] == _PERSON
    in_part = np.isin(probe, _IN_PART) & (said["unmatched_in_definition"] != 1)
    in_part |= personal & (said["strength"] < 2) & ~said["lone"]
    guessed = (probe >= Probe.SPELLING) & ~(said["translation_similarity"] >= _NEAR_TRANSLATION)
    least = np.where(personal & ~said["lone"], COMPATIBLE, _UNLIKELY)  # relatives' names are near
    wrong: Mask = in_part & said["in_letters"] & (said["name_probability"] < least)
    wrong |= guessed & (said["name_probability"] < _UNLIKELY)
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
    # It has the dictionary's safe names of bodies already. The rest fit those of many countries.
    translated = (stated == _BODY) & (said["best_probe"] == Probe.DICTIONARY)
    wrong: Mask = said["in_gazetteer"] & (other_kind | namesake | loose | translated)
    return wrong
