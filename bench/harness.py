"""Runs the program and times it."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sets import Set

ROUNDS = 3


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    """The peak, which Linux never reports as less than this script's own."""
    output: str


@dataclass(frozen=True)
class Program:
    """The program under test, the benchmark data, and a folder for models."""

    path: Path
    data: Path
    work: Path

    def run(self, *arguments: str | Path, lines: Sequence[str] = ()) -> Usage:
        given, log = self.work / "input.txt", self.work / "errors.txt"
        given.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        with given.open() as stdin, log.open("w") as stderr:
            start = time.perf_counter()
            with subprocess.Popen(
                [self.path, *arguments],
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
            ) as process:
                assert process.stdout
                output = process.stdout.read().decode()
                _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(log.read_text())
        return Usage(seconds, usage.ru_maxrss * 1024 / 1e6, output)

    def model(self, benchmark: Set) -> Path:
        return self.work / f"{benchmark.name}.model"

    def build(self, benchmark: Set, *more: str, output: Path | None = None) -> Usage:
        arguments = benchmark.build_arguments(self.data, self.work)
        return self.run(*arguments, *more, "--output", output or self.model(benchmark))

    def built(self, benchmark: Set) -> Path:
        """The set's model, reusing one that is newer than the program."""
        model = self.model(benchmark)
        if not model.exists() or model.stat().st_mtime < self.path.stat().st_mtime:
            self.build(benchmark)
        return model

    def pace(self, model: Path, words: Sequence[str], threads: int = 1) -> float:
        """Milliseconds a word for ten candidates."""
        command = ["translate", f"--model={model}", "--top=10", f"--threads={threads}"]
        return pace(lambda some: self.run(*command, lines=some), words)


def pace(translate: Callable[[Sequence[str]], object], words: Sequence[str]) -> float:
    """Milliseconds a word, less the time to start: the best of a few runs of each."""

    def seconds(some: Sequence[str]) -> float:
        start = time.perf_counter()
        translate(some)
        return time.perf_counter() - start

    whole, start = (min(seconds(w) for _ in range(ROUNDS)) for w in (words, words[:1]))
    return 1000 * (whole - start) / (len(words) - 1)


def arguments(
    description: str | None, names: Sequence[str]
) -> tuple[Program, list[str]]:
    """The program, and which of `names` the command line asks for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of benchmark sets")
    parser.add_argument("--analogon", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--only", choices=names, action="append")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    return Program(args.analogon, args.data, args.work), args.only or list(names)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(cells)} |")
    print(flush=True)
