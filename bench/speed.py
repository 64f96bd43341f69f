"""Measures speed and memory through each interface, beside Phonetisaurus (which must be installed)."""

import json
import random
import statistics
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import peer
from sets import Set, references, rows
from timing import Program, arguments, pace

EUROPARL, MUSE, NAMES, DING, TERMS = map(
    Set,
    ("europarl-100k-fr-en", "muse-fr-en", "names-en-zh", "ding-de-en", "terms-fr-en"),
)
POLISH = Path("/usr/share/dict/polish")


def row(work: str, measured: str, target: str = "") -> None:
    print(f"| {work} | {measured} | {target} |", flush=True)


def test_words(program: Program, benchmark: Set) -> list[str]:
    return list(references(benchmark.test(program.data)))


def words(program: Program) -> None:
    for benchmark, top in ((EUROPARL, 1), (MUSE, 1), (NAMES, 10)):
        asked = test_words(program, benchmark)
        ours = program.pace(program.built(benchmark), asked)
        model = peer.trained(benchmark, program.data, program.work)
        theirs = pace(partial(peer.translate, model, top=top), asked)
        row(
            f"`{benchmark.name}`: ten candidates, against Phonetisaurus' {top}",
            f"{ours:.3f} against {theirs:.3f} ms a word: {theirs / ours:.1f} times as fast",
            "3 times" if top == 1 else "2 times",
        )


def threads(program: Program) -> None:
    unknown = [row[0] for row in rows(MUSE.seed(program.data, program.work))][::8]
    one, two = (program.pace(program.built(EUROPARL), unknown, n) for n in (1, 2))
    row(
        "`translate`: two threads against one",
        f"{one / two:.2f} times as fast",
        "1.8 times",
    )


def commands(program: Program) -> None:
    """Whole commands on running text, with the time to start."""
    model, news = program.built(EUROPARL), program.data / "bitext/newstest2009.fr.gz"
    sentences = [row[0] for row in rows(news)]
    for name, text in (("one sentence", sentences[:1]), ("newstest2009", sentences)):
        usage = program.run("annotate", "--model", model, lines=text)
        row(f"`annotate`, {name}", f"{usage.seconds:.2f} s")
    output = program.work / "proposals.csv"
    usage = program.run(
        "enrich", "--model", model, news, "--text", "--force", "--output", output
    )
    row("`enrich --text`, newstest2009, two threads", f"{usage.seconds:.2f} s")


def analogy(program: Program) -> None:
    model = program.work / "analogy.model"
    for benchmark, without, target in (
        (EUROPARL, "spelling,compound,neighbour", "100 µs"),
        (DING, "spelling,compound,neighbour", "200 µs"),
        (DING, "spelling,neighbour", "200 µs"),
    ):
        program.build(benchmark, f"--without={without}", output=model)
        test = benchmark.test(program.data)
        scores = json.loads(
            program.run("eval", "--model", model, "--json", test).output
        )
        row(
            f"`{benchmark.name}`, built `--without {without}`",
            f"{1000 * program.pace(model, test_words(program, benchmark)):.0f} µs a word; top-10"
            f" {scores['top_10']:.1%}, of changed words {scores['changed_top_10']:.1%}",
            target,
        )


def build(program: Program) -> None:
    ours = program.build(MUSE, "--threads=1").seconds
    start = time.perf_counter()
    peer.train(
        MUSE.seed(program.data, program.work), program.work / f"{MUSE.name}.fst", False
    )
    theirs = time.perf_counter() - start
    row(
        "`muse-fr-en`: `build` on one thread, against Phonetisaurus' training",
        f"{ours:.0f} against {theirs:.0f} s: {theirs / ours:.1f} times as fast",
        "4 times",
    )


def start(program: Program) -> None:
    starter = program.work / "starter.model"
    row(
        "building the starter",
        f"{program.run('build', '--starter', '-o', starter).seconds:.1f} s",
        "15 s",
    )
    for name, model in (
        ("the starter", starter),
        ("`ding-de-en`", program.built(DING)),
    ):
        runs = [
            program.run("translate", "--model", model, "Wortschatzlücke")
            for _ in range(3)
        ]
        usage = min(runs, key=lambda usage: usage.seconds)
        row(
            f"loading {name}",
            f"{usage.seconds:.2f} s, {usage.megabytes:.0f} MB",
            "1 s" if model == starter else "0.5 s, 400 MB",
        )


def latencies(program: Program, model: Path, asked: Sequence[str]) -> list[float]:
    """Milliseconds from sending each word to `translate` until its answer."""
    command = [
        "translate",
        f"--model={model}",
        "--top=10",
        "--threads=1",
        "--format=json",
    ]
    pipe, times = subprocess.PIPE, []
    with subprocess.Popen([program.path, *command], stdin=pipe, stdout=pipe) as process:
        assert process.stdin and process.stdout
        for word in ["0", *asked]:
            start = time.perf_counter()
            process.stdin.write(f"{word}\n".encode())
            process.stdin.flush()
            answer = process.stdout.readline()
            times.append(1000 * (time.perf_counter() - start))
            assert json.loads(answer)["status"] != "invalid"
    return times[1:]


def longest(program: Program) -> None:
    for kind, benchmark, glue in (("word", DING, ""), ("term", TERMS, " ")):
        parts = test_words(program, benchmark)
        texts = [glue.join(parts[at : at + 60])[:256] for at in range(0, 900, 9)]
        times = latencies(program, program.built(benchmark), texts)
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
        return "".join(
            letters[i % 2][(code >> 4 * i) % len(letters[i % 2])] for i in range(length)
        )

    forms = sorted(set(POLISH.read_text("utf-8").lower().split()))
    if count < len(forms):
        # Whole runs, so that a form keeps its relatives.
        runs = range(0, len(forms), 500 * len(forms) // count)
        forms = [form for at in runs for form in forms[at : at + 500]]
    pairs = (
        (
            prefix + form,
            coin(prefix, len(prefix)) + coin(form[:6], 7) + coin(form[6:], 3),
        )
        for prefix in ("", "vo", "qu")
        for form in forms
    )
    return (pair for pair, _ in zip(pairs, range(count), strict=False))


def scale(program: Program, count: int) -> None:
    lexicon, model = program.work / "large.tsv", program.work / "large.model"
    held_out = set(random.Random(1).sample(range(count), 3000))
    asked = []
    with lexicon.open("w", encoding="utf-8") as out:
        for at, (form, translation) in enumerate(polish(count + len(held_out))):
            if at in held_out:
                asked.append(form)
            else:
                out.write(f"{form}\t{translation}\n")
    built = program.run("build", lexicon, "--source=pl", "--target=xx", "-o", model)
    random.Random(1).shuffle(asked)
    slow = statistics.quantiles(latencies(program, model, asked), n=100)[-1]
    row(
        f"{count:,} source forms",
        f"p99 {slow:.2f} ms a word; built in {built.seconds:.0f} s and {built.megabytes / 1000:.1f} GB",
        "p99 5 ms" if count <= 1_000_000 else "p99 20 ms, 16 GB",
    )
    model.unlink()


def million(program: Program) -> None:
    scale(program, 1_000_000)


def ten_million(program: Program) -> None:
    scale(program, 10_000_000)


def service(program: Program) -> None:
    script = Path(__file__).with_name("service.py")
    options = [f"--analogon={program.path}", f"--work={program.work}"]
    model = f"--model={program.built(EUROPARL)}"
    subprocess.run([sys.executable, script, program.data, *options, model], check=True)


def main() -> None:
    parts = [
        words,
        threads,
        commands,
        analogy,
        build,
        start,
        longest,
        million,
        ten_million,
        service,
    ]
    program, names = arguments(__doc__, [part.__name__ for part in parts])
    print("| Work | Measured | Target |\n| --- | --- | --- |", flush=True)
    for part in parts:
        if part.__name__ in names:
            part(program)


if __name__ == "__main__":
    main()
