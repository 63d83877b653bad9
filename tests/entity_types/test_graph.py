import pytest

from namesakes.entity_types.graph import read_graph, type_graph, write_graph
from namesakes.errors import NamesakesError


def test_each_type_hangs_below_the_nearest_one():
    types = [
        "person",
        "writer",
        "novelist",
        "river",
        "body_of_water",
        "orlo",
        "rugby coach",
        "coach",
    ]
    assert type_graph(types) == [
        ("coach", "person"),
        ("novelist", "writer"),
        ("river", "body_of_water"),
        ("rugby coach", "coach"),
        ("writer", "person"),
    ]


def test_paths_and_chinese_types_are_read_by_their_heads():
    assert type_graph(["/person", "/person/actor"]) == [("/person/actor", "/person")]
    assert type_graph(["小说家", "作家"]) == [("小说家", "作家")]


def test_a_graph_file_as_people_save_it(tmp_path):
    path, edges = tmp_path / "graph.tsv", [("poet", "writer"), ("诗人", "人")]
    write_graph(path, edges)
    assert read_graph(path) == edges
    path.write_text("poet \twriter\t\r\n\r\n诗人\t人", "utf-8-sig")
    assert read_graph(path) == edges


@pytest.mark.parametrize(
    ("content", "message"), [(b"a\tb\npoet,writer\n", "line 2"), (b"a\0b", "binary data")]
)
def test_a_bad_graph_file_names_the_cause(tmp_path, content, message):
    (tmp_path / "graph.tsv").write_bytes(content)
    with pytest.raises(NamesakesError, match=message):
        read_graph(tmp_path / "graph.tsv")
