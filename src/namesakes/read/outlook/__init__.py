"""Outlook's messages and mailboxes. Each message is written out as an .eml, and read as one."""

from namesakes.read.outlook.msg import msg_as_mail
from namesakes.read.outlook.pst import pst_messages

__all__ = ["msg_as_mail", "pst_messages"]
