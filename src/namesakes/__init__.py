"""Who is who in a pile of documents. `run` does the job, and `open_project` reads a project."""

from importlib import import_module
from typing import TYPE_CHECKING

from namesakes.errors import NamesakesError

__version__ = "0.1.0"
__all__ = [
    "EXAMPLE",
    "Annotator",
    "Document",
    "Entity",
    "EntitySummary",
    "Mention",
    "Message",
    "NamesakesError",
    "Project",
    "Result",
    "Screened",
    "compare_names",
    "open_project",
    "run",
    "screen",
]

if TYPE_CHECKING:
    from namesakes.annotator import Annotator, Result
    from namesakes.api import run
    from namesakes.names.matcher import compare_names
    from namesakes.options import EXAMPLE
    from namesakes.project import Project, open_project
    from namesakes.records import Document, Entity, EntitySummary, Mention, Message
    from namesakes.screening import Screened, screen
else:

    def __getattr__(name: str) -> object:
        """Import on first use, so that the command line starts at once."""
        if name in __all__:
            for module in ("options", "records", "names.matcher", "project", "api", "screening"):
                if hasattr(found := import_module(f"{__name__}.{module}"), name):
                    return getattr(found, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
