"""Making mail that nobody may read fit to learn from. Only counts come out of it as a report.

`clean` drops and trims mail. `Terms` finds a corpus's own names and jargon, and `disguise` keeps
them from being learned. `split` holds writers out.
"""

from ..holdout import split
from .disguise import Disguised, disguise
from .pipeline import Cleaned, clean
from .terms import Terms

__all__ = ["Cleaned", "Disguised", "Terms", "clean", "disguise", "split"]
