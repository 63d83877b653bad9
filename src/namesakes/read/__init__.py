"""Files to documents."""

from namesakes.read.errors import Skipped
from namesakes.read.files import STANDARD_INPUT, File, find_files
from namesakes.read.formats import ENDINGS, read_file, read_files
from namesakes.read.items import Item, accept
from namesakes.read.ocr import Ocr

__all__ = [
    "ENDINGS",
    "STANDARD_INPUT",
    "File",
    "Item",
    "Ocr",
    "Skipped",
    "accept",
    "find_files",
    "read_file",
    "read_files",
]
