"""Measures `analogon learn`: its lexicon's worth, its speed against fast_align, and how it scales."""

import gettext
import os
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from harness import Argument, Bench, Run, arguments, header, lines, percent, row, run, write
from sets import EUROPARL

LOCALES = Path("/usr/share/locale")
SCORES = ["Test words", "Top-1", "Top-1, changed", "Top-10"]


@dataclass
class Learning:
    bench: Bench
    fast_align: Path

    def europarl(self) -> list[Path]:
        return [self.bench.data / f"bitext/europarl-100k.{side}.gz" for side in ("fr", "en")]

    def align_both_ways(self, text: Path) -> list[Run]:
        return [run(self.fast_align, "-i", text, "-d", "-o", "-v", *way) for way in ([], ["-r"])]

    def build(self, lexicon: Path, pair: list[str], words: Path) -> Path:
        model = self.bench.work / "scored.model"
        self.bench.run("build", lexicon, "--source", pair[0], "--target", pair[1], "--vocabulary", words, "-o", model)
        return model

    def scores(self, model: Path, test: Path) -> list[str]:
        scores = self.bench.scores(model, test)
        return [scores["words"], *(percent(scores[name]) for name in ("top_1", "changed_top_1", "top_10"))]

    def accuracy(self) -> None:
        """The learned lexicon against the set's seed, on the set's test words."""
        data, work = self.bench.data, self.bench.work
        test, learned = EUROPARL.test(data), work / "europarl.tsv"
        self.bench.run("learn", *self.europarl(), "--output", learned)
        words = {line.split("\t")[0] for line in lines(test)}
        write(learned, [line for line in lines(learned) if line.split("\t")[0] not in words])
        # fast_align often links a verb to its auxiliary alone, and the references inherit that.
        common = dict(Counter(" ".join(lines(self.europarl()[1])).split()).most_common(100))
        content = write(work / "content.tsv", (line for line in lines(test) if line.split("\t")[1] not in common))
        header("References", "Lexicon", *SCORES)
        for name, lexicon in ("fast_align", EUROPARL.seed(data, work)), ("`learn`", learned):
            model = self.build(lexicon, EUROPARL.languages, data / "english.tsv.gz")
            row("all", name, *self.scores(model, test))
            row("content words", name, *self.scores(model, content))

    def speed(self) -> None:
        """All that `learn` does, against fast_align's two runs without symmetrisation. Both use every core."""
        both = write(self.bench.work / "both.txt", map(" ||| ".join, zip(*map(lines, self.europarl()), strict=True)))
        learn: list[Argument] = ["learn", both, "--tokenised", "--output", self.bench.work / "timed.tsv"]
        ours, theirs = self.bench.run(*learn, "--alignments", os.devnull), self.align_both_ways(both)
        table = self.bench.run(*learn, "--phrase-table", os.devnull)
        seconds = sum(way.seconds for way in theirs)
        header("Program", "Seconds", "Peak MB", "Speed")
        row("fast_align", f"{seconds:.1f}", f"{max(way.megabytes for way in theirs):.0f}", "1")
        row("`learn`", f"{ours.seconds:.1f}", f"{ours.megabytes:.0f}", f"{seconds / ours.seconds:.1f}")
        row("`learn --phrase-table`", f"{table.seconds:.1f}", f"{table.megabytes:.0f}", "")

    def scale(self) -> None:
        """Europarl, and ten copies in each of which all rare words are new."""
        texts = [lines(path) for path in self.europarl()]
        paths = [self.bench.work / f"copies.{side}" for side in ("fr", "en")]
        header("Pairs", "Source words", "Seconds", "Peak MB")
        for copies in 1, 10:
            words = [grow(text, copies, path) for text, path in zip(texts, paths, strict=True)]
            done = self.bench.run("learn", *paths, "--output", self.bench.work / "timed.tsv")
            row(f"{copies * len(texts[0]):,}", f"{words[0]:,}", f"{done.seconds:.1f}", f"{done.megabytes:.0f}")

    def catalogues(self) -> None:
        """8,000 software messages, scored on the words that only the other messages have."""
        header("Direction", "Messages in all", *SCORES)
        for language in "fi", "tr":
            pairs = messages(LOCALES / language)
            for pair, step in ([language, "en"], 1), (["en", language], -1):
                text = [" ||| ".join(sides[::step]) for sides in pairs]
                row("-".join(pair), f"{len(text):,}", *self.small_scores(text, pair))

    def small_scores(self, text: list[str], pair: list[str]) -> list[str]:
        work = self.bench.work
        lexicon, words, tokens = (work / name for name in ("small.tsv", "words", "tokens"))
        learn = ["learn", "--source", pair[0], "--target", pair[1]]
        self.bench.run(*learn, write(work / "whole.txt", text), "--lowercase", "--tokens", tokens, "-o", os.devnull)
        self.bench.run(*learn, write(work / "part.txt", text[:8000]), "--vocabulary", words, "-o", lexicon)
        seen = {word for line in lines(tokens)[:8000] for word in line.split("|||")[0].split()}
        write(tokens, [line for line in lines(tokens) if line != " ||| "])
        test = [
            f"{word}\t{translation}"
            for word, links in self.reference_links(tokens).items()
            if word not in seen and word.isalpha() and links.total() >= 3
            for translation, count in links.items()
            if count >= 0.1 * links.total() and translation.isalpha()
        ]
        return self.scores(self.build(lexicon, pair, words), write(work / "test.tsv", test))

    def reference_links(self, tokens: Path) -> dict[str, Counter[str]]:
        """fast_align's intersected links, so that `learn` does not mark its own work."""
        ways = [way.lines for way in self.align_both_ways(tokens)]
        links: dict[str, Counter[str]] = defaultdict(Counter)
        for line, forward, backward in zip(lines(tokens), *ways, strict=True):
            source, target = (side.split() for side in line.split("|||"))
            for link in sorted(set(forward.split()) & set(backward.split())):
                i, j = map(int, link.split("-"))
                links[source[i]][target[j]] += 1
        return links


def grow(text: list[str], copies: int, path: Path) -> int:
    """Writes copies of a text, each with its own cipher on rare words. Returns the vocabulary's size."""
    counts = Counter(word for line in text for word in line.split())
    letters = "abcdefghijklmnopqrstuvwxyz"
    ciphers = [str.maketrans(letters, letters[n:] + letters[:n]) for n in range(copies)]
    spellings = [
        {word: word if count >= 20 else word.translate(cipher) for word, count in counts.items()} for cipher in ciphers
    ]
    write(path, (" ".join(map(new.__getitem__, line.split())) for new in spellings for line in text))
    return len({word for new in spellings for word in new.values()})


def messages(folder: Path) -> list[tuple[str, str]]:
    """The distinct (translation, English) pairs of a locale's catalogues, shuffled."""
    pairs = set()
    # The ISO catalogues are lists of names.
    for path in folder.glob("LC_MESSAGES/*.mo"):
        if not path.name.startswith("iso_"):
            with path.open("rb") as file:
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
            for key, text in catalogue.items():
                if isinstance(key, str) and key not in ("", text) and "|||" not in key + text:
                    pairs.add((" ".join(text.split()), " ".join(key.split("\x04")[-1].split())))
    if len(pairs) < 12000:
        raise SystemExit(f"{folder} has only {len(pairs)} messages: install more catalogues")
    return random.Random(1).sample(sorted(pairs), len(pairs))


def main() -> None:
    parts = ["accuracy", "speed", "scale", "catalogues"]
    bench, given = arguments(__doc__, parts, fast_align="the program")
    for part in given.only:
        getattr(Learning(bench, given.fast_align), part)()


if __name__ == "__main__":
    main()
