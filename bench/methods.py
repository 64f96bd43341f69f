"""Sets the published methods beside the default path, on a fixed sample of test words."""

import argparse
import json
import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from sets import Set, references

SETS = ["europarl-100k-fr-en", "names-en-zh"]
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


@dataclass
class Run:
    """What one call of `translate` gave."""

    answers: dict[str, list[str]]
    log: str
    seconds: float

    def right(self, accepted: dict[str, set[str]], top: int) -> set[str]:
        return {
            word
            for word, found in self.answers.items()
            if accepted[word].intersection(found[:top])
        }


def processor_time() -> float:
    """Seconds in user mode, which a busy machine inflates less than it does the clock."""
    return os.times().children_user


def translate(command: list[str], flags: str, words: list[str], top: int) -> Run:
    start = processor_time()
    done = subprocess.run(
        [*command, "--format", "json", "--top", str(top), *flags.split()],
        input="".join(word + "\n" for word in words),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    seconds = processor_time() - start
    answers = {
        result["word"]: [candidate["text"] for candidate in result["candidates"]]
        for result in map(json.loads, done.stdout.splitlines())
    }
    return Run(answers, done.stderr, seconds)


def compare(
    command: list[str], flags: str, words: list[str], accepted: dict[str, set[str]]
) -> list[str]:
    """Analogies, equations, silence, top-1, top-10, top-100, words cut short, time."""
    run = translate(command, flags, words, 100)
    silent = sum(not found for found in run.answers.values())
    counts = [silent] + [len(run.right(accepted, top)) for top in (1, 10, 100)]
    shares = [f"{100 * count / len(words):.1f}" for count in counts]
    start_up = translate(command, flags, [], 10).seconds
    analogies, equations, cut = "", "", "0"
    if not flags.startswith("--search"):
        # These are too quick to time on a sample.
        run = translate(command, flags, list(accepted), 10)
    elif found := STATISTICS.search(run.log):
        cut, analogies, equations = found.groups()
    milliseconds = 1000 * (run.seconds - start_up) / len(run.answers)
    return [analogies, equations, *shares, cut, f"{milliseconds:.3g}"]


def exclusive(
    command: list[str], words: list[str], accepted: dict[str, set[str]]
) -> list[str]:
    """Percent right by each path, then by the exhaustive one alone, at three depths."""
    default = translate(command, "", words, 100).right(accepted, 100)
    exhaustive = translate(command, METHODS["full-tc"], words, 65535)
    anywhere = exhaustive.right(accepted, 65535)
    only = [exhaustive.right(accepted, top) - default for top in (10, 100, 65535)]
    return [
        f"{100 * len(some) / len(words):.1f}" for some in (default, anywhere, *only)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--analogon", required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps the models")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--words", type=int, default=200)
    parser.add_argument(
        "--exclusive",
        action="store_true",
        help="count the right answers that only the exhaustive search finds",
    )
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for chosen in map(Set, args.sets):
        model = args.work / f"{chosen.name}.model"
        if not model.exists():
            build = chosen.build_arguments(args.data, args.work)
            subprocess.run([args.analogon, *build, "--output", model], check=True)
        command = [args.analogon, "translate", "--model", str(model), "--threads", "1"]
        accepted = references(chosen.test(args.data))
        words = random.Random(1).sample(sorted(accepted), args.words)
        for name in ["exclusive"] if args.exclusive else args.methods:
            if args.exclusive:
                cells = exclusive(command, words, accepted)
            else:
                cells = compare(command, METHODS[name], words, accepted)
            print("|", " | ".join([chosen.name, name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
