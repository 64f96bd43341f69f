"""Decodes with Moses, with and without the fallback: newstest2009, hostile tokens, and two other languages."""

import dataclasses
import json
import os
import shutil
from collections import Counter
from pathlib import Path

from harness import Bench, arguments, header, joined, lines, row, write
from learn import LOCALES, messages
from moses import FOLDER, System, escape, unescape
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest, Result
from serving import Server

MARK_UP = {"mark-up": [], "phrases": ["--phrases", "--rare=0"], "rare": ["--phrases"]}
ROUTES = [*MARK_UP, "table", "hook", "replace", "oracle"]
HOSTILE = [
    *("a|b", "a||b", "|||", "a|b|c|d|e", "<", ">", "<a", "<a>", "</a>", "<>", "[x]", "[", "]", '"', "'"),
    *('futilité"s', "futilité's", "futilités\\", "futilités|x", "[futilités]", "futilitéspan=", "&", "&amp;"),
    *("<s>", "</s>", "<unk>", "<seg", "<dlt", "$(x)", "-futilités", "futilité\u00a0s"),
    *('<n translation="a||">b</n>', '<n translation="[a]">b</n>'),
]


def compare(outputs: dict[str, list[str]], references: list[str]) -> dict[str, list[str]]:
    """BLEU and chrF, with the change from the first output and its p by paired bootstrap."""
    metrics = {"BLEU": BLEU(tokenize="none", force=True), "chrF": CHRF()}
    _, scores = PairedTest(list(outputs.items()), metrics, [references], test_type="bs")()
    cells: dict[str, list[str]] = {name: [] for name in outputs}
    for metric in "BLEU", "chrF2":
        results = [result for result in scores[metric] if isinstance(result, Result)]
        for name, result in zip(outputs, results, strict=True):
            change = f" ({result.score - results[0].score:+.2f}, p={result.p_value or 0:.3f})"
            cells[name].append(f"{result.score:.2f}" + ("" if result is results[0] else change))
    return cells


def spoiled(unknown: list[list[str]], output: list[str], references: list[str]) -> str:
    """Of the unknown words that the reference has unchanged, those that the output lacks."""
    rightly = lost = 0
    for words, line, reference in zip(unknown, output, references, strict=True):
        copied = Counter(filter(str.isalpha, words)) & Counter(reference.split())
        rightly += copied.total()
        lost += (copied - Counter(line.split())).total()
    return f"{lost} of {rightly}"


def by_oracle(system: System) -> list[str]:
    """Puts in each unknown word's first candidate that the reference has, if one of its ten is: the most that ranking could give."""
    words = sorted({word for words in system.unknown for word in words if word.isalpha()})
    answers = system.bench.run("translate", "-m", system.model, "--format=json", "--top=10", stdin=joined(words)).lines
    offers = {one["word"]: [found["text"].lower() for found in one["candidates"]] for one in map(json.loads, answers)}

    def best(token: str, reference: str) -> str:
        word = token.removeprefix("UNK")
        choices = [word, *offers.get(word, [])] if word != token else []
        return next((escape(choice) for choice in choices if f" {choice} " in f" {reference} "), word)

    lines_and_references = zip(system.marked, system.references, strict=True)
    return [" ".join(best(token, reference) for token in line.split()) for line, reference in lines_and_references]


def decode(system: System, route: str, text: str) -> list[str]:
    if route == "table":
        return system.by_table(text)
    if route == "hook":
        with Server(system.bench, model=system.model) as server:
            return system.by_hook(text, server.port)
    return system.by_mark_up(text, *MARK_UP[route])


def report(system: System, routes: list[str]) -> None:
    marked = system.marked
    outputs = {"none": [unescape(line.replace("UNK", "")) for line in marked]}
    for route in routes:
        repair = {"replace": System.by_replacing, "oracle": by_oracle}.get(route)
        output = repair(system) if repair else decode(system, route, joined(system.source))
        outputs[route] = list(map(unescape, output))

    def affected(text: list[str]) -> list[str]:
        return [line for line, unknown in zip(text, system.unknown, strict=True) if unknown]

    on_affected = compare({route: affected(output) for route, output in outputs.items()}, affected(system.references))
    on_all = compare(outputs, system.references)
    sizes = f"{len(affected(marked)):,} sentences with an unknown word", f"all {len(marked):,}"
    header("Fallback", *(f"{metric}, {size}" for size in sizes for metric in ("BLEU", "chrF")), "Right copies spoiled")
    for route, output in outputs.items():
        row(route, *on_affected[route], *on_all[route], spoiled(system.unknown, output, system.references))


def check_hostile(system: System) -> None:
    text = [line for token in HOSTILE for line in (token, f"les {token} et futilités {token}")]
    outputs = {route: decode(system, route, joined(text)) for route in ("table", "hook")}
    outputs |= {f"{route}, no last newline": decode(system, route, "\n".join(text)) for route in MARK_UP}
    with Server(system.bench, model=system.model) as stopped:
        pass
    outputs["hook, service down"] = system.by_hook(joined(text), stopped.port)
    header("Route", "Hostile lines in", "Lines out that are not empty")
    for route, output in outputs.items():
        row(route, len(text), sum(bool(line.strip()) for line in output))


def of_catalogues(bench: Bench, programs: Path, language: str) -> System:
    """Trained on a locale's software messages of four tokens or more, and tested on 1,500 others."""
    work = bench.work / language
    # The installed messages may have changed, and an old table would then have seen the test.
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    whole, tokens = write(work / "whole", map(" ||| ".join, messages(LOCALES / language))), work / "tokens"
    bench.run("learn", whole, "--lowercase", f"--source={language}", "--tokens", tokens, "--output", os.devnull)
    pairs = [pair for line in lines(tokens) if len((pair := line.split(" ||| "))[0].split()) >= 4]
    texts = (
        [write(work / f"{name}.{side}", (unescape(pair[side]) for pair in part)) for side in (0, 1)]
        for name, part in (("training", pairs[1500:]), ("test", pairs[:1500]))
    )
    return System(dataclasses.replace(bench, work=work), programs, language, *texts)


def main() -> None:
    bench, given = arguments(__doc__, [*ROUTES, "encoder", "hostile", "catalogues"], moses=FOLDER)
    system = System.french(bench, given.moses, "newstest2009")
    if routes := [route for route in ROUTES if route in given.only]:
        report(system, routes)
    if "encoder" in given.only:
        report(dataclasses.replace(system, encoder="sentence-transformers/LaBSE"), ["phrases", "rare", "oracle"])
    if "hostile" in given.only:
        check_hostile(system)
    for language in ["fi", "tr"] if "catalogues" in given.only else []:
        report(of_catalogues(bench, given.moses, language), list(MARK_UP))


if __name__ == "__main__":
    main()
