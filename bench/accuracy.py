"""Measures accuracy, calibration and time on every set, beside Phonetisaurus if it is installed."""

import json
from typing import Any

import peer
from sets import Set, references, rows, top_1
from timing import Program, arguments, table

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


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def peer_scores(program: Program, benchmark: Set) -> list[str]:
    """Its top-1 as it is, and with its ten best reordered to put vocabulary words first."""
    if benchmark in WITHOUT_PEER or not peer.installed():
        return ["", ""]
    accepted = references(benchmark.test(program.data))
    model = peer.trained(benchmark, program.data, program.work)
    answers = peer.translate(model, list(accepted), 10)
    scores = [top_1(answers, accepted)]
    if vocabulary := benchmark.vocabulary(program.data):
        listed = {row[0] for row in rows(vocabulary)}
        for candidates in answers.values():
            candidates.sort(key=lambda candidate: candidate not in listed)
        scores.append(top_1(answers, accepted))
    return [*(f"{whole:.1f} ({changed:.1f})" for whole, changed in scores), ""][:2]


def main() -> None:
    sets = {benchmark.name: benchmark for benchmark in WORDS + WITHOUT_PEER + SMALL}
    program, names = arguments(__doc__, list(sets))
    accuracy, confidence, methods = [], [], []
    for name in names:
        benchmark = sets[name]
        built = program.build(benchmark)
        model, test = program.model(benchmark), benchmark.test(program.data)
        scores: dict[str, Any] = json.loads(
            program.run("eval", "--model", model, "--json", "--pool", test).output
        )
        tops = [
            f"{percent(scores[top])} ({percent(scores['changed_' + top])})"
            for top in ("top_1", "top_10")
        ]
        cost = [
            f"{program.pace(model, list(references(test))):.2f}",
            f"{built.seconds:.0f} s, {built.megabytes / 1000:.1f} GB",
        ]
        accuracy.append([name, *tops, *peer_scores(program, benchmark), *cost])
        confidence.append(
            [name, f"{scores['calibration_error']:.3f}", percent(scores["recall"])]
            + [
                f"{percent(at['precision'])} on {percent(at['coverage'])}"
                for at in scores["thresholds"]
            ]
        )
        first, only = scores["methods"], scores["pool"]["only"]
        if benchmark not in SMALL:
            methods.append(
                [name, percent(scores["pool"]["right"])]
                + [
                    f"{percent(first.get(m, 0))} / {percent(only.get(m, 0))}"
                    for m in METHODS
                ]
            )
    peers = ["Phonetisaurus top-1", "with vocabulary"]
    table(["Set", "top-1", "top-10", *peers, "ms a word", "build"], accuracy)
    least = [f"≥ {least}" for least in (0.3, 0.5, 0.7, 0.9)]
    table(["Set", "calibration error", "answered", *least], confidence)
    table(["Set", "right in pool", *METHODS], methods)


if __name__ == "__main__":
    main()
