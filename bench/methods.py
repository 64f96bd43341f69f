"""Sets the published methods beside the default path, on a fixed sample of test words."""

import json
import random
import re
from dataclasses import dataclass

from harness import Bench, Run, arguments, header, joined, percent, row
from sets import EUROPARL, NAMES, Set, references

METHODS = {
    "default": "",
    "full-tc": "--search full-tc",
    "full-tc-vocabulary": "--search full-tc --select vocabulary",
    "full-tc-sampling": "--search full-tc --solver sampling",
    "samp-tc-sampling": "--search samp-tc --solver sampling",
    "neighbours-lepage": "--search neighbours --solver lepage --select vocabulary",
    "base1": "--baseline base1",
    "base2": "--baseline base2",
}
STATISTICS = re.compile(r"(\d+) cut short; a word had (\S+) analogies, (\S+) equations")


def candidates(run: Run) -> dict[str, list[str]]:
    results = map(json.loads, run.lines)
    return {result["word"]: [candidate["text"] for candidate in result["candidates"]] for result in results}


@dataclass
class Sample:
    bench: Bench
    benchmark: Set
    size: int

    def __post_init__(self) -> None:
        self.accepted = references(self.benchmark.test(self.bench.data))
        self.words = random.Random(1).sample(sorted(self.accepted), self.size)

    def translate(self, flags: str, words: list[str], top: int) -> Run:
        command = ["translate", f"--model={self.bench.built(self.benchmark)}", "--threads=1", "--format=json"]
        return self.bench.run(*command, f"--top={top}", *flags.split(), stdin=joined(words))

    def right(self, answers: dict[str, list[str]], top: int) -> set[str]:
        return {word for word, found in answers.items() if self.accepted[word].intersection(found[:top])}

    def compare(self, flags: str) -> list[str]:
        run = self.translate(flags, self.words, 100)
        answers = candidates(run)
        counts = [sum(not found for found in answers.values())] + [len(self.right(answers, k)) for k in (1, 10, 100)]
        analogies, equations, cut = "", "", "0"
        if not flags.startswith("--search"):
            # These are too quick to time on a sample.
            run = self.translate(flags, list(self.accepted), 10)
        elif found := STATISTICS.search(run.log):
            cut, analogies, equations = found.groups()
        milliseconds = 1000 * (run.seconds - self.translate(flags, [], 10).seconds) / len(run.lines)
        return [analogies, equations, *(percent(count / self.size) for count in counts), cut, f"{milliseconds:.3g}"]

    def exclusive(self) -> list[str]:
        """Percent right by the exhaustive search and not by the default path, at three depths."""
        default = self.right(candidates(self.translate("", self.words, 100)), 100)
        exhaustive = candidates(self.translate(METHODS["full-tc"], self.words, 65535))
        return [percent(len(self.right(exhaustive, top) - default) / self.size) for top in (10, 100, 65535)]


def main() -> None:
    bench, given = arguments(__doc__, [*METHODS, "exclusive"])
    header("Set", "Method", "Analogies", "Equations", "Silent", "Top-1", "Top-10", "Top-100", "Cut short", "ms a word")
    for benchmark in EUROPARL, NAMES:
        for name in filter(given.only.__contains__, METHODS):
            row(benchmark.name, name, *Sample(bench, benchmark, 200).compare(METHODS[name]))
    if "exclusive" in given.only:
        header("Set", "Among its first 10", "Among its first 100", "At any rank")
        for benchmark in EUROPARL, NAMES:
            row(benchmark.name, *Sample(bench, benchmark, 1000).exclusive())


if __name__ == "__main__":
    main()
