"""TAC KBP's entity linking task: queries and source documents in, an answer file out."""

from namesakes.tac.answers import answer_lines
from namesakes.tac.queries import Query, read_queries
from namesakes.tac.task import Task, read_task

__all__ = ["Query", "Task", "answer_lines", "read_queries", "read_task"]
