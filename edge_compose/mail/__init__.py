"""The one reader of real mail, for `draft_reply`, `eval`, `adapt` and `learn`."""

from .inline_answers import inline_answers
from .records import Mail, ReplyContext
from .reply import reply_context
from .sources import read_mail
from .tally import Tally

__all__ = ["Mail", "ReplyContext", "Tally", "inline_answers", "read_mail", "reply_context"]
