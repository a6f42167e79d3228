"""Types the same mail through edge_compose, llama.cpp and onnxruntime-genai, with the same model.

    python benchmarks/setup_peers.py DIR
    python benchmarks/speed.py MAIL.jsonl --peers DIR

A mail record has `body`, and may have `subject`, `previous` and `to`. The rows:

    balanced     edge_compose with a key every 120 ms, its look-ahead counted as CPU time
    session      the same through a session, which shows phrases; timed to their first word
    saver        edge_compose with power="saver"
    llama.cpp    prefix reuse, a healed last word, the same early stop, at least one pass per key
    genai        onnxruntime-genai, likewise
    remembering  the peer that was faster in the warm-up, keeping its distributions between keys

Only the first two work between keys, so only they wait. The others type without a pause,
which keeps the processor's caches warm and so favours them. The rows take turns mail by mail, so
that drift affects all alike, and never run at once.
"""

import argparse
import contextlib
import json
import statistics
import sys
from dataclasses import replace
from pathlib import Path

from keystrokes import Mail, Tally
from peers.folder import PeerFolder
from speed_report import Results, hardware, save_plot, tables
from speed_worker import EDGE_COMPOSE, GENAI, LLAMA_CPP, Setup, Worker, WorkerError

PACE_MS = 120.0
PEERS = {"llama.cpp": LLAMA_CPP, "genai": GENAI}
OWN_ROWS = ("balanced", "session", "saver")
ROWS = (*OWN_ROWS, *PEERS, "remembering")
TEMPLATE = Path(__file__).parents[1] / "export/edge_compose_export/data/en/context_template.json"

WARM_UP = {
    "subject": "Spring catalogue",
    "body": "Thanks for the proofs. I will read them tonight and let you know what I think.",
}
# 101 tokens of context. Each reply starts with another name, so that no engine has it cached.
SENDERS = ("Ada", "Ben", "Carl", "Dana", "Eve", "Fred", "Grace", "Hugo", "Ivan", "Jo", "Kim")
QUESTION = (
    " here, from the harbour office. We went through the delivery schedule this morning and found "
    "that the second shipment now arrives a week after the crew is due to start. Could you ask the "
    "supplier whether they can split the order, so that the steel comes first and the fittings "
    "follow later? If that is not possible, we will have to move the crane booking, and I would "
    "rather know before the end of the week."
)
REPLIES = [
    {"subject": "Re: Delivery schedule", "to": sender, "previous": sender + QUESTION}
    for sender in SENDERS
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mail", type=Path)
    parser.add_argument("--peers", type=Path, required=True, help="the folder of setup_peers.py")
    parser.add_argument("--limit", type=int, default=40, help="mails to type")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    parser.add_argument("--threshold", type=float, help="for the peers; default: the bundle's")
    parser.add_argument("--json", type=Path, help="rewritten after every mail")
    parser.add_argument("--plot", type=Path, help="a PNG of the latency distributions")
    parser.add_argument("--only", nargs="+", choices=ROWS, default=ROWS, metavar="ROW")
    arguments = parser.parse_args()
    if min(arguments.limit, arguments.threads) < 1:
        parser.error("--limit and --threads must be at least 1")
    if {*PEERS, "remembering"} & {*arguments.only}:
        folder = PeerFolder(arguments.peers)
        if not folder.llama_model.exists():
            parser.error(f"no peers in {folder.root}: run benchmarks/setup_peers.py on it first")
    for output in (arguments.json, arguments.plot):
        if output and not output.parent.is_dir():
            parser.error(f"there is no folder {output.parent}")
    return arguments


def read_mail(path: Path, limit: int) -> list[Mail]:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            mails = [json.loads(line) for line in lines if line.strip()][:limit]
        if mails and all(isinstance(mail["body"], str) for mail in mails):
            return mails
    except (ValueError, TypeError, KeyError):
        pass
    sys.exit(f"{path} must hold one JSON object a line, each with a `body`.")


def common_setup(arguments: argparse.Namespace) -> Setup:
    """The peers get the bundle's template and threshold. With --threshold they need no bundle."""
    bundle, threshold = arguments.bundle, arguments.threshold
    if bundle is None and (threshold is None or {*OWN_ROWS} & {*arguments.only}):
        import edge_compose

        bundle = edge_compose.prepare()
    if bundle is None:
        template = json.loads(TEMPLATE.read_bytes())
    else:
        manifest = json.loads((bundle / "manifest.json").read_bytes())
        template = manifest["context_template"]
        if threshold is None and "trigger" in manifest:  # a bundle of an earlier release
            threshold = manifest["trigger"]["threshold"]
        elif threshold is None:
            threshold = manifest["fitted"]["cautious.threshold"][0]
    peers = str(arguments.peers.resolve())
    return Setup(EDGE_COMPOSE, arguments.threads, str(bundle), peers, template, threshold)


def start_workers(
    common: Setup, rows: list[str], stack: contextlib.ExitStack, results: Results
) -> dict[str, Worker]:
    """Starts and warms up one at a time."""
    setups = {
        "balanced": replace(common, pace_ms=PACE_MS),
        "session": replace(common, pace_ms=PACE_MS, has_session=True),
        "saver": replace(common, power="saver"),
        **{row: replace(common, engine=engine) for row, engine in PEERS.items()},
    }
    labels = {
        "balanced": f"edge_compose, a key every {PACE_MS:.0f} ms",
        "session": f"edge_compose, a session, a key every {PACE_MS:.0f} ms",
        "saver": "edge_compose, saver",
        **PEERS,
    }
    workers: dict[str, Worker] = {}
    warm_up_ms: dict[str, float] = {}
    for row in ROWS:
        if row not in rows and not (row in PEERS and "remembering" in rows):
            continue
        if row == "remembering":
            better = min(PEERS, key=lambda peer: warm_up_ms[peer])
            setups[row] = replace(setups[better], remembers=True)
            labels[row] = f"{labels[better]}, remembering"
        print(f"Warming up {labels[row]}", file=sys.stderr)
        worker = stack.enter_context(Worker(setups[row]))
        warm_up_ms[row] = statistics.mean(worker.call("type", WARM_UP)["latencies_ms"])
        if row in rows:
            workers[row] = worker
            results["rows"][row] = {
                "label": labels[row],
                "engine": setups[row].engine,
                "description": worker.call("describe"),
                "is_baseline": row in PEERS,
            }
    return workers


def measure_engines(workers: dict[str, Worker], results: Results) -> None:
    openings: dict[str, list[float]] = {row: [] for row in workers}
    for reply in REPLIES:
        for row, worker in workers.items():
            openings[row].append(worker.call("open", reply))
    one_row_each = {results["rows"][row]["engine"]: row for row in reversed(workers)}
    for row, worker in workers.items():
        results["rows"][row]["opening_ms"] = statistics.median(openings[row])
        if row in one_row_each.values():
            results["rows"][row] |= worker.call("bare")


def type_in_turns(
    workers: dict[str, Worker], mails: list[Mail], results: Results, output: Path | None
) -> None:
    tallies, rows = {row: Tally() for row in workers}, list(workers)
    for done, mail in enumerate(mails, 1):
        for row in rows:
            tally = tallies[row] = tallies[row] + Tally(**workers[row].call("type", mail))
            latencies = [round(latency, 4) for latency in tally.latencies_ms]
            results["rows"][row] |= tally.figures() | {"latencies_ms": latencies}
            results["characters"] = tally.characters
        rows.append(rows.pop(0))
        results["mails"] = done
        if output:
            output.write_text(json.dumps(results) + "\n", encoding="utf-8")
        so_far = ", ".join(f"{row} {results['rows'][row]['p90_ms']:.2f}" for row in workers)
        print(f"{done}/{len(mails)} mails. p90 in ms: {so_far}", file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    try:
        mails, common = read_mail(arguments.mail, arguments.limit), common_setup(arguments)
        results: Results = {
            "hardware": hardware(),
            "threads": common.threads,
            "peer_threshold": common.threshold,
            "rows": {},
        }
        with contextlib.ExitStack() as stack:
            workers = start_workers(common, list(arguments.only), stack, results)
            print("Opening replies and timing bare passes", file=sys.stderr)
            measure_engines(workers, results)
            type_in_turns(workers, mails, results, arguments.json)
    except (OSError, WorkerError) as error:
        sys.exit(str(error))
    print(tables(results))
    if arguments.plot:
        save_plot(results, arguments.plot)


if __name__ == "__main__":
    main()
