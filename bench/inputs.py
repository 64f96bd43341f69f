"""Processor time and peak memory on large lexicons, bombs and hard equations."""

import gzip
import os
import random
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, arguments, header, row
from sets import DING, rows


def measure(name: str, command: list[str], until: str | None = None) -> None:
    """Runs a command to its end, or until it logs a line with `until` in it."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stderr
        outcome = "done"
        for line in process.stderr:
            outcome = line.strip().rsplit(": ", 1)[-1]
            if until and until in line:
                outcome = line.split(": ")[1].split(",")[0]
                process.kill()
                break
        usage = os.wait4(process.pid, 0)[2]
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    row(name, outcome, f"{seconds:.2f} s", f"{megabytes:.0f} MB")


def files(bench: Bench) -> Iterator[tuple[str, Path]]:
    ding = DING.seed(bench.data, bench.work)
    yield "`ding-de-en`, gzipped TSV", ding

    large, bomb, book = (bench.work / name for name in ("large.tsv", "bomb.gz", "bomb.ods"))
    if not large.exists():
        # In a child, since a process inherits its parent's peak memory.
        if child := os.fork():
            os.waitpid(child, 0)
        else:
            pairs = rows(ding)
            with large.open("w", encoding="utf-8") as out:
                for n in range(10_000_000):
                    source, target = pairs[n % len(pairs)]
                    out.write(f"{source}{n // len(pairs)}\t{target}\t{n % 7 + 1}\n")
            bomb.write_bytes(gzip.compress(b"a\tb\n" * (1 << 22)) * 1000)
            with zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("content.xml", b" " * (1 << 28))
            os._exit(0)
    yield "weighted TSV", large
    yield "gzip that unpacks to 16 GB", bomb
    yield "ods that unpacks to 256 MB", book


def equations() -> Iterator[tuple[str, list[str]]]:
    rng = random.Random(1)
    run = "a" * 256
    mixed = ["".join(rng.choices("ab", k=256)) for _ in range(3)]
    yield ("all solutions of `even : usual = unevenly : ?`", ["solve", "--all", "even", "usual", "unevenly"])
    yield "solve, 256 times `a` in each term", ["solve", "--all", run, run, run]
    yield "check, the same", ["check", run, run, run, run]
    yield "solve, 256 random `a` and `b` in each term", ["solve", *mixed]
    yield "the same with `--all`", ["solve", "--all", *mixed]


def main() -> None:
    bench, given = arguments(__doc__, ["files", "equations"])
    build = [str(bench.analogon), "build", "--source=de", "--target=en", f"--output={bench.work / 'unused'}"]
    header("Input", "Outcome", "Processor time", "Peak memory")
    for name, path in files(bench) if "files" in given.only else []:
        measure(name, [*build, str(path)], until="read as")
    for name, command in equations() if "equations" in given.only else []:
        measure(name, [str(bench.analogon), *command])


if __name__ == "__main__":
    main()
