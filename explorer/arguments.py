"""The command line's arguments."""

import argparse
from pathlib import Path
from typing import NoReturn

from model.errors import InputError

COMMANDS = ("report", "figure")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        type=Path,
        help="a data table, a predictions table or a .forest workspace (default: the penguins)",
    )
    for name, role in (
        ("x", "the horizontal axis"),
        ("y", "the vertical axis"),
        ("label", "the class"),
    ):
        parser.add_argument(
            f"--{name}", metavar="C", help=f"column for {role}: a name or a number from 1"
        )


def window_parser() -> Parser:
    from explorer.lessons.library import LESSONS

    parser = Parser(
        prog="forest-explorer",
        description="See how decision trees and random forests classify, and how they are judged.",
        epilog="Without a display: forest-explorer report --help, forest-explorer figure --help",
    )
    add_data_arguments(parser)
    parser.add_argument(
        "--lesson", metavar="NAME", choices=LESSONS, help=f"open a lesson: {', '.join(LESSONS)}"
    )
    parser.add_argument("--present", action="store_true", help="start full screen, with large type")
    return parser
