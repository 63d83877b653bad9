"""Spans that the user forces or forbids overrule the finder."""

import pyarrow as pa
import pytest

from namesakes import NamesakesError
from namesakes.mentions import find_mentions
from namesakes.mentions.never_names import NeverNames
from namesakes.records import CORRECTED_SPANS, DOCUMENTS, FORBIDDEN

PLAIN = "The pilot Adaeze Okonkwo met the banker Tobias Renner on the quay."


def found(text, *corrected, spans=None, never=None):
    """The chains, each as its mentions' spans."""
    table = pa.Table.from_pylist(
        [{"doc": "a", "text": text, "lang": "en", "spans": spans}], DOCUMENTS
    )
    table = table.append_column("corrected", pa.array([corrected], CORRECTED_SPANS))
    chains = {}
    for row in find_mentions(table, never=never)[0].to_pylist():
        chains.setdefault(row["chain"], []).append((row["start"], row["end"]))
    return sorted(chains.values())


def test_a_forced_span_takes_the_place_of_what_it_overlaps():
    assert found(PLAIN) == [[(10, 24)], [(40, 53)]]
    assert found(PLAIN, (4, 16, 0), (61, 65, 1), (40, 53, FORBIDDEN)) == [[(4, 16)], [(61, 65)]]
    assert found(PLAIN, (4, 16, 0), spans=[(10, 24)]) == [[(4, 16)], [(10, 24)]]


def test_any_span_of_a_wrapped_text_can_be_forced():
    text = "They all went down to the harbour to see the new Hender-\r\n  son ship that came in."
    for start, end in [(49, 63), (49, 56), (60, 63), (56, 68), (64, 68)]:
        assert [(start, end)] in found(text, (start, end, 0))


def test_a_chain_is_parted_between_the_users_entities():
    text = "Jo Benk came. Jo Benk left. Jo Benk sang."
    spans = [(0, 7), (14, 21), (28, 35)]
    assert found(text, (0, 7, 0), spans=spans) == [spans]
    assert found(text, (0, 7, 0), (14, 21, 1), spans=spans) == [[span] for span in spans]


def test_rules_match_whole_names_and_yield_to_a_forced_span(tmp_path):
    (file := tmp_path / "never.txt").write_text("# codes\n\nOkonkwo\n/Tobias \\pL+/\n")
    assert found(PLAIN, never=NeverNames.read(file)) == [[(10, 24)]]
    assert found(PLAIN, (40, 53, 0), never=NeverNames.read(file)) == found(PLAIN)


def test_no_pattern_takes_exponential_time():
    assert NeverNames.of("(a+)+b", pattern=True).matching(["a" * 5000, "aab"]) == {"aab"}


@pytest.mark.parametrize("line", ["/a)|(b/", r"/(a)\1/", r"/\Qa/", "/((a{999}){999}){999}/"])
def test_a_bad_pattern_is_named_with_its_line(tmp_path, line):
    (file := tmp_path / "never.txt").write_text(f"Fine\n{line}\n")
    with pytest.raises(NamesakesError, match=r"never\.txt, line 2: The pattern"):
        NeverNames.read(file)
