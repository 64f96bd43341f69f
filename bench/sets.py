"""The benchmark sets: where their files are, and how answers are scored."""

import gzip
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Set:
    """A seed lexicon and its test words."""

    folder: str
    pairs: int | None = None
    """Cuts the seed to a random sample of so many pairs."""
    no_vocabulary: bool = False

    @property
    def name(self) -> str:
        cut = f"-{self.pairs}" if self.pairs else ""
        return self.folder + cut + ("-bare" if self.no_vocabulary else "")

    @property
    def languages(self) -> list[str]:
        return self.folder.split("-")[-2:]

    def vocabulary(self, data: Path) -> Path | None:
        wanted = self.languages[1] == "en" and not self.no_vocabulary
        return data / "english.tsv.gz" if wanted else None

    def test(self, data: Path) -> Path:
        return data / self.folder / "test.tsv.gz"

    def seed(self, data: Path, work: Path) -> Path:
        whole = data / self.folder / "seed.tsv.gz"
        if self.pairs is None:
            return whole
        cut = work / f"{self.name}.tsv.gz"
        sample = random.Random(1).sample(rows(whole), self.pairs)
        with gzip.open(cut, "wt", encoding="utf-8") as out:
            out.writelines("\t".join(row) + "\n" for row in sample)
        return cut

    def build_arguments(self, data: Path, work: Path) -> list[str | Path]:
        source, target = self.languages
        vocabulary = self.vocabulary(data)
        arguments: list[str | Path] = ["build", self.seed(data, work)]
        arguments += ["--source", source, "--target", target]
        return arguments + (["--vocabulary", vocabulary] if vocabulary else [])


EUROPARL, MUSE, NAMES = Set("europarl-100k-fr-en"), Set("muse-fr-en"), Set("names-en-zh")
DING, TERMS = Set("ding-de-en"), Set("terms-fr-en")


def rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def references(path: Path) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for word, translation, *_ in rows(path):
        found.setdefault(word, set()).add(translation)
    return found


def top_1(answers: dict[str, list[str]], accepted: dict[str, set[str]]) -> tuple[float, float]:
    """Percent right at rank one: of all words, and of the changed words."""
    right = {word for word, translations in accepted.items() if translations.intersection(answers.get(word, [])[:1])}
    changed = {word for word, translations in accepted.items() if word not in translations}
    return 100 * len(right) / len(accepted), 100 * len(right & changed) / len(changed)
