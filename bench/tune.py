"""Fits the constants of src/decoder/offers.rs: the chance that an unknown word stands unchanged in the reference.

Run bench/decoders.py with `--test newstest2008` and the same work folder first.
"""

import argparse
import json
import math
from pathlib import Path

from decoders import joined
from learn import lines, row, run

DOUBT = 0.005


def log_odds(confidence: float) -> float:
    confidence = min(max(confidence, DOUBT), 1 - DOUBT)
    return math.log(confidence / (1 - confidence))


def features(answer: str) -> list[float]:
    result = json.loads(answer)
    confidences = {
        found["text"].lower(): found["confidence"] for found in result["candidates"]
    }
    copy = confidences.pop(result["word"], 0)
    return [1, log_odds(copy), log_odds(max(confidences.values(), default=0))]


def fit(examples: list[tuple[list[float], bool]]) -> list[float]:
    """Logistic regression, by Newton's method on one weight at a time."""
    weights = [0.0] * len(examples[0][0])
    odds = [0.0] * len(examples)
    for _ in range(150):
        for k in range(len(weights)):
            chances = [1 / (1 + math.exp(-x)) for x in odds]
            terms = list(zip(examples, chances, strict=True))
            slope = sum((stays - p) * x[k] for (x, stays), p in terms)
            step = slope / sum(p * (1 - p) * x[k] ** 2 for (x, _), p in terms)
            weights[k] += step
            odds = [
                old + step * x[k] for old, (x, _) in zip(odds, examples, strict=True)
            ]
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--analogon", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    given = parser.parse_args()
    known = {
        line.split(" ||| ")[0] for line in lines(given.work / "newstest2008.table")
    }
    sides = [
        lines(given.data / f"bitext/newstest2008.{side}.gz") for side in ("fr", "en")
    ]
    tokens = [
        (word, word in reference.split())
        for source, reference in zip(*sides, strict=True)
        for word in source.split()
        if word.isalpha() and word not in known
    ]
    translate = ["translate", "--model", given.work / "fr-en.model", "--format", "json"]
    words = joined([word for word, _ in tokens])
    answers = run(given.analogon, *translate, "--top", 10, stdin=words).splitlines()
    examples = [
        (features(a), stays) for a, (_, stays) in zip(answers, tokens, strict=True)
    ]
    row("Unknown tokens", "Unchanged", "STAY_BIAS", "STAY_PER_COPY", "STAY_PER_RIVAL")
    row(
        len(tokens),
        sum(stays for _, stays in tokens),
        *(f"{w:.2f}" for w in fit(examples)),
    )


if __name__ == "__main__":
    main()
