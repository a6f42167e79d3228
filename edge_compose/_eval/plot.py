"""Line plots as inline SVG, so that the page needs no script and no library."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 340, 270
LEFT, RIGHT, TOP, BOTTOM = 52, 16, 10, 44

Place = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: Sequence[float]  # ascending; the first and last are its ends
    style: str
    scale: Callable[[float], float] = float

    def share(self, value: float) -> float:
        low, high = self.scale(self.ticks[0]), self.scale(self.ticks[-1])
        return (self.scale(max(value, self.ticks[0])) - low) / (high - low)


@dataclass(frozen=True)
class Mark:
    place: Place
    note: str
    is_main: bool = False


@dataclass(frozen=True)
class Series:
    css_class: str
    line: Sequence[Place]
    marks: Sequence[Mark] = ()


def share_axis(title: str, values: Sequence[float]) -> Axis:
    low, high = min(values, default=0), max(values, default=1)
    step = next(step for step in (0.02, 0.05, 0.1, 0.2) if high - low <= 5 * step)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return Axis(title, [tick * step for tick in range(first, last + 1)], ".0%")


def log_axis(title: str, values: Sequence[float]) -> Axis:
    first = math.floor(math.log10(max(min(values, default=1), 1e-3)))
    last = max(math.ceil(math.log10(max([*values, 1e-3]))), first + 1)
    return Axis(title, [10.0**power for power in range(first, last + 1)], "g", math.log)


def plot(across: Axis, up: Axis, series: Sequence[Series]) -> str:
    def x(value: float) -> float:
        return round(LEFT + across.share(value) * (WIDTH - LEFT - RIGHT), 1)

    def y(value: float) -> float:
        return round(HEIGHT - BOTTOM - up.share(value) * (HEIGHT - TOP - BOTTOM), 1)

    parts = [
        f'<text x="{(LEFT + WIDTH - RIGHT) / 2}" y="{HEIGHT - 6}">{across.title}</text>',
        f'<text transform="translate(11 {(HEIGHT + TOP - BOTTOM) / 2}) rotate(-90)">'
        f"{up.title}</text>",
    ]
    for tick in across.ticks:
        parts.append(f'<path class="grid" d="M{x(tick)} {TOP}V{HEIGHT - BOTTOM}"/>')
        parts.append(f'<text x="{x(tick)}" y="{HEIGHT - BOTTOM + 16}">{tick:{across.style}}</text>')
    for tick in up.ticks:
        parts.append(f'<path class="grid" d="M{LEFT} {y(tick)}H{WIDTH - RIGHT}"/>')
        parts.append(f'<text class="end" x="{LEFT - 5}" y="{y(tick) + 4}">{tick:{up.style}}</text>')
    for one in series:
        points = " ".join(f"{x(a)},{y(b)}" for a, b in one.line)
        parts.append(f'<polyline class="{one.css_class}" points="{points}"/>')
        parts += [
            f'<circle class="{one.css_class}{" main" * mark.is_main}" cx="{x(mark.place[0])}" '
            f'cy="{y(mark.place[1])}" r="{6 if mark.is_main else 3}">'
            f"<title>{escape(mark.note)}</title></circle>"
            for mark in one.marks
        ]
    label = f"{up.title} against {across.title}"
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">'
        + "".join(parts)
        + "</svg>"
    )
