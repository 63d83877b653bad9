"""TAC KBP's entity linking task: queries and source documents in, an answer file out."""

from namesakes.integrations.tac.queries import Query, read_queries
from namesakes.integrations.tac.task import Task, answer_lines, read_task

__all__ = ["Query", "Task", "answer_lines", "read_queries", "read_task"]
