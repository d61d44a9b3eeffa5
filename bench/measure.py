"""Takes one figure from each contender, and shows it as a ratio to Quinzee's."""

import statistics
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from contenders import QUINZEE


class Named(Protocol):
    @property
    def name(self) -> str: ...


C = TypeVar("C", bound=Named)

# Sets a contender up, then yields a figure for each round that is asked of it.
Trial = Generator[float, None, None]


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    # By contender. Less is better; a peer that cannot do the work has its error instead.
    figures: Mapping[str, float | Exception]

    def __str__(self) -> str:
        ours = self.figures[QUINZEE.name]
        if isinstance(ours, Exception):
            raise ours
        lines = [
            f"  {name:<22}failed: {' '.join(str(figure).split())[:70]}"
            if isinstance(figure, Exception)
            else f"  {name:<22}{figure:>10,.2f} {self.unit}{figure / ours:>8.2f}x"
            for name, figure in self.figures.items()
        ]
        return "\n".join([self.title, *lines])


def compare(title: str, unit: str, contenders: Sequence[C], trial: Callable[[C], Trial], rounds: int) -> Measure:
    """Takes the median of each contender's trial. They take turns, so that a busy machine slows all alike."""
    figures: dict[str, float | Exception] = {}
    samples: dict[str, list[float]] = {contender.name: [] for contender in contenders}
    trials = {contender.name: trial(contender) for contender in contenders}
    for _ in range(rounds):
        for name, running in trials.items():
            if isinstance(figures.get(name), Exception):
                continue
            try:
                samples[name].append(next(running))
                figures[name] = statistics.median(samples[name])
            except Exception as error:  # noqa: BLE001 - each peer fails in its own way
                figures[name] = error
    for running in reversed(trials.values()):
        running.close()
    return Measure(f"{title} (median of {rounds})" if rounds > 1 else title, unit, figures)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def expect(actual: object, wanted: object) -> None:
    """A wrong answer gets no time."""
    if actual != wanted:
        raise ValueError(f"answered {actual!r}, not {wanted!r}")
