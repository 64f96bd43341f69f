"""A Moses into English, and the fallback made from the same text.

The phrase table, the language model and the translation with no fallback are kept in the work folder: delete them to renew them.
"""

import heapq
import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from harness import Argument, Bench, joined, lines, run, write

FOLDER = "the folder of moses and lmplz"
HOOK = Path(__file__).resolve().parent.parent / "hooks/moses"
ENTITIES = {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;"}
ENTITIES |= {"[": "&#91;", "]": "&#93;"}

# Tuned on newstest2008 with no fallback. From the defaults, tune.py arrives within 0.05 of each.
WEIGHTS = {
    "WordPenalty0": [-0.84],
    "PhrasePenalty0": [0.03],
    "Distortion0": [0.52],
    "LM": [0.5],
    "TM": [0.12, 0.42, 0.45, 0.32],
}
BACK_OFF_WEIGHT = 10.0

CONFIGURATION = """
[input-factors]
0
[mapping]
0 T 0
{mapping}
[distortion-limit]
6
[search-algorithm]
1
[cube-pruning-pop-limit]
100
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
Distortion
KENLM name=LM factor=0 path={language_model} order=4
PhraseDictionaryMemory name=TM num-features=4 input-factor=0 output-factor=0 path={table}
{feature}
[weight]
UnknownWordPenalty0= 1
{weights}
"""

Weights = dict[str, list[float]]


def escape(text: str) -> str:
    return "".join(ENTITIES.get(character, character) for character in text)


def unescape(text: str) -> str:
    for character, entity in reversed(ENTITIES.items()):
        text = text.replace(entity, character)
    return text


def filter_table(whole: Path, text: list[str]) -> Iterator[str]:
    """The rows that can apply to `text`: for each source, the 30 with the highest product of scores."""
    sentences = [escape(line).split() for line in text]
    phrases = {" ".join(words[at : at + n]) for words in sentences for at in range(len(words)) for n in range(1, 8)}

    def merit(line: str) -> float:
        a, b, c, d = map(float, line.split(" ||| ")[2].split())
        return a * b * c * d

    with whole.open(encoding="utf-8") as table:
        for source, rows in itertools.groupby(table, lambda line: line[: line.index(" ||| ")]):
            if source in phrases:
                yield from map(str.rstrip, heapq.nlargest(30, rows, merit))


@dataclass
class System:
    """Moses with its table cut down to one test set. Each file is made when it is first needed."""

    bench: Bench
    programs: Path
    language: str
    training: list[Path]
    test: list[Path]
    encoder: str | None = field(default=None, kw_only=True)

    @classmethod
    def french(cls, bench: Bench, programs: Path, test: str) -> Self:
        """Trained on Europarl."""
        texts = ([bench.data / f"bitext/{name}.{side}.gz" for side in ("fr", "en")] for name in ("europarl-100k", test))
        return cls(bench, programs, "fr", *texts)

    @cached_property
    def source(self) -> list[str]:
        return lines(self.test[0])

    @cached_property
    def references(self) -> list[str]:
        return lines(self.test[1])

    @cached_property
    def known(self) -> set[str]:
        return {unescape(line.split(" ||| ")[0]) for line in lines(self.table)}

    @cached_property
    def unknown(self) -> list[list[str]]:
        """By sentence."""
        return [[word for word in line.split() if word not in self.known] for line in self.source]

    @cached_property
    def whole_table(self) -> Path:
        path, lexicon = self.bench.work / "table", self.bench.work / "lexicon.tsv"
        if not path.exists():
            self.bench.run("learn", *self.training, "--tokenised", "--output", lexicon, "--phrase-table", path)
        return path

    @cached_property
    def table(self) -> Path:
        path = self.bench.work / f"{self.test[0].name}.table"
        return path if path.exists() else write(path, list(filter_table(self.whole_table, self.source)))

    @cached_property
    def language_model(self) -> Path:
        path = self.bench.work / "en.arpa"
        if not path.exists():
            text = escape(joined(lines(self.training[1])))
            options: list[Argument] = ["-o", 4, "-S", "500M", "-T", self.bench.work, "--prune", 0, 0, 1]
            write(path, run(self.programs / "lmplz", *options, stdin=text).lines)
        return path

    @cached_property
    def model(self) -> Path:
        path, vocabulary = (
            self.bench.work / f"fallback{'-encoder' * bool(self.encoder)}.model",
            self.bench.data / "english.tsv.gz",
        )
        if not self.bench.is_current(path):
            lexicon, languages = self.whole_table.with_name("lexicon.tsv"), [f"--source={self.language}", "--target=en"]
            texts: list[Argument] = ["--vocabulary", vocabulary, "--parallel-text", *self.training]
            space = [f"--encoder={self.encoder}"] if self.encoder else []
            self.bench.run("build", lexicon, *languages, *texts, *space, "-o", path)
        return path

    def decode(
        self, text: str, *flags: Argument, second: str = "", back_off: bool = False, weights: Weights = WEIGHTS
    ) -> list[str]:
        """Decodes escaped text. `second` describes a second table, which is called OOV among the `weights`."""
        if back_off:
            weights = weights | {"OOV": [BACK_OFF_WEIGHT]}
        configuration = CONFIGURATION.format(
            language_model=self.language_model,
            table=self.table,
            mapping=second and "1 T 1" + "\n[decoding-graph-backoff]\n0\n1" * back_off,
            feature=second and f"{second} name=OOV num-features={len(weights['OOV'])} input-factor=0 output-factor=0",
            weights=joined(f"{name}= {' '.join(map(str, values))}" for name, values in weights.items()),
        )
        ini = write(self.bench.work / "moses.ini", [configuration])
        moses: list[Argument] = [self.programs / "moses", "-f", ini, "-v", 0, "-threads", os.cpu_count() or 1]
        return run(*moses, *flags, stdin=text).lines

    @cached_property
    def marked(self) -> list[str]:
        """Its translation with no fallback, and `UNK` before each unknown word."""
        path = self.bench.work / f"{self.test[0].name}.marked"
        return lines(path if path.exists() else write(path, self.decode(escape(joined(self.source)), "-mark-unknown")))

    def annotate(self, text: str, *flags: str) -> str:
        return self.bench.run("annotate", "--model", self.model, "--known", self.whole_table, *flags, stdin=text).output

    def by_mark_up(self, text: str, *flags: str) -> list[str]:
        return self.decode(self.annotate(text, *flags), "-xml-input", "inclusive")

    def second_table(self, rows: Sequence[str]) -> str:
        return f"PhraseDictionaryMemory path={write(self.bench.work / 'oov.table', sorted(set(rows)))}"

    def by_table(self, text: str) -> list[str]:
        words = joined(sorted(set(text.replace("\n", " ").split(" ")) - self.known - {""}))
        rows = self.bench.run("translate", "--model", self.model, "--format=phrase-table", stdin=escape(words)).lines
        return self.decode(escape(text), second=self.second_table(rows), back_off=True)

    def by_hook(self, text: str, port: int) -> list[str]:
        hook = f"PhraseDictionaryTransliteration path=http://127.0.0.1:{port} script-dir={HOOK} moses-dir=-"
        hook += f" external-dir={self.bench.analogon.parent} input-lang={self.language} output-lang=en"
        return self.decode(escape(text), second=hook, back_off=True)

    def by_replacing(self) -> list[str]:
        return self.bench.run("replace", "--model", self.model, stdin=joined(self.marked)).lines
