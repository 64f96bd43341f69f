"""Decodes a news test set with Moses, with and without each route of the fallback.

The phrase table, the language model and the baseline are kept in the work folder: delete it to renew them.
"""

import argparse
import heapq
import itertools
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from learn import Argument, lines, row, run, write
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest, Result

ROUTES = ["mark-up", "table", "hook", "replace"]
HOOK = Path(__file__).resolve().parent.parent / "hooks/moses"
ENTITIES = {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;"}
ENTITIES |= {"'": "&apos;", '"': "&quot;", "[": "&#91;", "]": "&#93;"}
HOSTILE = [
    *(
        "a|b",
        "a||b",
        "|||",
        "a|b|c|d|e",
        "<",
        ">",
        "<a",
        "<a>",
        "</a>",
        "<>",
        "[x]",
        "[",
        "]",
    ),
    *(
        '"',
        "'",
        'futilité"s',
        "futilité's",
        "futilités\\",
        "futilités|x",
        "[futilités]",
    ),
    *(
        "futilitéspan=",
        "&",
        "&amp;",
        "<s>",
        "</s>",
        "<unk>",
        "<seg",
        "<dlt",
        "$(x)",
        "-futilités",
    ),
    *('<n translation="a||">b</n>', '<n translation="[a]">b</n>', "futilité\u00a0s"),
]

# Default weights, but for word penalty and distortion: those suit the baseline on newstest2008.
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
WordPenalty0= -0.8
PhrasePenalty0= 0.2
Distortion0= 0.7
LM= 0.5
TM= 0.2 0.2 0.2 0.2
{weight}
"""


def escape(text: str) -> str:
    return "".join(ENTITIES.get(character, character) for character in text)


def unescape(text: str) -> str:
    for character, entity in reversed(ENTITIES.items()):
        text = text.replace(entity, character)
    return text


def joined(text: list[str]) -> str:
    return "".join(line + "\n" for line in text)


def filter_table(whole: Path, text: list[str]) -> Iterator[str]:
    """The rows that can apply to `text`: for each source, the 30 with the highest product of scores."""
    sentences = [escape(line).split() for line in text]
    phrases = {
        " ".join(words[start : start + length])
        for words in sentences
        for start in range(len(words))
        for length in range(1, 8)
    }

    def merit(line: str) -> float:
        a, b, c, d = map(float, line.split(" ||| ")[2].split())
        return a * b * c * d

    with whole.open(encoding="utf-8") as table:
        for source, rows in itertools.groupby(
            table, lambda line: line[: line.index(" ||| ")]
        ):
            if source in phrases:
                yield from map(str.rstrip, heapq.nlargest(30, rows, merit))


@dataclass
class System:
    """A French to English Moses, and the fallback made from the same text."""

    analogon: Path
    moses: Path
    data: Path
    work: Path
    test: str
    threads: int
    sharpness: float | None
    weight: float

    def side(self, name: str, language: str) -> Path:
        return self.data / f"bitext/{name}.{language}.gz"

    @property
    def table(self) -> Path:
        return self.work / f"{self.test}.table"

    @property
    def model(self) -> Path:
        return self.work / "fr-en.model"

    def train(self, keep_model: bool) -> None:
        whole, lexicon, arpa = (
            self.work / name for name in ("table", "fr-en.tsv", "en.arpa")
        )
        source, target = (
            self.side("europarl-100k", language) for language in ("fr", "en")
        )
        if not whole.exists():
            outputs: list[Argument] = ["--output", lexicon, "--phrase-table", whole]
            run(self.analogon, "learn", source, target, "--tokenised", *outputs)
        if not arpa.exists():
            text = joined([escape(line) for line in lines(target)])
            lmplz: list[Argument] = [
                self.moses / "lmplz",
                "-o",
                4,
                "-S",
                "500M",
                "-T",
                self.work,
            ]
            write(arpa, [run(*lmplz, "--prune", 0, 0, 1, stdin=text)])
        if not self.table.exists():
            write(
                self.table, list(filter_table(whole, lines(self.side(self.test, "fr"))))
            )
        if not keep_model:
            build: list[Argument] = [
                "build",
                lexicon,
                "--source",
                "fr",
                "--target",
                "en",
            ]
            build += [
                "--vocabulary",
                self.data / "english.tsv.gz",
                "--output",
                self.model,
            ]
            run(self.analogon, *build)

    def decode(self, text: str, *flags: str, back_off: str = "") -> list[str]:
        configuration = CONFIGURATION.format(
            language_model=self.work / "en.arpa",
            table=self.table,
            mapping=back_off and "1 T 1\n[decoding-graph-backoff]\n0\n1",
            feature=back_off
            and f"{back_off} name=OOV num-features=1 input-factor=0 output-factor=0",
            weight=back_off and f"OOV= {self.weight}",
        )
        ini = write(self.work / f"{self.test}.ini", [configuration])
        moses: list[Argument] = [
            self.moses / "moses",
            "-f",
            ini,
            "-v",
            0,
            "-threads",
            self.threads,
        ]
        return run(*moses, *flags, stdin=text).split("\n")[:-1]

    def baseline(self, source: list[str]) -> list[str]:
        """The output without a fallback, with its unknown words marked."""
        path = self.work / f"{self.test}.baseline"
        if not path.exists():
            write(path, self.decode(escape(joined(source)), "-mark-unknown"))
        return lines(path)

    def by_mark_up(self, text: str) -> list[str]:
        annotate: list[Argument] = [
            "annotate",
            "--model",
            self.model,
            "--known",
            self.table,
        ]
        annotate += (
            [] if self.sharpness is None else ["--sharpness", str(self.sharpness)]
        )
        return self.decode(
            run(self.analogon, *annotate, stdin=text), "-xml-input", "inclusive"
        )

    def by_table(self, text: str, known: set[str]) -> list[str]:
        words = joined(sorted(set(re.split("[ \n]", escape(text))) - known - {""}))
        translate: list[Argument] = [
            "translate",
            "--model",
            self.model,
            "--format",
            "phrase-table",
        ]
        path = self.work / "oov.table"
        path.write_text(run(self.analogon, *translate, stdin=words), encoding="utf-8")
        return self.decode(escape(text), back_off=f"PhraseDictionaryMemory path={path}")

    def by_hook(self, text: str, url: str) -> list[str]:
        feature = (
            f"PhraseDictionaryTransliteration path={url} script-dir={HOOK} moses-dir=-"
        )
        feature += f" external-dir={self.analogon.resolve().parent} input-lang=fr output-lang=en"
        return self.decode(escape(text), back_off=feature)

    def by_replacing(self, marked: list[str]) -> list[str]:
        replace: list[Argument] = [self.analogon, "replace", "--model", self.model]
        return run(*replace, stdin=joined(marked)).split("\n")[:-1]

    @contextmanager
    def service(self) -> Iterator[str]:
        serve = [
            self.analogon,
            "serve",
            "--model",
            self.model,
            "--listen",
            "127.0.0.1:0",
        ]
        log = self.work / "service.log"
        with (
            log.open("w") as out,
            subprocess.Popen(list(map(str, serve)), stderr=out) as service,
        ):
            try:
                while not (address := re.search(r"127\.0\.0\.1:\d+", log.read_text())):
                    wait(service, log)
                url = f"http://{address[0]}"
                check = [str(self.analogon), "healthcheck", "--url", url]
                while subprocess.run(
                    check, capture_output=True, check=False
                ).returncode:
                    wait(service, log)
                yield url
            finally:
                service.terminate()


def wait(service: subprocess.Popen[bytes], log: Path) -> None:
    try:
        service.wait(0.1)
    except subprocess.TimeoutExpired:
        return
    raise SystemExit(f"the service stopped: {log.read_text()}")


def compare(
    outputs: dict[str, list[str]], references: list[str]
) -> dict[str, list[str]]:
    """BLEU and chrF, with the change from the first output and its p by paired bootstrap."""
    metrics = {"BLEU": BLEU(tokenize="none", force=True), "chrF": CHRF()}
    _, scores = PairedTest(
        list(outputs.items()), metrics, [references], test_type="bs"
    )()
    cells: dict[str, list[str]] = {name: [] for name in outputs}
    for metric in "BLEU", "chrF2":
        results = [result for result in scores[metric] if isinstance(result, Result)]
        for name, result in zip(outputs, results, strict=True):
            change = f" ({result.score - results[0].score:+.2f}, p={result.p_value or 0:.3f})"
            cells[name].append(
                f"{result.score:.2f}" + ("" if result is results[0] else change)
            )
    return cells


def spoiled(unknown: list[list[str]], output: list[str], references: list[str]) -> str:
    """Of the unknown words that the reference has unchanged, those that the output lacks."""
    rightly = lost = 0
    for words, line, reference in zip(unknown, output, references, strict=True):
        copied = Counter(filter(str.isalpha, words)) & Counter(reference.split())
        rightly += copied.total()
        lost += (copied - Counter(line.split())).total()
    return f"{lost} of {rightly}"


def check_hostile(system: System, known: set[str]) -> None:
    text = [
        line
        for token in HOSTILE
        for line in (token, f"les {token} et futilités {token}")
    ]
    with system.service() as url:
        outputs = {"hook": system.by_hook(joined(text), url)}
    outputs["hook, service down"] = system.by_hook(joined(text), url)
    outputs["table"] = system.by_table(joined(text), known)
    outputs["mark-up, no last newline"] = system.by_mark_up("\n".join(text))
    row("Route", "Hostile lines in", "Lines out that are not empty")
    for route, output in outputs.items():
        row(route, len(text), sum(bool(line.strip()) for line in output))


def report(system: System, known: set[str], routes: list[str]) -> None:
    source, references = (
        lines(system.side(system.test, side)) for side in ("fr", "en")
    )
    unknown = [
        [word for word in line.split() if escape(word) not in known] for line in source
    ]
    affected = [number for number, words in enumerate(unknown) if words]
    marked = system.baseline(source)
    text = joined([source[number] for number in affected])
    outputs = {"none": [unescape(line.replace("UNK", "")) for line in marked]}
    for route in routes:
        if route == "mark-up":
            output = system.by_mark_up(text)
        elif route == "table":
            output = system.by_table(text, known)
        elif route == "hook":
            with system.service() as url:
                output = system.by_hook(text, url)
        else:
            output = system.by_replacing([marked[number] for number in affected])
        changed = dict(zip(affected, map(unescape, output), strict=True))
        outputs[route] = [
            changed.get(number, line) for number, line in enumerate(outputs["none"])
        ]
        write(system.work / f"{system.test}.{route}.out", outputs[route])
    parts = {
        route: [output[number] for number in affected]
        for route, output in outputs.items()
    }
    on_affected = compare(parts, [references[number] for number in affected])
    on_all = compare(outputs, references)
    sizes = (f"{len(affected)} with an unknown word", f"all {len(source)}")
    columns = [f"{metric}, {size}" for size in sizes for metric in ("BLEU", "chrF")]
    row("Fallback", *columns, "Right copies spoiled")
    for route, output in outputs.items():
        row(
            route,
            *on_affected[route],
            *on_all[route],
            spoiled(unknown, output, references),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--analogon", type=Path, required=True)
    parser.add_argument(
        "--moses", type=Path, required=True, help="the folder of moses and lmplz"
    )
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument(
        "--test", default="newstest2009", help="tune on newstest2008 only"
    )
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--sharpness", type=float)
    parser.add_argument(
        "--weight", type=float, default=6, help="of the back-off table and the hook"
    )
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES)
    parser.add_argument(
        "--keep-model", action="store_true", help="reuse the last run's model"
    )
    parser.add_argument(
        "--hostile", action="store_true", help="decode hostile tokens instead"
    )
    arguments = vars(parser.parse_args())
    routes, keep_model, hostile = map(
        arguments.pop, ("routes", "keep_model", "hostile")
    )
    system = System(**arguments)
    system.work.mkdir(parents=True, exist_ok=True)
    system.train(keep_model)
    known = {line.split(" ||| ")[0] for line in lines(system.table)}
    if hostile:
        check_hostile(system, known)
    else:
        report(system, known, routes)


if __name__ == "__main__":
    main()
