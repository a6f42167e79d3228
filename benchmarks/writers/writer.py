"""writer.py BUNDLE PROFILE: obeys lines of `learn TEXT` and `forget TEXT`, and answers each."""

import sys

import edge_compose

with edge_compose.Composer(sys.argv[1], profile=sys.argv[2]) as composer:
    print("ready", flush=True)
    for line in sys.stdin:
        verb, text = line.rstrip("\n").split(" ", 1)
        if verb == "learn":
            print("stored" if composer.learn(text) else "skipped", flush=True)
        else:
            composer.forget(text)
            print("forgotten", flush=True)
