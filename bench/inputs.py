"""Processor time and peak memory on large lexicons, bombs and hard equations."""

import argparse
import gzip
import os
import random
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

from sets import rows


def measure(name: str, command: list[str], until: str | None = None) -> None:
    """Runs a command to its end, or until it logs a line with `until` in it."""
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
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
    print(f"| {name} | {outcome} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


def files(data: Path, work: Path) -> Iterator[tuple[str, Path]]:
    ding = data / "ding-de-en" / "seed.tsv.gz"
    yield "`ding-de-en`, gzipped TSV", ding

    large, bomb, book = (work / name for name in ("large.tsv", "bomb.gz", "bomb.ods"))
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
    yield (
        "all solutions of `even : usual = unevenly : ?`",
        ["solve", "--all", "even", "usual", "unevenly"],
    )
    yield "solve, 256 times `a` in each term", ["solve", "--all", run, run, run]
    yield "check, the same", ["check", run, run, run, run]
    yield "solve, 256 random `a` and `b` in each term", ["solve", *mixed]
    yield "the same with `--all`", ["solve", "--all", *mixed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--analogon", required=True)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    build = [args.analogon, "build", "--source", "de", "--target", "en", "--output"]
    for name, path in files(args.data, args.work):
        measure(name, [*build, str(args.work / "unused"), str(path)], until="read as")
    for name, arguments in equations():
        measure(name, [args.analogon, *arguments])


if __name__ == "__main__":
    main()
