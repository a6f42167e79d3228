"""The results of speed.py as Markdown tables and a plot."""

import os
import platform
import re
from pathlib import Path
from typing import Any

Results = dict[str, Any]

SHARES = {"saved": "Keystrokes saved", "precision": "Precision"}
PER_KEY = {
    "p50_ms": "p50",
    "p90_ms": "p90",
    "p99_ms": "p99",
    "cpu_ms": "CPU per key",
    "passes": "Passes per key",
}
ENGINE = {
    "opening_ms": "Opening a reply",
    "pass_ms": "One-token pass",
    "context_ms": "Reading 128 tokens",
}
COLOURS = {
    "balanced": "#0072b2",
    "session": "#009e73",
    "saver": "#56b4e9",
    "llama.cpp": "#d55e00",
    "genai": "#e69f00",
    "remembering": "#777777",
}


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"model name\s*: (.*)", text)
    notable = ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "asimddp", "i8mm")
    features = [feature.upper() for feature in notable if feature in text.split()]
    name = model[1] if model else platform.processor() or platform.machine()
    return ", ".join([name, *features, f"{os.cpu_count()} logical cores", platform.system()])


def tables(results: Results) -> str:
    rows = list(results["rows"].values())
    peers = [row for row in rows if row["is_baseline"]]
    parts = [
        f"{results['hardware']}. Threads: {results['threads']}. {results['mails']} mails, "
        f"{results['characters']:,} characters. The peers' threshold: {results['peer_threshold']}.",
        _table(rows, SHARES | PER_KEY),
        _table(rows, ENGINE),
    ]
    if peers:
        columns = PER_KEY | ENGINE
        best = {key: min(peer[key] for peer in peers) for key in columns}
        ratios = [
            {"label": row["label"]} | {k: row[k] / best[k] for k in columns if k in row and best[k]}
            for row in rows
        ]
        parts += ["Ratios to the better peer of each column:", _table(ratios, columns, ratios=True)]
    drivers = [
        f"- {row['label']} ({row['description']}): its Python driver takes "
        f"{row['driver_ms']:.2f} ms per key, included above."
        for row in rows
        if row["driver_ms"]
    ]
    return "\n\n".join([*parts, "\n".join(drivers)]).rstrip()


def _table(rows: list[dict[str, Any]], columns: dict[str, str], *, ratios: bool = False) -> str:
    def cell(key: str, value: float | None) -> str:
        if value is None:
            return ""
        if key in SHARES:
            return f"{value:.1%}"
        decimals = 3 if value < 0.1 else 2 if value < 10 else 1 if value < 100 else 0
        return f"{value:.{decimals}f}" + ("x" if ratios else " ms" if key.endswith("_ms") else "")

    lines = [["", *columns.values()], ["---", *["--:"] * len(columns)]]
    lines += [[row["label"], *(cell(key, row.get(key)) for key in columns)] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def save_plot(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter, StrMethodFormatter

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, row in results["rows"].items():
        if row["latencies_ms"]:
            axes.ecdf(row["latencies_ms"], label=row["label"], color=COLOURS[name])
    axes.set(xscale="log", ylim=(0, 1.01), ylabel="Keys answered within that time")
    axes.set_xlabel(f"Time in suggest(), ms. Threads: {results['threads']}")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False, fontsize="small")
    figure.savefig(path, dpi=100)
