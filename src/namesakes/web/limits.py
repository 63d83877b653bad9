"""How much one request may ask. The figures are stated in docs/front-end.md."""

from typing import Annotated

from fastapi import Query

MOST_UPLOAD_BYTES = 1_000_000_000
MOST_FILES = 5000
MOST_TEXT_BYTES = 100_000_000  # of documents sent as JSON
MOST_BYTES = 2_000_000  # of any other request
MOST_WAITING_JOBS = 20
MOST_ANNOTATED = 100_000  # characters
MOST_CHOSEN = 10_000  # mentions, versions or notices in one correction
MOST_QUERIES = 100  # in a batch of reconciliation queries
LONGEST_QUERY = 500  # characters
LAST_OFFSET = 2**31 - 1

Words = Annotated[str, Query(max_length=LONGEST_QUERY)]
Limit = Annotated[int, Query(ge=1, le=200)]
Offset = Annotated[int, Query(ge=0, le=LAST_OFFSET)]

_BY_PATH = {
    "/api/files": MOST_UPLOAD_BYTES,
    "/api/screen": MOST_UPLOAD_BYTES,
    "/api/documents": MOST_TEXT_BYTES,
}


def most_bytes(path: str) -> int:
    return _BY_PATH.get(path, MOST_BYTES)
