"""Runs beside Thunderbird, on its screen and in its network, and serves JSON lines."""

import json
import subprocess
import sys

from marionette_driver.marionette import Marionette


def serve(marionette, request):
    if "command" in request:
        return subprocess.check_output(request["command"], text=True, timeout=60)
    return marionette.execute_script(request["script"], request["arguments"], sandbox="system")


def main():
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    command = ["thunderbird", "--marionette", "--remote-allow-system-access", "--profile"]
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    application = subprocess.Popen([*command, sys.argv[1]], **quiet)
    try:
        marionette = Marionette("127.0.0.1")
        marionette.start_session(timeout=120)
        marionette.set_context("chrome")
        for line in sys.stdin:
            try:
                answer = {"value": serve(marionette, json.loads(line))}
            except Exception as error:
                answer = {"error": str(error)}
            print(json.dumps(answer), flush=True)
    finally:
        application.kill()


main()
