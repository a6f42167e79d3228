"""edge-compose profile"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from .._api.profile import Changes, Profile
from ..shared.errors import InputError
from . import options
from .output import say
from .plural import counted

_KINDS = {
    "mails": ("mail", "mails"),
    "picks": ("pick", "picks"),
    "entries": ("entry", "entries"),
    "corrections": ("undone correction", "undone corrections"),
}


def add_parser(commands: options.Commands) -> None:
    parser = commands.add_parser("profile", help="read, edit or move a profile")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    show = actions.add_parser("show", help="print what is stored, and how full the profile is")
    show.set_defaults(run=_show)
    add = actions.add_parser("add", help="add a word or a snippet")
    add.add_argument("text", metavar="TEXT")
    add.add_argument("--shortcut", metavar="WORD", help="what you type to get it")
    add.set_defaults(run=_add)
    remove = actions.add_parser("remove", help="remove a word or a snippet")
    remove.add_argument("text", metavar="TEXT")
    remove.set_defaults(run=_remove)
    export = actions.add_parser("export", help="write all of it to a file, as JSON Lines")
    export.add_argument("file", metavar="FILE")
    export.set_defaults(run=_export)
    merge = actions.add_parser("merge", help="add what an exported file holds")
    merge.add_argument("file", metavar="FILE")
    merge.set_defaults(run=_merge)

    for action in (show, add, remove, export, merge):
        options.add_profile_option(action)
    for action in (show, merge):
        options.add_json_option(action)


def existing_folder(arguments: argparse.Namespace) -> Path:
    """A mistyped folder must not pass for an empty profile."""
    folder = options.profile_folder(arguments)
    has_files = any((folder / name).is_file() for name in ("memory.log", "memory.lock"))
    if not has_files and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"There is no profile at {folder}. Give its folder with --profile.")
    return folder


def in_words(changes: Changes) -> str:
    """The mails, and each other kind of which there is some."""
    counts = vars(changes).items()
    *first, last = (counted(n, *_KINDS[kind]) for kind, n in counts if n or kind == "mails")
    return f"{', '.join(first)} and {last}" if first else last


def _show(arguments: argparse.Namespace) -> None:
    folder = existing_folder(arguments)
    profile = Profile(folder)
    mails, entries = profile.mails(), profile.entries()
    counts, size, capacity = profile._native.fullness()
    if arguments.json:
        lists = {"mails": list(map(asdict, mails)), "entries": list(map(asdict, entries))}
        sizes = {"profile": str(folder), "bytes": size, "capacity": capacity}
        say(json.dumps(sizes | vars(Changes(*counts)) | lists))
        return
    for mail in mails:
        say(f"To: {mail.to}", f"Subject: {mail.subject}", *_indented(mail.text), "")
    for entry in entries:
        title = "Entry:" if entry.shortcut is None else f"Entry for {entry.shortcut}:"
        say(title, *_indented(entry.text), "")
    say(
        f"{folder} holds {in_words(Changes(*counts))}.",
        f"It is {size / capacity:.0%} full: {size / 2**20:.1f} of {capacity >> 20} MiB of mail.",
    )


def _indented(text: str) -> list[str]:
    return [f"    {line}".rstrip() for line in text.split("\n")]


def _add(arguments: argparse.Namespace) -> None:
    profile = Profile(options.profile_folder(arguments))
    say("Added." if profile.add(arguments.text, arguments.shortcut) else "It was there already.")


def _remove(arguments: argparse.Namespace) -> None:
    if not Profile(existing_folder(arguments)).remove(arguments.text):
        raise InputError("No entry has that text. `edge-compose profile show` lists them.")
    say("Removed.")


def _export(arguments: argparse.Namespace) -> None:
    Profile(existing_folder(arguments)).export(arguments.file)
    if Path(arguments.file).is_file() and not arguments.file.startswith("/dev/"):
        say(f"Wrote {arguments.file}. It holds your mail, and is not encrypted.")


def _merge(arguments: argparse.Namespace) -> None:
    folder = options.profile_folder(arguments)
    changes = Profile(folder).merge(arguments.file)
    if arguments.json:
        say(json.dumps({"profile": str(folder)} | vars(changes)))
    else:
        say(f"Added or changed {in_words(changes)}, in {folder}.")
