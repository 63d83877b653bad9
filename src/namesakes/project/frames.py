"""Results as pandas data frames. pandas is not installed with the product."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

import pyarrow as pa

from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from pandas import DataFrame


def data_frame(tables: Iterable[pa.Table]) -> "DataFrame":
    """Lists and maps become Python's, and whole numbers stay whole beside missing ones."""
    if not find_spec("pandas"):
        raise NamesakesError.for_extra("A data frame", "pandas")
    import pandas as pd

    table = pa.concat_tables(tables)
    frame = table.to_pandas(maps_as_pydicts="strict")
    for field in table.schema:
        if pa.types.is_list(field.type):
            frame[field.name] = pd.Series(table[field.name].to_pylist(), dtype=object)
    return frame.astype({"page": "Int32"}) if "page" in frame else frame
