"""Measures speed and memory through each interface, beside Phonetisaurus and sentence-transformers (both installed)."""

import dataclasses
import importlib
import json
import random
import statistics
import subprocess
import time
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import peer
from harness import ROUNDS, Bench, joined, lines, measure, pace, percent, row, run
from service import batches, decisions, latency, singles
from sets import DING, EUROPARL, MUSE, NAMES, TERMS, Set, references, rows

POLISH = Path("/usr/share/dict/polish")


def test_words(bench: Bench, benchmark: Set) -> list[str]:
    return list(references(benchmark.test(bench.data)))


def words(bench: Bench) -> None:
    for benchmark, top in ((EUROPARL, 1), (MUSE, 1), (NAMES, 10)):
        asked = test_words(bench, benchmark)
        ours = bench.pace(bench.built(benchmark), asked)
        model = peer.trained(benchmark, bench.data, bench.work, firsts=True)
        theirs = pace(partial(peer.translate, model, top=top), asked)
        row(
            f"`{benchmark.name}`: ten candidates, against Phonetisaurus' {top}",
            f"{ours:.3f} against {theirs:.3f} ms a word: {theirs / ours:.1f} times as fast",
        )


def releases(bench: Bench) -> None:
    for benchmark, kind in ((DING, "word"), (TERMS, "term")):
        asked = test_words(bench, benchmark)
        model, name = bench.built(benchmark), f"a {kind} of `{benchmark.name}`"
        if not bench.earlier:
            row(name, f"{bench.pace(model, asked):.2f} ms")
            continue
        earlier = dataclasses.replace(bench, analogon=bench.earlier, work=bench.work / "earlier")
        earlier.work.mkdir(exist_ok=True)
        theirs, ours = earlier.pace(earlier.built(benchmark), asked), bench.pace(model, asked)
        row(
            f"{name}, against the earlier release",
            f"{ours:.2f} against {theirs:.2f} ms: {theirs / ours:.1f} times as fast",
        )


def encoder(bench: Bench) -> None:
    ours, theirs = importlib.import_module("meaning").paces(bench)
    row(
        "a word with LaBSE, against sentence-transformers and a brute-force search",
        f"{ours:.1f} against {theirs:.1f} ms: {theirs / ours:.1f} times as fast",
    )


def library(bench: Bench) -> None:
    example, asked = bench.analogon.parent / "examples/pace", joined(test_words(bench, EUROPARL))
    best = min(float(run(example, bench.built(EUROPARL), stdin=asked).output.split()[0]) for _ in range(ROUNDS))
    row(f"`{EUROPARL.name}` through the library", f"{best:.3f} ms a word")


def threads(bench: Bench) -> None:
    unknown = [row[0] for row in rows(MUSE.seed(bench.data, bench.work))][::8]
    one, two = (bench.pace(bench.built(EUROPARL), unknown, n) for n in (1, 2))
    row("`translate`: two threads against one", f"{one / two:.2f} times as fast")


def commands(bench: Bench) -> None:
    """Whole commands on running text, with the time to start."""
    model, news = bench.built(EUROPARL), bench.data / "bitext/newstest2009.fr.gz"
    sentences = lines(news)
    for name, text in (("one sentence", sentences[:1]), ("newstest2009", sentences)):
        usage = bench.run("annotate", "--model", model, stdin=joined(text))
        row(f"`annotate`, {name}", f"{usage.seconds:.2f} s")
    output = bench.work / "proposals.csv"
    usage = bench.run("enrich", "--model", model, news, "--text", "--force", "--output", output)
    row("`enrich --text`, newstest2009, two threads", f"{usage.seconds:.2f} s")


def analogy(bench: Bench) -> None:
    model = bench.work / "analogy.model"
    for benchmark, without in (
        (EUROPARL, "spelling,compound,neighbour"),
        (DING, "spelling,compound,neighbour"),
        (DING, "spelling,neighbour"),
    ):
        bench.build(benchmark, f"--without={without}", output=model)
        scores = bench.scores(model, benchmark.test(bench.data))
        row(
            f"`{benchmark.name}`, built `--without {without}`",
            f"{1000 * bench.pace(model, test_words(bench, benchmark)):.0f} µs a word; top-10"
            f" {percent(scores['top_10'])}%, of changed words {percent(scores['changed_top_10'])}%",
        )


def build(bench: Bench) -> None:
    ours = bench.build(MUSE, "--threads=1")
    start = time.perf_counter()
    peer.train(MUSE.seed(bench.data, bench.work), bench.work / f"{MUSE.name}-firsts.fst", names=False, firsts=True)
    theirs = time.perf_counter() - start
    row(
        "`muse-fr-en`: `build` on one thread, against Phonetisaurus' training",
        f"{ours.seconds:.1f} against {theirs:.0f} s: {theirs / ours.seconds:.1f} times as fast; {ours.megabytes:.0f} MB",
    )
    for benchmark in Set("glossary-2k-fr-en"), MUSE, DING, TERMS, NAMES:
        usage = bench.build(benchmark)
        row(f"`{benchmark.name}`: `build` on two threads", f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB")


def start(bench: Bench) -> None:
    starter = bench.work / "starter.model"
    built = bench.run("build", "--starter", "-o", starter)
    row("building the starter", f"{built.seconds:.1f} s, {built.megabytes:.0f} MB")
    for name, model in (("the starter", starter), ("`ding-de-en`", bench.built(DING))):
        runs = [bench.run("translate", "--model", model, "Wortschatzlücke") for _ in range(3)]
        usage = min(runs, key=lambda usage: usage.seconds)
        row(
            f"loading {name}",
            f"{usage.seconds:.2f} s, {usage.megabytes:.0f} MB",
        )


def latencies(bench: Bench, model: Path, asked: Sequence[str]) -> list[float]:
    """Milliseconds from sending each word to `translate` until its answer."""
    command = ["translate", f"--model={model}", "--top=10", "--threads=1", "--format=json"]
    pipe, times = subprocess.PIPE, []
    with subprocess.Popen([bench.analogon, *command], stdin=pipe, stdout=pipe) as process:
        assert process.stdin and process.stdout
        # The first answer waits for the model to load.
        for word in ["0", *asked]:
            start = time.perf_counter()
            process.stdin.write(f"{word}\n".encode())
            process.stdin.flush()
            answer = process.stdout.readline()
            times.append(1000 * (time.perf_counter() - start))
            assert json.loads(answer)["status"] != "invalid"
    return times[1:]


def longest(bench: Bench) -> None:
    for kind, benchmark, glue in (("word", DING, ""), ("term", TERMS, " ")):
        parts = test_words(bench, benchmark)
        texts = [glue.join(parts[at : at + 60])[:256] for at in range(0, 900, 9)]
        texts += [glue.join([part] * 256)[:256].strip() for part in ("a", "de", parts[0])]
        times = latencies(bench, bench.built(benchmark), texts)
        row(
            f"a {kind} of 256 characters, `{benchmark.name}`",
            f"median {statistics.median(times):.1f} ms, at most {max(times):.1f} ms",
        )


def polish(count: int) -> Iterator[tuple[str, str]]:
    """Real inflected forms, then the same behind made-up prefixes, with made-up translations.

    A form's first six letters translate as one hashed stem, and the rest as a hashed ending.
    """

    def coin(text: str, length: int) -> str:
        code = zlib.crc32(text.encode())
        letters = ("bcdfghklmnprstvw", "aeiouaei")
        return "".join(letters[i % 2][(code >> 4 * i) % len(letters[i % 2])] for i in range(length))

    forms = sorted(set(POLISH.read_text("utf-8").lower().split()))
    if count < len(forms):
        # Whole runs, so that a form keeps its relatives.
        runs = range(0, len(forms), 500 * len(forms) // count)
        forms = [form for at in runs for form in forms[at : at + 500]]
    pairs = (
        (prefix + form, coin(prefix, len(prefix)) + coin(form[:6], 7) + coin(form[6:], 3))
        for prefix in ("", "vo", "qu")
        for form in forms
    )
    return (pair for pair, _ in zip(pairs, range(count), strict=False))


def scale(bench: Bench, count: int) -> None:
    lexicon, model = bench.work / "large.tsv", bench.work / "large.model"
    held_out = set(random.Random(1).sample(range(count), 3000))
    asked = []
    with lexicon.open("w", encoding="utf-8") as out:
        for at, (form, translation) in enumerate(polish(count + len(held_out))):
            if at in held_out:
                asked.append(form)
            else:
                out.write(f"{form}\t{translation}\n")
    built = bench.run("build", lexicon, "--source=pl", "--target=xx", "-o", model)
    random.Random(1).shuffle(asked)
    slow = statistics.quantiles(latencies(bench, model, asked), n=100)[-1]
    row(
        f"{count:,} source forms",
        f"p99 {slow:.2f} ms a word; built in {built.seconds:.0f} s and {built.megabytes / 1000:.1f} GB",
    )
    model.unlink()


def million(bench: Bench) -> None:
    scale(bench, 1_000_000)


def ten_million(bench: Bench) -> None:
    scale(bench, 10_000_000)


if __name__ == "__main__":
    against_peers, sizes = (words, build, releases, encoder), (start, longest, million, ten_million)
    http = (batches, singles, latency, decisions)
    measure(__doc__, ["Work", "Measured"], *against_peers, library, threads, commands, analogy, *sizes, *http)
