"""Trains the starting selector, src/select/starting.bin, on small lexicons of many kinds and languages.

    pip install babel polib wordfreq==3.1.1 && python3 scripts/starting_selector.py target/starting

The lexicons come from the catalogues of Django, Wagtail, JupyterLab, Trac and Sphinx (BSD licences), Spyder and Indico
(MIT), and from the names in Unicode's CLDR. Some have wordfreq's English words as their vocabulary, and some the encoder
LaBSE (Apache 2.0), which is downloaded. The file holds feature names and numbers, and none of their text.
"""

import argparse
import random
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polib
from babel import Locale
from wordfreq import top_n_list, word_frequency

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ["django==5.2", "wagtail==7.0", "spyder==6.0.7", "indico==3.2.9", "trac==1.6", "sphinx==9.0.4"]
ENCODER = "encoder=sentence-transformers/LaBSE"
JUPYTER = ["de-DE", "fr-FR", "pl-PL", "zh-CN", "ru-RU", "es-ES", "ja-JP", "uk-UA", "pt-BR", "ko-KR"]
WEB_MEMORIES = ["cs", "fi", "nl", "tr", "it", "de", "pl", "sv"]
SPYDER = ["de", "fr", "pl", "zh", "ru", "es", "ja"]
INDICO = ["de", "fr", "pl", "zh", "cs", "es", "tr", "uk"]
TOOLS = ["de", "fr", "pl", "ja", "nl", "sv"]
ALIGNED = ["fr", "es", "it", "pt_BR", "de", "nl", "sv", "pl", "ru", "fi", "tr", "ro"]
GLOSSARIES = ["fr", "de", "pl", "es"]
NAMES = ["zh", "ja", "ru", "el", "ko", "ar", "hi"]
SIZES = [300, 800, 2000]

Pair = tuple[str, str]


class Maker:
    """Writes lexicons into a folder, and describes them as examples/starting_selector.rs wants."""

    def __init__(self, folder: Path, analogon: list[str]) -> None:
        self.folder, self.analogon, self.random = folder, analogon, random.Random(1)
        packs = [f"jupyterlab-language-pack-{tag}==4.4.*" for tag in JUPYTER]
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", str(folder)]
        subprocess.run([*download, "--ignore-requires-python", *PROGRAMS, *packs], check=True)
        counts = ((word, str(round(word_frequency(word, "en") * 1e9))) for word in top_n_list("en", 150_000))
        self.vocabulary = self.write("vocabulary", "english", counts)

    def messages(self, wheels: str, language: str) -> list[Pair]:
        """From the wheels whose names start as a regular expression does."""
        pairs: dict[Pair, None] = {}
        paths = (path for path in sorted(self.folder.glob("*.whl")) if re.match(wheels, path.name, re.IGNORECASE))
        for wheel in map(zipfile.ZipFile, paths):
            for name in wheel.namelist():
                if re.search(rf"/{language}(_\w+)?/LC_MESSAGES/.*\.mo$", name):
                    entries = polib.mofile(wheel.extract(name, self.folder / "unpacked"))
                    pairs |= {(entry.msgid, entry.msgstr): None for entry in entries if entry.msgid and entry.msgstr}
        return [pair for pair in pairs if not {"\n", "\t", '"'} & set("".join(pair))]

    def write(self, role: str, name: str, rows: Iterable[Iterable[str]]) -> str:
        path = self.folder / f"{name}.tsv"
        path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
        return f"{role}={path}"

    def aligned(self, pairs: list[Pair], source: str, target: str) -> list[Pair]:
        text, lexicon = self.folder / "text", self.folder / "aligned.tsv"
        text.write_text("".join(f"{a} ||| {b}\n" for a, b in pairs if "|" not in a + b), encoding="utf-8")
        options = ["--lowercase", f"--source={source}", f"--target={target}", f"--output={lexicon}"]
        lexicon.unlink(missing_ok=True)
        subprocess.run([*self.analogon, "learn", str(text), *options], check=True, capture_output=True)
        rows = (line.split("\t") for line in lexicon.read_text(encoding="utf-8").splitlines())
        return [(row[0], row[1]) for row in rows if row[0].isalpha() and len(row[0]) > 3 and len(row) > 1]

    def sample(self, pairs: list[Pair], size: int) -> list[Pair]:
        return self.random.sample(pairs, min(size, len(pairs)))

    def memories(self) -> Iterator[str]:
        """Some of JupyterLab's have a dictionary, aligned from the other programs. The rest are also given the encoder."""
        for at, tag in enumerate(JUPYTER):
            language = tag.split("-")[0]
            inputs = [
                self.write("memory", f"memory-{language}", self.sample(self.messages("jupyterlab", language), 3500))
            ]
            if at % 3 == 2:
                dictionary = self.aligned(self.messages("django|wagtail", language), "en", language)
                inputs.append(self.write("dictionary", f"dictionary-{language}", dictionary))
            else:
                yield ",".join(["en", language, *inputs, ENCODER])
            yield ",".join(["en", language, *inputs])
        for name, wheels, languages in [
            ("web", "django|wagtail", WEB_MEMORIES),
            ("spyder", "spyder", SPYDER),
            ("indico", "indico", INDICO),
            ("tools", "trac|sphinx", TOOLS),
        ]:
            for language in languages:
                yield f"en,{language}," + self.write("memory", f"{name}-{language}", self.messages(wheels, language))

    def glossaries(self) -> Iterator[str]:
        for at, language in enumerate(GLOSSARIES):
            terms = [pair for pair in self.messages("", language) if len(pair[0].split()) <= 4 and "%" not in pair[0]]
            yield f"en,{language}," + self.write("glossary", f"terms-{language}", self.sample(terms, SIZES[at % 2]))
            reverse = (pair[::-1] for pair in self.sample(terms, 2000))
            inputs = [self.write("glossary", f"reverse-{language}", reverse), *[self.vocabulary][: at % 2]]
            yield ",".join([language, "en", *inputs])

    def words(self) -> Iterator[str]:
        """Into English, with and without a vocabulary, and out of it. Every third has many names that are copied.

        The largest of each language is also given the encoder, as are some smaller ones out of English.
        """
        for at, language in enumerate(ALIGNED):
            pairs = self.aligned([(b, a) for a, b in self.messages("", language)], language, "en")
            for turn, size in enumerate(SIZES, at):
                chosen = self.sample(pairs, size)
                if turn % 3 == 0 and language != "ru":
                    rare = [(word, word) for word in top_n_list("en", 150_000)[40_000:] if word.isalpha()]
                    chosen = chosen[: size // 2] + self.sample(rare, size // 2)
                name = f"words-{language}-{size}"
                if turn % 4 == 3:
                    yield f"en,{language}," + self.write("dictionary", name, (pair[::-1] for pair in chosen))
                else:
                    yield ",".join(
                        [language, "en", self.write("dictionary", name, chosen), *[self.vocabulary][: turn % 2]]
                    )
                if size == SIZES[-1]:
                    encoded = self.write("dictionary", f"encoded-{language}", chosen)
                    yield f"{language},en,{encoded},{self.vocabulary},{ENCODER}"
                elif size == SIZES[1] and at % 3 != 1:
                    encoded = self.write("dictionary", f"encoded-en-{language}", (pair[::-1] for pair in chosen))
                    yield f"en,{language},{encoded},{ENCODER}"

    def names(self) -> Iterator[str]:
        def of(language: str) -> dict[str, str]:
            locale = Locale(language)
            cities = {zone: data["city"] for zone, data in locale.time_zones.items() if "city" in data}
            return {**locale.territories, **locale.languages, **cities}

        english = of("en")
        for language in NAMES:
            pairs = ((english.get(code, code.split("/")[-1]), name) for code, name in of(language).items())
            single = ((a, b) for a, b in pairs if a.isalpha() and len(a) > 3 and " " not in b)
            yield f"en,{language}," + self.write("dictionary", f"names-{language}", single)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the downloads and the lexicons")
    parser.add_argument(
        "--programs", type=Path, help="a folder of Cargo's with both programs built [default: build them]"
    )
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    programs = given.programs or ROOT / "target/release"
    if not given.programs:
        build = ["cargo", "build", "--release", "--bins", "--examples", "--features=encoder"]
        subprocess.run(build, cwd=ROOT, check=True)
    maker = Maker(given.folder.resolve(), [str(programs / "analogon")])
    lexicons = [*maker.memories(), *maker.glossaries(), *maker.words(), *maker.names()]
    trainer = programs / "examples/starting_selector"
    subprocess.run([trainer, ROOT / "src/select/starting.bin", *lexicons], check=True)


if __name__ == "__main__":
    main()
