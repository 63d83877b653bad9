"""Files to documents."""

from namesakes.read.files import STANDARD_INPUT, File, find_files
from namesakes.read.formats import ENDINGS, read_file
from namesakes.read.items import Item, accept
from namesakes.read.problems import Skipped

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
