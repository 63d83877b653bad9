from types import SimpleNamespace

import pytest

from namesakes.project.related import is_plausible
from namesakes.project.results import NearMiss


def entity(kind, name, *aliases, **names):
    return SimpleNamespace(kind=kind, name=name, aliases=aliases, names=names)


@pytest.mark.parametrize(
    ("first", "second", "asked"),
    [
        (
            entity("person", "Sarah Palin", zh="佩林"),
            entity("location", "Berlin", zh="柏林"),
            False,
        ),
        (entity("person", "Ada Varga", "Varga"), entity("person", "Omar Varga", "Varga"), False),
        (entity("person", "Ada Varga"), entity("person", "A. Varga"), True),
        (entity("person", "Wang Wei"), entity("person", "王伟", zh="王伟"), True),
        (entity("person", "Ada Varga", "Nightjar"), entity("person", "Nightjar"), True),
        (entity("person", "Jordan"), entity("location", "Jordan"), True),
    ],
)
def test_a_pair_is_asked_only_if_its_main_names_could_be_one(first, second, asked):
    assert is_plausible(NearMiss(first, second, 0.5, 1)) == asked
