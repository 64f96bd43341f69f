"""What all benchmarks share: their command line, running and timing programs, and printing tables."""

import argparse
import gzip
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sets import Set

ROUNDS = 3

Argument = str | Path | int


def lines(path: Path) -> list[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as text:
        return [line.removesuffix("\n") for line in text]


def joined(text: Iterable[str]) -> str:
    return "".join(line + "\n" for line in text)


def write(path: Path, text: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(line + "\n" for line in text)
    return path


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


@dataclass(frozen=True)
class Run:
    """A command that succeeded, with its time by the clock and its peak memory."""

    output: str
    log: str
    seconds: float
    megabytes: float

    @property
    def lines(self) -> list[str]:
        return self.output.split("\n")[:-1]


def run(*command: Argument, stdin: str = "") -> Run:
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        # Through GNU time, since a child of this process would start with this process's peak.
        timed = ["/usr/bin/time", "--format=\n%M", *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(timed, stdin=given, capture_output=True, check=False)
        seconds = time.perf_counter() - start
    log, _, kibibytes = done.stderr.decode(errors="replace").rstrip().rpartition("\n")
    if done.returncode:
        raise SystemExit(f"{command[0]} failed: {log[-2000:]}")
    return Run(done.stdout.decode(), log, seconds, int(kibibytes) * 1024 / 1e6)


def pace(translate: Callable[[Sequence[str]], object], words: Sequence[str]) -> float:
    """Milliseconds a word, less the time to start: the best of a few runs of each."""

    def seconds(some: Sequence[str]) -> float:
        start = time.perf_counter()
        translate(some)
        return time.perf_counter() - start

    whole, start = (min(seconds(some) for _ in range(ROUNDS)) for some in (words, words[:1]))
    return 1000 * (whole - start) / (len(words) - 1)


@dataclass(frozen=True)
class Bench:
    """The program under test, the benchmark data, and a folder for models."""

    analogon: Path
    data: Path
    work: Path
    earlier: Path | None = None
    """An earlier release of the program, to compare with."""

    def run(self, *arguments: Argument, stdin: str = "") -> Run:
        return run(self.analogon, *arguments, stdin=stdin)

    def is_current(self, made: Path) -> bool:
        return made.exists() and made.stat().st_mtime > self.analogon.stat().st_mtime

    def model(self, benchmark: Set) -> Path:
        return self.work / f"{benchmark.name}.model"

    def build(self, benchmark: Set, *more: str, output: Path | None = None) -> Run:
        arguments = benchmark.build_arguments(self.data, self.work)
        return self.run(*arguments, *more, "--output", output or self.model(benchmark))

    def built(self, benchmark: Set) -> Path:
        """The set's model, reusing one that is newer than the program."""
        if not self.is_current(self.model(benchmark)):
            self.build(benchmark)
        return self.model(benchmark)

    def scores(self, model: Path, test: Path, *more: str) -> dict[str, Any]:
        return dict(json.loads(self.run("eval", "--model", model, "--json", *more, test).output))

    def pace(self, model: Path, words: Sequence[str], threads: int = 1) -> float:
        """Milliseconds a word for ten candidates."""
        command = ["translate", f"--model={model}", "--top=10", f"--threads={threads}"]
        return pace(lambda some: self.run(*command, stdin=joined(some)), words)


def arguments(description: str | None, parts: Iterable[str], **paths: str) -> tuple[Bench, argparse.Namespace]:
    """Reads the command line. `only` lists the chosen `parts`, and each of `paths` is a flag with its help."""
    names = list(parts)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of benchmark sets")
    parser.add_argument("--analogon", type=Path, required=True, help="the program")
    parser.add_argument("--work", type=Path, required=True, help="a folder that keeps models between runs")
    parser.add_argument("--earlier", type=Path, help="an earlier release of the program, for the parts that compare")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    for name, meaning in paths.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=Path, required=True, help=meaning)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    # The user's own decisions must not change a result.
    os.environ.pop("ANALOGON_DATABASE", None)
    os.environ["XDG_DATA_HOME"] = str(given.work.resolve())
    return Bench(given.analogon.resolve(), given.data, given.work.resolve(), given.earlier), given


def measure(description: str | None, columns: Sequence[str], *parts: Callable[[Bench], None]) -> None:
    """Prints one table, whose rows the chosen `parts` give."""
    bench, given = arguments(description, (part.__name__ for part in parts))
    header(*columns)
    for part in parts:
        if part.__name__ in given.only:
            part(bench)
