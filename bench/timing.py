"""Timing several ways of doing one thing within one run."""

import timeit
from collections.abc import Callable, Sequence
from typing import Any


def best_seconds(calls: Sequence[Callable[[], Any]], rounds: int, number: int = 1) -> list[float]:
    """The calls take turns, so that a busy moment costs all alike."""
    laps = [[timeit.timeit(call, number=number) / number for call in calls] for _ in range(rounds)]
    return [min(own) for own in zip(*laps, strict=True)]
