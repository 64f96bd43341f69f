"""Time and peak memory of each reader, and on large lexicons, bombs and hard equations."""

import gzip
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import formats
from harness import Bench, measure, row, write
from sets import DING, rows


def peak(process: subprocess.Popen[str]) -> float:
    """Megabytes so far, on Linux; 0 once the process has ended."""
    _, _, rest = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")
    return int(rest.split()[0]) * 1024 / 1e6 if rest else 0


def read(bench: Bench, name: str, path: Path) -> None:
    """Runs `build` until it says how it read the file, or why it did not."""
    command = [bench.analogon, "build", path, "--source=de", "--target=en", f"--output={bench.work / 'unused'}"]
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, encoding="utf-8") as process:
        assert process.stderr
        said = process.stderr.readline().strip()
        seconds, megabytes = time.perf_counter() - start, peak(process)
        process.kill()
    outcome = said.split(f"{path}: ")[1].split(", read as")[0]
    row(name, outcome, f"{seconds:.2f} s", f"{megabytes:.0f} MB" if "read as" in said else "")


def readers(bench: Bench) -> None:
    pairs = rows(DING.seed(bench.data, bench.work))
    for some in pairs[::600], pairs:
        for path in formats.written(some, bench.work):
            read(bench, path.suffix[1:], path)


def limits(bench: Bench) -> None:
    pairs = rows(DING.seed(bench.data, bench.work))
    numbered = ((*pairs[n % len(pairs)], n // len(pairs), n % 7 + 1) for n in range(10_000_000))
    large = write(bench.work / "large.tsv", (f"{a}{copy}\t{b}\t{weight}" for a, b, copy, weight in numbered))
    read(bench, "weighted TSV", large)
    for name, ending, content in (
        ("gzip that unpacks to 16 GB", "gz", gzip.compress(b"a\tb\n" * (1 << 22)) * 1000),
        ("ods that unpacks to 256 MB", "ods", formats.zipped({"content.xml": " " * (1 << 28)})),
    ):
        (bomb := bench.work / f"bomb.{ending}").write_bytes(content)
        read(bench, name, bomb)


def hard_equations() -> Iterator[tuple[str, list[str]]]:
    rng, same = random.Random(1), "a" * 256
    mixed = ["".join(rng.choices("ab", k=256)) for _ in range(3)]
    yield "`solve --all even usual unevenly`", ["solve", "--all", "even", "usual", "unevenly"]
    yield "`solve --all`, 256 times `a` in each term", ["solve", "--all", same, same, same]
    yield "`check`, the same", ["check", same, same, same, same]
    yield "`solve`, 256 random `a` and `b` in each term", ["solve", *mixed]
    yield "the same with `--all`", ["solve", "--all", *mixed]


def equations(bench: Bench) -> None:
    for name, command in hard_equations():
        done = bench.run(*command)
        outcome = done.log.strip() or f"{len(done.lines)} printed"
        row(name, outcome, f"{done.seconds:.2f} s", f"{done.megabytes:.0f} MB")


if __name__ == "__main__":
    measure(__doc__, ["Input", "Outcome", "Time", "Peak memory"], readers, limits, equations)
