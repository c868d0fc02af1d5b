"""What long work shows on a terminal. Elsewhere it shows nothing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Takes the share that is done."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task(title, total=1.0)
        yield lambda share: progress.update(task, completed=share)


@contextmanager
def spinner(title: str) -> Iterator[Callable[[str], None]]:
    """Takes what is being done, as plain text: it may hold users' names."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True, quiet=not sys.stderr.isatty()).status(title) as status:
        yield lambda doing: status.update(Text(doing))
