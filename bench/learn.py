"""Measures `analogon learn`: its lexicon's worth, its speed against fast_align, and how it scales."""

import argparse
import gettext
import gzip
import json
import os
import random
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

Argument = str | Path | int


def lines(path: Path) -> list[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="\n") as text:
        return [line.removesuffix("\n") for line in text]


def write(path: Path, rows: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(row + "\n" for row in rows)
    return path


def run(*command: Argument, stdin: str = "") -> str:
    """The output of a command that must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise SystemExit(
            f"{command[0]} failed with {done.returncode}: {done.stderr[-2000:]}"
        )
    return done.stdout


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def measure(*command: Argument, threads: int) -> tuple[float, float]:
    """Seconds by the clock, and peak megabytes."""
    # GNU time, as a child of this process would start with its peak.
    timed = ["/usr/bin/time", "--format=%M", *map(str, command)]
    start = time.perf_counter()
    done = subprocess.run(
        timed,
        env=os.environ | {"OMP_NUM_THREADS": str(threads)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000


@dataclass
class Bench:
    analogon: Path
    fast_align: Path
    data: Path
    work: Path
    locale: Path
    threads: int

    def europarl(self) -> list[Path]:
        return [self.data / f"bitext/europarl-100k.{side}.gz" for side in ("fr", "en")]

    def scores(
        self, lexicon: Path, pair: list[str], words: Path, test: Path
    ) -> list[str]:
        model = self.work / "scored.model"
        languages = ["--source", pair[0], "--target", pair[1]]
        run(
            self.analogon,
            "build",
            lexicon,
            *languages,
            "--vocabulary",
            words,
            "--output",
            model,
        )
        return self.rescore(test)

    def rescore(self, test: Path) -> list[str]:
        """The scores of the model that was built last."""
        model = self.work / "scored.model"
        scores = json.loads(
            run(self.analogon, "eval", "--model", model, "--json", test)
        )
        names = ("top_1", "changed_top_1", "top_10")
        return [scores["words"], *(f"{100 * scores[name]:.1f}" for name in names)]

    def accuracy(self) -> None:
        """The learned lexicon against the set's seed, on the set's test words."""
        folder, learned = self.data / "europarl-100k-fr-en", self.work / "europarl.tsv"
        test = folder / "test.tsv.gz"
        run(self.analogon, "learn", *self.europarl(), "--output", learned)
        words = {line.split("\t")[0] for line in lines(test)}
        write(
            learned,
            [line for line in lines(learned) if line.split("\t")[0] not in words],
        )
        # fast_align often links a verb to its auxiliary alone, and the references inherit that.
        tokens = Counter(" ".join(lines(self.europarl()[1])).split())
        common = {token for token, _ in tokens.most_common(100)}
        content = write(
            self.work / "content.tsv",
            (line for line in lines(test) if line.split("\t")[1] not in common),
        )
        row("References", "Lexicon", "Test words", "Top-1", "Top-1, changed", "Top-10")
        for name, lexicon in (
            ("fast_align", folder / "seed.tsv.gz"),
            ("`learn`", learned),
        ):
            words_file = self.data / "english.tsv.gz"
            row("all", name, *self.scores(lexicon, ["fr", "en"], words_file, test))
            row("content words", name, *self.rescore(content))

    def speed(self) -> None:
        """All that `learn` does, against fast_align's two runs without symmetrisation."""
        pairs = zip(*map(lines, self.europarl()), strict=True)
        both = write(self.work / "both.txt", map(" ||| ".join, pairs))
        learn: list[Argument] = [self.analogon, "learn", both, "--tokenised"]
        learn += ["--threads", self.threads, "--output", self.work / "timed.tsv"]
        ours = measure(*learn, "--alignments", os.devnull, threads=self.threads)
        theirs = [
            measure(
                self.fast_align,
                "-i",
                both,
                "-d",
                "-o",
                "-v",
                *way,
                threads=self.threads,
            )
            for way in ([], ["-r"])
        ]
        table = measure(*learn, "--phrase-table", os.devnull, threads=self.threads)
        seconds = theirs[0][0] + theirs[1][0]
        row("Program", "Seconds", "Peak MB", "Speed")
        row(
            "fast_align",
            f"{seconds:.1f}",
            f"{max(peak for _, peak in theirs):.0f}",
            "1",
        )
        row("`learn`", f"{ours[0]:.1f}", f"{ours[1]:.0f}", f"{seconds / ours[0]:.1f}")
        row("`learn --phrase-table`", f"{table[0]:.1f}", f"{table[1]:.0f}", "")

    def scale(self) -> None:
        """Europarl, and ten copies in each of which all rare words are new."""
        texts = [lines(path) for path in self.europarl()]
        row("Pairs", "Source words", "Seconds", "Peak MB")
        for copies in 1, 10:
            paths = [self.work / f"copies.{side}" for side in ("fr", "en")]
            words = [
                grow(text, copies, path)
                for text, path in zip(texts, paths, strict=True)
            ]
            learn: list[Argument] = [
                self.analogon,
                "learn",
                *paths,
                "--threads",
                self.threads,
            ]
            seconds, peak = measure(
                *learn, "-o", self.work / "timed.tsv", threads=self.threads
            )
            row(
                f"{copies * len(texts[0]):,}",
                f"{words[0]:,}",
                f"{seconds:.1f}",
                f"{peak:.0f}",
            )

    def catalogues(self) -> None:
        """8,000 software messages, scored on the words that only the other messages have."""
        row(
            "Direction",
            "Messages in all",
            "Test words",
            "Top-1",
            "Top-1, changed",
            "Top-10",
        )
        for language in "fi", "tr":
            pairs = messages(self.locale / language)
            for pair, step in ([language, "en"], 1), (["en", language], -1):
                text = [" ||| ".join(sides[::step]) for sides in pairs]
                row("-".join(pair), f"{len(text):,}", *self.small_scores(text, pair))

    def small_scores(self, text: list[str], pair: list[str]) -> list[str]:
        lexicon, words, tokens = (
            self.work / name for name in ("small.tsv", "words", "tokens")
        )
        learn: list[Argument] = [
            self.analogon,
            "learn",
            "--source",
            pair[0],
            "--target",
            pair[1],
        ]
        whole = write(self.work / "whole.txt", text)
        run(*learn, whole, "--lowercase", "--tokens", tokens, "--output", os.devnull)
        part = write(self.work / "part.txt", text[:8000])
        run(*learn, part, "--vocabulary", words, "--output", lexicon)
        seen = {
            word
            for line in lines(tokens)[:8000]
            for word in line.split("|||")[0].split()
        }
        write(tokens, [line for line in lines(tokens) if line != " ||| "])
        test = [
            f"{word}\t{translation}"
            for word, links in self.reference_links(tokens).items()
            if word not in seen and word.isalpha() and links.total() >= 3
            for translation, count in links.items()
            if count >= 0.1 * links.total() and translation.isalpha()
        ]
        return self.scores(lexicon, pair, words, write(self.work / "test.tsv", test))

    def reference_links(self, tokens: Path) -> dict[str, Counter[str]]:
        """fast_align's intersected links, so that `learn` does not mark its own work."""
        ways = [
            run(self.fast_align, "-i", tokens, "-d", "-o", "-v", *way).splitlines()
            for way in ([], ["-r"])
        ]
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
        {
            word: word if count >= 20 else word.translate(cipher)
            for word, count in counts.items()
        }
        for cipher in ciphers
    ]
    write(
        path,
        (
            " ".join(map(new.__getitem__, line.split()))
            for new in spellings
            for line in text
        ),
    )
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
                if (
                    isinstance(key, str)
                    and key not in ("", text)
                    and "|||" not in key + text
                ):
                    pairs.add(
                        (
                            " ".join(text.split()),
                            " ".join(key.split("\x04")[-1].split()),
                        )
                    )
    if len(pairs) < 12000:
        raise SystemExit(
            f"{folder} has only {len(pairs)} messages: install more catalogues"
        )
    return random.Random(1).sample(sorted(pairs), len(pairs))


def main() -> None:
    parts = ["accuracy", "speed", "scale", "catalogues"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--analogon", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--fast-align", type=Path, default=Path("fast_align"))
    parser.add_argument("--locale", type=Path, default=Path("/usr/share/locale"))
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = vars(parser.parse_args())
    arguments["work"].mkdir(parents=True, exist_ok=True)
    chosen = arguments.pop("only")
    for part in chosen:
        getattr(Bench(**arguments), part)()
        print()


if __name__ == "__main__":
    main()
