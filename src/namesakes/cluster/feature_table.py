"""Each feature of the pair classifiers: its id, its label and the bounds on its weight."""

from typing import NamedTuple


class Feature(NamedTuple):
    """What `explain` calls a feature, and the bounds on its weight in training."""

    label: str
    least: float | None = None
    most: float | None = None


# Models store the ids, so a feature whose meaning changes needs a new one. A bound of 0 lets
# evidence count only in the direction that its label says. Any other bound is the least that
# it counts, where it is too rare in training to learn.
FEATURES = {
    "bias": Feature("bias"),
    "near_share": Feature("share of words nearby in common", least=0),
    "near_amount": Feature("amount of words nearby in common", least=0),
    "document_share": Feature("share of words in the document in common", least=0),
    "document_amount": Feature("amount of words in the document in common", least=0),
    "neighbours_share": Feature("share of other names in common", least=0),
    "neighbours_amount": Feature("amount of other names in common", least=0),
    "neighbour_words_share": Feature("share of words of other names in common", least=0),
    "neighbour_words_amount": Feature("amount of words of other names in common", least=0),
    "other_language": Feature("another language"),
    "near_topic": Feature("topic of the passages", least=0),
    "document_topic": Feature("topic of the documents", least=0),
    "document_size": Feature("text to compare"),
    "neighbours_size": Feature("other names to compare"),
    "same_roles": Feature("same role", least=0),
    "echoed_roles": Feature("role found in the other's document", least=0),
    "alike_roles": Feature("same usual role", least=0),
    "unlike_roles": Feature("another role", most=0),
    "same_qualifiers": Feature("same affiliation or place", least=0),
    "echoed_qualifiers": Feature("affiliation or place found in the other's document", least=0),
    "alike_qualifiers": Feature("same usual affiliation or place", least=0),
    "unlike_qualifiers": Feature("another affiliation or place", most=0),
    "same_phrase": Feature("embedded in the same phrase", least=0),
    "same_word_before": Feature("same word before", least=0),
    "other_occupation": Feature("another line of work", most=-4),
    "other_country": Feature("another country", most=-9),
    "other_region": Feature("another region", most=-9),
    "other_kind": Feature("another type", most=0),
    "other_gender": Feature("another gender", most=-10),
    "same_document": Feature("same document", most=0),
    "told_apart": Feature("told apart within a document", most=-12),
    "side_by_side": Feature("named side by side", most=0),
    "same_link": Feature("same link", least=0),
    "same_confident_link": Feature("same confident link", least=0),
    "other_link": Feature("different links", most=0),
    "one_linked": Feature("only one is linked", most=0),
    "names_match": Feature("the names can match"),
    "name_rarity": Feature("rarity of the name"),
    "word_rarity": Feature("rarity of the name's rarest word"),
    "one_word": Feature("a name of one word"),
    "bare_acronym": Feature("a bare acronym"),
    "omitted_words": Feature("words left out", most=0),
    "name_doubt": Feature("doubt that the names match", most=0),
    "other_form": Feature("another form of the name", most=0),
    "other_words": Feature("another spelling within one language"),
    "no_first": Feature("only the end of the name", most=0),
    "no_last": Feature("only the start of the name", most=0),
    "initial": Feature("an initial"),
    "acronym": Feature("an acronym and its long form"),
    "other_script": Feature("Chinese characters and letters"),
    "familiar": Feature("a close-knit collection", least=0),
    "linked_neighbours_amount": Feature("amount of linked names in common", least=0),
    "linked_neighbours_size": Feature("linked names to compare"),
    "both_zh": Feature("both in Chinese"),
    "one_zh": Feature("one in Chinese"),
    "same_part": Feature("kept apart within their group"),
    "by_alias": Feature("met by an alias"),
    "shared_name": Feature("a full name that both bear", least=0),
    "same_middle": Feature("the same middle name or initial", least=0),
    "no_middle_initial": Feature("only one has a middle initial", most=0),
    "no_middle_name": Feature("only one has a middle name", most=0),
    "usually_no_middle_name": Feature("the commoner name has no middle name", most=0),
    "mans_middle_name": Feature("only one of two men has a middle name", most=0),
    "one_numbered": Feature("only one has a number, such as Jr.", most=0),
    "frequent_in_other_script": Feature("a frequent name in the other script", least=0.2),
    "unlinked_initial": Feature("only an initial stood in the way of a link", least=0),
}
ADJUSTED_FOR_CHINESE = ("document_share", "neighbour_words_share", "document_topic", "name_rarity")
FEATURES |= {
    f"{side}_{id}": Feature(f"{FEATURES[side].label}: {FEATURES[id].label}")
    for side in ("both_zh", "one_zh")
    for id in ADJUSTED_FOR_CHINESE
}
# In a close-knit collection all contexts are alike, so their likeness fades as evidence. These
# features have further weights there, where relatives also have much the same names.
ADJUSTED_FOR_FAMILIARITY = (
    "document_share", "neighbours_share", "name_rarity", "word_rarity", "name_doubt",
    "omitted_words", "other_words", "initial", "other_script",
)  # fmt: skip
ADJUSTED_IN_STAGE_3 = (
    "same_part", "same_middle", "no_middle_initial", "no_middle_name", "usually_no_middle_name",
    "mans_middle_name", "one_numbered", "frequent_in_other_script", "shared_name",
)  # fmt: skip
FEATURES |= {
    f"familiar_{id}": Feature(
        f"{FEATURES['familiar'].label}: {FEATURES[id].label}", FEATURES[id].least, FEATURES[id].most
    )
    for id in (*ADJUSTED_FOR_FAMILIARITY, *ADJUSTED_IN_STAGE_3)
}
