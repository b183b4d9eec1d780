"""Parses a command and runs it. Each command is a module with `declare` and `run`, loaded only when it is named."""

import argparse
import atexit
import gc
import importlib
import io
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NoReturn

from pydantic import ValidationError

from workbench import __version__
from workbench.cli import COMMANDS
from workbench.cli.overwriting import refuse_overwriting
from workbench.core.errors import Refusal, explain
from workbench.core.store import Store
from workbench.core.workspace import Workspace

ABOUT = "Explore a table, compare models and report on them. With a file, a project or nothing, it opens the window."


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See {self.prog} --help.")


def run_command(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    gc.set_threshold(200_000)  # Collecting while the libraries load costs a sixth of a short command.
    atexit.register(gc.freeze)  # Or the interpreter would walk them all several times on its way out.
    try:
        options = _parser(arguments[0]).parse_args(arguments)
        refuse_overwriting(options)
        with tempfile.TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as folder:
            options.run(Workspace(Store(Path(folder))), options)
    except KeyboardInterrupt:
        return 130
    except ValidationError as error:
        first = error.errors()[0]
        print(f"error: {'.'.join(map(str, first['loc']))}: {first['msg']}.", file=sys.stderr)
        return 2
    except Exception as error:
        if message := explain(error):
            print(f"error: {message}", file=sys.stderr)
            return 2
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix="workbench-", suffix=".log", delete=False
        ) as log:
            traceback.print_exception(error, file=log)
        print(f"error: Something unexpected went wrong ({error!r}). The details are in {log.name}", file=sys.stderr)
        return 1
    return 0


def _parser(named: str) -> Parser:
    parser = Parser(prog="workbench", description=ABOUT)
    parser.add_argument("--version", action="version", version=f"Workbench {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in [named] if named in COMMANDS else COMMANDS:
        module = importlib.import_module(f"workbench.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.declare(command)
    return parser
