"""Installs the add-on and its host for this user, or removes them. Run it with the Python that has
edge_compose, and keep that environment: the host runs in it."""

import argparse
import configparser
import json
import os
import shlex
import shutil
import sys
import zipfile
from pathlib import Path

from platformdirs import user_config_path, user_data_path

HERE = Path(__file__).resolve().parent
ADDON_ID = "edge-compose@edge-compose.invalid"
IS_MAC = sys.platform == "darwin"

OWN_FOLDER = user_data_path("edge_compose", appauthor=False) / "thunderbird"
HOSTS = "Library/Mozilla/NativeMessagingHosts" if IS_MAC else ".mozilla/native-messaging-hosts"
HOST_MANIFEST = Path.home() / HOSTS / "edge_compose.json"


def thunderbird_profiles() -> list[Path]:
    homes = [Path.home() / ".thunderbird", user_config_path("thunderbird")]
    found = []
    for home in [Path.home() / "Library/Thunderbird"] if IS_MAC else homes:
        listing = configparser.ConfigParser(interpolation=None, strict=False)
        listing.read(home / "profiles.ini", encoding="utf-8-sig")
        found += [home / section["Path"] for section in listing.values() if "Path" in section]
    return [profile for profile in found if profile.is_dir()]


def addon_in(profile: Path) -> Path:
    return profile / "extensions" / f"{ADDON_ID}.xpi"


def install_host(bundle: Path) -> None:
    OWN_FOLDER.mkdir(parents=True, exist_ok=True)
    script = shutil.copy(HERE / "host.py", OWN_FOLDER)
    # The bundle is named, so that the host never downloads one.
    command = [sys.executable, os.fspath(script), str(bundle), str(OWN_FOLDER / "profile")]
    launcher = OWN_FOLDER / "host"
    launcher.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n", encoding="utf-8")
    launcher.chmod(0o755)
    manifest = {
        "name": HOST_MANIFEST.stem,
        "description": "Sentence completion on this computer",
        "path": str(launcher),
        "type": "stdio",
        "allowed_extensions": [ADDON_ID],
    }
    HOST_MANIFEST.parent.mkdir(parents=True, exist_ok=True)
    HOST_MANIFEST.write_text(json.dumps(manifest, indent=2), encoding="utf-8")


def install_addon(profile: Path) -> None:
    target = addon_in(profile)
    target.parent.mkdir(exist_ok=True)
    partial = target.with_suffix(".partial")  # a running Thunderbird has the old one mapped
    with zipfile.ZipFile(partial, "w") as archive:
        for file in sorted((HERE / "addon").iterdir()):
            archive.write(file, file.name)
    partial.replace(target)


def install(profiles: list[Path], bundle: Path | None) -> None:
    import edge_compose as ec  # here, so that removing works once it is uninstalled

    if not profiles:
        sys.exit("Found no Thunderbird profile. Start Thunderbird once, or give its folder.")
    try:
        bundle = bundle.resolve() if bundle else ec.prepare()
        ec.Composer(bundle).close()
    except ec.EdgeComposeError as error:
        sys.exit(str(error))
    install_host(bundle)
    for profile in profiles:
        install_addon(profile)
    print("Installed. Restart Thunderbird, and allow Edge Compose when its menu asks.")


def remove(profiles: list[Path]) -> None:
    for file in HOST_MANIFEST, *map(addon_in, profiles):
        file.unlink(missing_ok=True)
    if OWN_FOLDER.exists():
        shutil.rmtree(OWN_FOLDER)
    print("Removed, with all that it had learned. Restart Thunderbird.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("profiles", nargs="*", type=Path, help="Thunderbird's; default: all")
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    parser.add_argument("--remove", action="store_true")
    arguments = parser.parse_args()
    if os.name != "posix":
        sys.exit("This installer is for Linux and macOS. docs/embedding.md has the steps.")
    try:
        profiles = arguments.profiles or thunderbird_profiles()
        if arguments.remove:
            remove(profiles)
        else:
            install(profiles, arguments.bundle)
    except (OSError, configparser.Error, UnicodeError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
