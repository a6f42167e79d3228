"""edge-compose learn, and edge-compose forget"""

import argparse
import json
import logging
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from .._api.composer import Composer
from ..shared import checks, native
from ..shared.errors import InputError
from ..shared.progress import Progress
from . import options
from .output import say
from .plural import counted

if TYPE_CHECKING:
    from ..mail import Mail, Tally

_log = logging.getLogger("edge_compose")


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("learn", help="add your sent mail to a profile")
    parser.add_argument(
        "mail", type=Path, metavar="MAILBOX", help="mbox, Maildir, .eml, JSON Lines"
    )
    parser.add_argument("--from", dest="sender", metavar="ADDRESS", help="only this sender's mail")
    options.add_bundle_choice(parser, "let its model read the new mail now, not in idle time")
    options.add_encoding_option(parser)
    options.add_profile_option(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run_learn)

    parser = commands.add_parser("forget", help="remove text from a profile")
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("text", nargs="?", metavar="TEXT", help="a name, a passage or a whole mail")
    what.add_argument("--all", action="store_true", help="everything")
    options.add_profile_option(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run_forget)


def run_learn(arguments: argparse.Namespace) -> None:
    from ..mail import Tally

    profile, tally = options.profile_folder(arguments), Tally()
    read, mails = _read_sent(arguments, tally)
    fields = [[checks.utf8(t) for t in (m.body, m.subject, m.previous, m.to)] for m in mails]
    learned = native.Store(profile).learn_new(fields)
    if bundle := options.chosen_bundle(arguments):
        _let_model_read(bundle, profile)
    if arguments.json:
        counts = {"read": read, "learned": learned, "skipped": tally.skipped}
        say(json.dumps({"profile": str(profile)} | counts))
    else:
        new = counted(learned, "new mail", "new mails")
        say(f"Learned {new} of the {read:,} read, in {profile}. {tally.summary()}".rstrip())


def run_forget(arguments: argparse.Namespace) -> None:
    profile = options.profile_folder(arguments)
    if not any((profile / name).is_file() for name in ("memory.log", "memory.lock")):
        raise InputError(f"There is no profile at {profile}. Give its folder with --profile.")
    store, changed = native.Store(profile), None
    if arguments.all:
        store.forget_all()
    else:
        changed = store.forget(checks.utf8(arguments.text))
    if arguments.json:
        say(json.dumps({"profile": str(profile), "changed": changed}))
    elif changed is None:
        say("Forgot everything.")
    else:
        say(f"Removed it from {counted(changed, 'mail', 'mails')}.")


def _read_sent(arguments: argparse.Namespace, tally: "Tally") -> tuple[int, "list[Mail]"]:
    """How many mails there are, and those to learn, oldest first."""
    from ..mail import inline_answers

    path, sender = arguments.mail, arguments.sender
    source = options.read_mailbox(path, arguments, tally)
    read = list(Progress().count("Reading", source))
    read += list(inline_answers(read))
    mails = [mail for mail in read if mail.body and not mail.automatic]
    if sender is not None:
        mails = [mail for mail in mails if mail.writer.casefold() == sender.strip().casefold()]
        if not mails:
            raise InputError(f"No mail in {path} is from that address. Check --from.")
    elif (senders := len({mail.writer.casefold() for mail in mails})) > 1:
        _log.warning("The mail has %d senders. If some are not you, give --from.", senders)
    return len(read), sorted(mails, key=_time_of)


def _time_of(mail: "Mail") -> float:
    try:
        date = datetime.fromisoformat(mail.date)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return 0


def _let_model_read(bundle: Path, profile: Path) -> None:
    with Composer(bundle, profile=profile) as composer:
        waiting = iter(composer._native.has_mail_to_hash, False)
        for _ in Progress().count("The model is reading", waiting):
            time.sleep(0.1)
