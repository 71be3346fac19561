"""The bar that a long job shows on a terminal. It stands apart so that a short job never imports rich."""

import sys
import warnings
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn


class ProgressBar:
    """A line of standard error that is redrawn in place. It hides for a warning, and when the command ends."""

    def __init__(self) -> None:
        self._display = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeRemainingColumn(),
            console=Console(file=sys.stderr, force_terminal=True, force_interactive=True),
            transient=True,
            auto_refresh=False,  # which takes a thread, and a process with threads cannot safely fork its workers
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._display.add_task("")
        self._show_warning = warnings.showwarning
        context = click.get_current_context(silent=True)
        if context:
            context.call_on_close(self.hide)

    def show(self, words: str, done: int, total: int) -> None:
        """Draw the bar after these words."""
        self._display.update(self._task, description=words, completed=done, total=total)
        if self._display.live.is_started:
            self._display.refresh()
            return
        self._show_warning = warnings.showwarning
        warnings.showwarning = self._hide_and_warn
        self._display.start()
        self._display.console.show_cursor()  # or a job that is suspended or killed would leave the shell without one

    def hide(self) -> None:
        """Erase the bar, and leave the cursor at the start of its line."""
        if self._display.live.is_started:
            warnings.showwarning = self._show_warning
            self._display.stop()

    def _hide_and_warn(self, *warning: Any, **details: Any) -> None:
        self.hide()
        self._show_warning(*warning, **details)
