"""Measures accuracy, calibration and time on every set, beside Phonetisaurus if it is installed."""

import peer
from harness import Bench, arguments, header, percent, row
from sets import Set, references, rows, top_1

WORDS = [
    Set(folder)
    for folder in (
        "europarl-100k-fr-en",
        "europarl-10k-fr-en",
        "muse-fr-en",
        "muse-de-en",
        "muse-tr-en",
        "muse-en-de",
        "names-en-zh",
    )
]
SMALL = [
    Set(folder, pairs, no_vocabulary=True)
    for folder in ("europarl-100k-fr-en", "muse-fr-en", "muse-de-en", "names-en-zh")
    for pairs in (500, 2000)
]
# Respelling cannot translate these, and the peer would train on them for an hour.
WITHOUT_PEER = [
    Set("ding-de-en"),
    Set("terms-fr-en"),
    Set("glossary-2k-fr-en"),
    Set("glossary-2k-fr-en", no_vocabulary=True),
]
METHODS = ["analogy", "compound", "spelling", "phrase", "neighbour", "copy"]


def peer_scores(bench: Bench, benchmark: Set) -> list[str]:
    """Its top-1 as it is, and with its ten best reordered to put vocabulary words first."""
    if benchmark in WITHOUT_PEER or not peer.installed():
        return ["", ""]
    accepted = references(benchmark.test(bench.data))
    model = peer.trained(benchmark, bench.data, bench.work)
    answers = peer.translate(model, list(accepted), 10)
    scores = [top_1(answers, accepted)]
    if vocabulary := benchmark.vocabulary(bench.data):
        listed = {row[0] for row in rows(vocabulary)}
        for candidates in answers.values():
            candidates.sort(key=lambda candidate: candidate not in listed)
        scores.append(top_1(answers, accepted))
    return [*(f"{whole:.1f} ({changed:.1f})" for whole, changed in scores), ""][:2]


def table(names: list[str], body: list[list[str]]) -> None:
    header(*names)
    for cells in body:
        row(*cells)


def main() -> None:
    sets = {benchmark.name: benchmark for benchmark in WORDS + WITHOUT_PEER + SMALL}
    bench, given = arguments(__doc__, sets)
    accuracy, confidence, methods = [], [], []
    for name in given.only:
        benchmark = sets[name]
        built = bench.build(benchmark)
        model, test = bench.model(benchmark), benchmark.test(bench.data)
        scores = bench.scores(model, test, "--pool")
        tops = [f"{percent(scores[top])} ({percent(scores['changed_' + top])})" for top in ("top_1", "top_10")]
        cost = [
            f"{bench.pace(model, list(references(test))):.2f}",
            f"{built.seconds:.0f} s, {built.megabytes / 1000:.1f} GB",
        ]
        accuracy.append([name, *tops, *peer_scores(bench, benchmark), *cost])
        confidence.append(
            [name, f"{scores['calibration_error']:.3f}", percent(scores["recall"])]
            + [f"{percent(at['precision'])} on {percent(at['coverage'])}" for at in scores["thresholds"]]
        )
        first, only = scores["methods"], scores["pool"]["only"]
        if benchmark not in SMALL:
            methods.append(
                [name, percent(scores["pool"]["right"])]
                + [f"{percent(first.get(m, 0))} / {percent(only.get(m, 0))}" for m in METHODS]
            )
    peers = ["Phonetisaurus top-1", "with vocabulary"]
    table(["Set", "top-1", "top-10", *peers, "ms a word", "build"], accuracy)
    least = [f"≥ {least}" for least in (0.3, 0.5, 0.7, 0.9)]
    table(["Set", "calibration error", "answered", *least], confidence)
    table(["Set", "right in pool", *METHODS], methods)


if __name__ == "__main__":
    main()
