"""Progress on standard error: bars on a terminal, and a line now and then anywhere else."""

from __future__ import annotations

import threading
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING

from hereabouts.cli import words
from hereabouts.cli.screen import Screen, printable
from hereabouts.core.progress import Step

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

LINE_EVERY_S = 15.0
"""Between the lines of one stage in a log. Less fills the log; more looks like a hang."""
_RATE_SAMPLES = 30
"""The rate is that of about the last so many seconds. More is steadier; fewer follows a change of pace sooner."""
_BAR_CELLS, _FEWEST_CELLS = 28, 6


class Stage:
    """One stage of work, and how fast it goes."""

    def __init__(self, step: Step, now_s: float) -> None:
        self.step, self.at_s = step, now_s
        self._samples = deque([(now_s, step.done)], _RATE_SAMPLES)

    def advance(self, step: Step, now_s: float) -> None:
        """Takes the next report."""
        if step.done < self.step.done:
            self._samples.clear()
        self.step, self.at_s = step, now_s
        if not self._samples or now_s - self._samples[-1][0] >= 1:
            self._samples.append((now_s, step.done))

    @property
    def finished(self) -> bool:
        """Whether it has reached a known end."""
        return self.step.total is not None and self.step.done >= self.step.total

    def figures(self) -> str:
        """As in "120 of 800 files, 22/s, 31 s left". Empty for a stage that has nothing to count."""
        step = self.step
        if step.total == 1 or not (step.total or step.done):
            return ""
        amount = words.size if step.unit == "bytes" else words.number
        unit = "" if step.unit == "bytes" else f" {step.unit}"
        parts = [amount(step.done) + (f" of {amount(step.total)}" if step.total else "") + unit]
        since_s, done_then = self._samples[0]
        if self.at_s - since_s >= 1 and step.done > done_then:
            rate = (step.done - done_then) / (self.at_s - since_s)
            parts.append(f"{amount(rate)}/s")
            if step.total and not self.finished:
                parts.append(f"{words.duration((step.total - step.done) / rate)} left")
        return ", ".join(parts)


class Meter:
    """A `Progress` callback for any thread. It shows nothing, and loads nothing, until the first step."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._lock = threading.Lock()
        self._stages: dict[str, Stage] = {}
        self._shown: tuple[Stage, ...] = ()
        self._line_due_s: dict[str, float] = {}
        self._live: Live | None = None

    def __call__(self, step: Step) -> None:
        now_s = time.monotonic()
        with self._lock:
            stage = self._stages.get(step.stage) or self._stages.setdefault(step.stage, Stage(step, now_s))
            stage.advance(step, now_s)
            if self._screen.is_terminal and self._screen.console.is_interactive:
                self._draw(stage)
            elif now_s >= self._line_due_s.get(step.stage, now_s):
                figures = stage.figures() if step.stage in self._line_due_s else ""
                self._line_due_s[step.stage] = now_s + LINE_EVERY_S
                with suppress(OSError):  # A log that has closed is no reason to stop the work.
                    self._screen.line(f"{step.stage}: {figures}" if figures else step.stage)

    def close(self) -> None:
        """Takes the bars off the screen."""
        with self._lock:
            if self._live:
                self._live.stop()
                self._live = None

    def _draw(self, latest: Stage) -> None:
        # A stage without a known end is over when another reports. Downloads run beside other stages.
        self._shown = tuple(
            stage for stage in self._stages.values() if stage is latest or (stage.step.total and not stage.finished)
        )
        if self._live is None:
            from rich.live import Live

            self._live = Live(
                console=self._screen.console, get_renderable=self._bars, transient=True, redirect_stdout=False
            )
            self._live.start(refresh=True)

    def _bars(self) -> RenderableType:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table

        lines: list[RenderableType] = []
        for stage in self._shown:
            step, figures = stage.step, stage.figures()
            cells = min(_BAR_CELLS, self._screen.width - len(figures) - 2)
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(step.total if figures else None, step.done, cells), figures)
            lines += [printable(step.stage), row if cells >= _FEWEST_CELLS else figures]
        return Group(*lines)
