"""Runs scripts on the npm package in Node."""

import contextlib
import json
import subprocess

from support import REPOSITORY, output_of

TINY = REPOSITORY / "tests/fixtures/format2.bundle"


def command(script, given):
    start = f"""import {{ Composer, Profile }} from "edge-compose";
        const given = {json.dumps(given, default=str)};
        const print = (value) => console.log(JSON.stringify(value));
        const told = () => new Promise((go) => process.stdin.once("data", go));
        """
    return "node", "--input-type=module", "-e", start + script


def run(project, script, **given):
    """Returns what the script gives to `print`."""
    printed = output_of(*command(script, given), cwd=project)
    return [json.loads(line) for line in printed.splitlines()]


class Running:
    def __init__(self, process):
        self.process = process

    def printed(self):
        return json.loads(self.process.stdout.readline())

    def tell(self):
        """Ends the script's `await told()`."""
        print(file=self.process.stdin, flush=True)


@contextlib.contextmanager
def running(project, script, **given):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command(script, given), cwd=project, stdin=pipe, stdout=pipe, text=True
    ) as process:
        try:
            yield Running(process)
        finally:
            process.kill()
