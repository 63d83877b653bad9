"""One run on a project: take in documents, run the stages on what is new, and publish."""

from namesakes.runs.intake import Intake
from namesakes.runs.job import run_job

__all__ = ["Intake", "run_job"]
