"""Makes the starter data in src/starter/ from Debian's trans-de-en and wamerican.

    apt-get install trans-de-en wamerican && python3 scripts/make_starter.py

A Ding line is `German :: English`. On each side `|` parts the forms and phrases of one
headword, which correspond in order, and `;` parts synonyms. The starter keeps single
German words with short translations, and among those the lines with everyday words.
"""

import argparse
import gzip
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

PAIRS = 210_000
TRANSLATIONS_A_LINE = 2
TRANSLATIONS_A_WORD = 4
NOTES = re.compile(r"\{[^{}]*\}|\[[^][]*\]|\([^()]*\)|<[^<>]*>|(?<!\S)/[^/ ][^/]*/")
OBJECTS = re.compile(r"(?<!\w)(?:(?:jdn|jdm|jds|jd|etw|sb|sth)\.(?:'s)?|sich(?= ))/?")
PRONOUNS = re.compile(r"^(?:ich|du|er/sie/es|er/sie|ich/er/sie|wir/sie|es|wir) ")
SUBJECTS = re.compile(r"^(?:to|I|you|he/she/it|he/she|I/he/she|we/they|it|we) ")
GERMAN = re.compile(r"[^\W\d_]{2,}(?:-[^\W\d_]+)*")
ENGLISH = re.compile(r"[^\W\d_]+(?:[-' ][^\W\d_]+){0,2}")
DATED = re.compile(r"\[(?:obs\.|veraltet|veraltend|archaic|vulg\.|pej\.|slang)\]")

Pair = tuple[str, str]


def synonyms(side: str, lead: re.Pattern[str], shape: re.Pattern[str]) -> list[str]:
    side = DATED.sub("#", side)
    while NOTES.search(side):
        side = NOTES.sub(" ", side)
    forms = (" ".join(OBJECTS.sub(" ", form).split()) for form in side.split(";"))
    return [form for form in (lead.sub("", f) for f in forms) if shape.fullmatch(form)]


def pairs_of(line: str) -> Iterator[Pair]:
    german, english = (side.split(" | ") for side in line.split(" :: ", 1))
    if len(german) == len(english):
        for sources, targets in zip(german, english, strict=True):
            for source in synonyms(sources, PRONOUNS, GERMAN)[:3]:
                for target in synonyms(targets, SUBJECTS, ENGLISH)[:TRANSLATIONS_A_LINE]:
                    yield source, target


def choose(lines: list[str], words: set[str]) -> list[Pair]:
    """The pairs of the most useful lines: those whose headword the dictionary itself uses most."""
    uses = Counter(w for line in lines for w in GERMAN.findall(line.split(" :: ")[0]))

    def usefulness(pairs: list[Pair]) -> float:
        source, target = pairs[0]
        is_listed = all(word in words for word in re.split("[- ]", target))
        return uses[source] * (3 if is_listed else 1) / math.pow(len(source), 1.5)

    entries = [pairs for line in lines if (pairs := list(pairs_of(line)))]
    # A line with more examples treats a commoner sense, so its translations go first.
    weight = {id(pairs): len(pairs) for pairs in entries}
    chosen: list[list[Pair]] = []
    count = 0
    for pairs in sorted(entries, key=usefulness, reverse=True):
        count += len(pairs)
        if count > PAIRS:
            break
        chosen.append(pairs)
    translations: dict[str, Counter[str]] = {}
    for pairs in chosen:
        for source, target in dict.fromkeys(pairs):
            known = translations.setdefault(source, Counter())
            known[target] += 10 + min(weight[id(pairs)], 10) + 10 * (source == pairs[0][0])
    return [
        (source, target)
        for source in sorted(translations)
        for target, _ in translations[source].most_common(TRANSLATIONS_A_WORD)
    ]


def write(path: Path, lines: list[str]) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), mtime=0))
    print(f"{path}: {len(lines):,} lines, {path.stat().st_size:,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description="Makes the starter data.")
    parser.add_argument("--ding", type=Path, default=Path("/usr/share/trans/de-en"))
    parser.add_argument("--words", type=Path, default=Path("/usr/share/dict/american-english"))
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "src/starter")
    arguments = parser.parse_args()

    text = arguments.ding.read_text("utf-8").replace("’", "'")
    lines = [line for line in text.splitlines() if " :: " in line and line[0] != "#"]
    words = {w for w in arguments.words.read_text("utf-8").split() if not w.endswith("'s")}
    write(arguments.output / "de-en.tsv.gz", [f"{s}\t{t}" for s, t in choose(lines, words)])
    write(arguments.output / "en.txt.gz", sorted(words))


if __name__ == "__main__":
    main()
