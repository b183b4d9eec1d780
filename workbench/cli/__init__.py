"""The command line. Workers import this again, and the window starts through it, so it loads nothing up front."""

import sys
import time

STARTED = time.monotonic()
COMMANDS = ("convert", "profile", "compare", "predict", "run")


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-")):
        from workbench.cli.parser import run_command

        return run_command(arguments)
    from workbench.gui.app import run_window

    return run_window(arguments)
