"""Making mail that nobody may read fit to learn from. Only counts come out of it as a report.

`clean` drops and trims mail. `Terms` finds a corpus's own names and jargon, and `disguise` keeps
them from being learned. `with_senders` and `as_hosts_give_it` supply the names in the headers.
`split` holds writers out.
"""

from ..holdout import split
from .disguise import Disguised, disguise
from .pipeline import Cleaned, clean
from .senders import with_senders
from .stand_ins import as_hosts_give_it
from .terms import Terms

__all__ = [
    "Cleaned",
    "Disguised",
    "Terms",
    "as_hosts_give_it",
    "clean",
    "disguise",
    "split",
    "with_senders",
]
