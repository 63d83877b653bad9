"""Matches that no context could make right, or safe."""

import numpy as np

from namesakes.language.rarity import COMMON_NAME
from namesakes.link.contests import Contests
from namesakes.link.dossiers import Dossiers
from namesakes.link.probes import Probe
from namesakes.link.queries import KIND_CODES
from namesakes.link.sets import Mask

_PERSON, _BODY, _PLACE = (KIND_CODES[kind] for kind in ("person", "organization", "location"))
_SAME_TOPIC = 0.35
_NEAR_SPELLING, _NEAR_TRANSLATION = 70, 85  # percent of letters in common
_SOUNDS_ALIKE = 3.0  # nats, of a translation
_MOSTLY_BARE = 0.3  # the share of a team's mentions that may follow "in"
_ABOUT_SPORT = 3  # terms


def refused(found: Contests, dossiers: Dossiers) -> Mask:
    said, entry = found.features, dossiers.places(found.row)
    kind, stated = said["chain_kind"], dossiers.facts["stated_kind"][entry]
    lone = said["name_words"] == 1
    listed_by_user = np.isnan(said["prominence"])

    not_a_place = (stated == _PLACE) & ((kind == _PERSON) | (kind == _BODY))
    not_a_place &= ~(listed_by_user & said["by_title"])
    not_a_name = (kind == _PERSON) & lone & (dossiers.facts["is_a_name"][entry] > 0)
    too_far = (said["best_probe"] >= Probe.SPELLING) & (said["latin_similarity"] < _NEAR_SPELLING)
    too_far &= ~(said["translation_odds"] >= _SOUNDS_ALIKE)
    too_far &= ~(said["translation_similarity"] >= _NEAR_TRANSLATION)

    # A gazetteer of the famous has no link statistics to tell when a name means its famous bearer.
    in_gazetteer = ~listed_by_user & np.isnan(dossiers.facts["inlinks"][entry])
    other_kind = ((kind == _PERSON) & (stated == _BODY)) | ((kind == _BODY) & (stated == _PERSON))
    common = ~lone & (said["name_is_han"] == 0) & (said["name_rarity"] <= COMMON_NAME)
    off_topic = common & (said["document_topic"] <= _SAME_TOPIC)
    namesake = (stated == _PERSON) & ((said["strength"] < 2) | off_topic)

    # In a text on sport, a town's bare name is its team's.
    placed = (said["after_locative"] > _MOSTLY_BARE) | said["has_qualifier"]
    team = (said["entry_is_town"] > 0) & (said["sport_terms"] >= _ABOUT_SPORT) & ~placed
    team &= ~listed_by_user & (in_gazetteer | (kind != _PLACE))

    wrong: Mask = not_a_place | not_a_name | too_far | team | in_gazetteer & (other_kind | namesake)
    return wrong
