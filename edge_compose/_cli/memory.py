"""edge-compose learn, and edge-compose forget"""

import argparse
import json
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from .._api.composer import Composer
from .._api.profile import Changes, sent_mail
from ..shared import checks, native
from ..shared.errors import InputError
from ..shared.progress import Progress
from . import options
from .output import say
from .plural import counted
from .profile import existing_folder, in_words

if TYPE_CHECKING:
    from ..mail import Mail, Tally


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("learn", help="add your sent mail to a profile")
    parser.add_argument(
        "mail", type=Path, metavar="MAILBOX", help="mbox, Maildir, .eml, JSON Lines"
    )
    parser.add_argument(
        "--from",
        dest="senders",
        action="append",
        metavar="ADDRESS",
        help="your address; repeat it if you have several",
    )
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
    sent = [sent_mail(mail.body, mail.subject, mail.previous, mail.to) for mail in mails]
    learned, dropped = native.Store(profile).learn_all(sent)
    if bundle := options.chosen_bundle(arguments):
        _let_model_read(bundle, profile)
    if arguments.json:
        counts = {"read": read, "learned": learned, "dropped": dropped, "skipped": tally.skipped}
        say(json.dumps({"profile": str(profile)} | counts))
    else:
        new = counted(learned, "new mail", "new mails")
        say(f"Learned {new} of the {read:,} read, in {profile}. {tally.summary()}".rstrip())
        if dropped:
            oldest = counted(dropped, "mail", "mails")
            say(f"The profile is full, so it keeps the newest mail. It had no room for {oldest}.")


def run_forget(arguments: argparse.Namespace) -> None:
    profile = existing_folder(arguments)
    store = native.Store(profile)
    gone = Changes(*(store.erase() if arguments.all else store.forget(checks.utf8(arguments.text))))
    if arguments.json:
        changed = None if arguments.all else gone.mails
        say(json.dumps({"profile": str(profile), "changed": changed} | vars(gone)))
    else:
        say("Forgot everything." if arguments.all else f"Removed it from {in_words(gone)}.")


def _read_sent(arguments: argparse.Namespace, tally: "Tally") -> tuple[int, "list[Mail]"]:
    """How many mails there are, and those to learn, oldest first."""
    from ..mail import inline_answers

    path = arguments.mail
    source = options.read_mailbox(path, arguments, tally)
    read = list(Progress().count("Reading", source))
    read += list(inline_answers(read))
    mails = [mail for mail in read if mail.body and not mail.automatic]
    if arguments.senders:
        own = {sender.strip().casefold() for sender in arguments.senders}
        mails = [mail for mail in mails if mail.writer.casefold() in own]
        if not mails:
            raise InputError(f"No mail in {path} is from that address. Check --from.")
    elif (senders := len({mail.writer.casefold() for mail in mails} - {""})) > 1:
        raise InputError(
            f"The mail in {path} has {senders} senders, and a profile is for one writer. "
            "Give --from with your address, once for each that you have."
        )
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
