"""The front end: pages, the JSON API that they use, and the Reconciliation API."""

from namesakes.web.app import create_app
from namesakes.web.guard import Access
from namesakes.web.site import Site

__all__ = ["Access", "Site", "create_app"]
