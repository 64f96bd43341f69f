"""Measures what a sentence adds: how often an unknown word's first candidate is in the reference, on cased news."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import Bench, arguments, header, joined, lines, pace, percent, row
from moses import FOLDER, System, unescape

SETS = {"newstest2008": "news-test2008", "newstest2009": "newstest2009"}
COLUMNS = {"the word alone": 1, "its sentence": 2, "and Moses' translation": 3}


@dataclass(frozen=True)
class Case:
    """An unknown word as its sentence has it; that sentence; the translation with a gap; and the reference."""

    cells: tuple[str, str, str]
    reference: str

    def accepts(self, candidate: str) -> bool:
        return f" {candidate.lower()} " in f" {self.reference} "


def cases(system: System, cased: Path) -> Iterator[Case]:
    sentences = zip(system.unknown, lines(cased), system.marked, system.references, strict=True)
    for words, sentence, output, reference in sentences:
        tokens = unescape(output).split()
        for word in filter(str.isalpha, dict.fromkeys(words)):
            found = re.search(rf"\b{word}\b", sentence, re.IGNORECASE)
            if found and f"UNK{word}" in tokens:
                at = tokens.index(f"UNK{word}")
                gapped = " ".join([*tokens[:at], "___", *tokens[at + 1 :]]).replace("UNK", "")
                yield Case((found[0], sentence, gapped), reference)


def translate(bench: Bench, model: Path, asked: Sequence[str]) -> list[str]:
    flags = ["--context", "--format=json", "--top=10", "--threads=1"]
    return bench.run("translate", "--model", model, *flags, stdin=joined(asked)).lines


def kind(word: str, first: str, right: str) -> str:
    if word in (first, right):
        return "it should have stayed" if right == word else "it stayed, and should not have"
    return "another form of the word" if first[:4] == right[:4] else "another word"


def report(system: System, cased: Path) -> None:
    found = list(cases(system, cased))
    header(f"{len(found):,} unknown words, given", "first is in the reference", "avoidable errors left", "ms a word")
    avoidable, kinds = 0, Counter[str]()
    for name, count in COLUMNS.items():
        asked = ["\t".join(case.cells[:count]) for case in found]
        answers = list(map(json.loads, translate(system.bench, system.model, asked)))
        right = [
            [case.accepts(candidate["text"]) for candidate in answer["candidates"]]
            for case, answer in zip(found, answers, strict=True)
        ]
        firsts = sum(any(marks[:1]) for marks in right)
        if count == 1:
            reachable = sum(map(any, right))
            avoidable = reachable - firsts
            for case, answer, marks in zip(found, answers, right, strict=True):
                if any(marks) and not marks[0]:
                    texts = [candidate["text"].lower() for candidate in answer["candidates"]]
                    kinds[kind(case.cells[0].lower(), texts[0], texts[marks.index(True)])] += 1
        time = pace(partial(translate, system.bench, system.model), asked)
        row(name, percent(firsts / len(found)), percent((reachable - firsts) / avoidable), f"{time:.2f}")
    header("The avoidable errors of the word alone", "Share")
    for name, count in kinds.most_common():
        row(name, percent(count / avoidable))


def main() -> None:
    bench, given = arguments(__doc__, SETS, moses=FOLDER, cased="testsets/fra-eng of Helsinki-NLP/OPUS-MT-testsets")
    for name in given.only:
        report(System.french(bench, given.moses, name), given.cased / f"{SETS[name]}.fra")


if __name__ == "__main__":
    main()
