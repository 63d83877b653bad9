import re
import tomllib

import pytest

from namesakes.names.romanize import SYSTEMS
from namesakes.resources.wordlists import RULES, choices, table, words


def test_a_list_is_that_of_one_language_or_of_all():
    assert "sau" in words("legal_forms", "es") - words("legal_forms", "en")
    assert {"sau", "ltd"} <= words("legal_forms")
    assert words("inflections", "en") == words("legal_forms", "xx") == set()


def test_a_table_is_read_either_way():
    assert table("pronouns")["ella"] == table("pronouns")["她"] == "female"
    assert choices("pronouns", "zh") == {"female": ["她"], "male": ["他"]}


@pytest.mark.parametrize("read", [words, table, choices])
def test_an_unknown_name_is_an_error(read):
    with pytest.raises(KeyError, match="legal_froms"):
        read("legal_froms", "en")


def test_the_rule_files_hold_only_lists_of_words_that_the_code_reads():
    source = "".join(file.read_text("utf-8") for file in RULES.parents[1].rglob("*.py"))
    known = {*re.findall(r"""["'](\w+)["']""", source), *(f"spellings_{s}" for s in SYSTEMS)}
    for file in RULES.glob("*.toml"):
        for name, entries in tomllib.loads(file.read_text("utf-8")).items():
            assert name in known, file.name
            for listed in entries.values() if isinstance(entries, dict) else [entries]:
                assert isinstance(listed, list), (file.name, name)
                assert all(isinstance(word, str) for word in listed), (file.name, name)
