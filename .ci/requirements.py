"""Prints the build's requirements and those of some extras, to install without building again."""

import sys
import tomllib
from pathlib import Path

settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))
print(*settings["build-system"]["requires"], sep="\n")
for extra in sys.argv[1:]:
    print(*settings["project"]["optional-dependencies"][extra], sep="\n")
