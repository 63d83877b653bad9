"""Files to documents."""

from namesakes.read.errors import Skipped
from namesakes.read.files import STANDARD_INPUT, File, find_files
from namesakes.read.formats import ENDINGS, read_file
from namesakes.read.items import Item, accept

__all__ = [
    "ENDINGS",
    "STANDARD_INPUT",
    "File",
    "Item",
    "Skipped",
    "accept",
    "find_files",
    "read_file",
]
