"""The figures of docs/meaning.md: each source of meaning beside the plain model, and beside nearest neighbours by CSLS.

The peers need `pip install gensim sentence-transformers xxhash`, and the program the Cargo feature `encoder`.
"""

import os
import resource
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from harness import Bench, arguments, header, joined, lines, percent, row
from sets import EUROPARL, Set, references, rows, top_1

ENCODER = "sentence-transformers/LaBSE"
SMALL_EUROPARL, GERMAN, FEW_GERMAN = Set("europarl-10k-fr-en"), Set("muse-de-en"), Set("muse-de-en", pairs=2000)
COLUMNS = ["Set", "Plain", "With meaning", "Top-10", "Calibration error", "Peer"]
SEARCHED = 60_000
"""The commonest words of the vocabulary, among which the peers search."""

np: Any = import_module("numpy")
Vectors = Callable[[Sequence[str]], tuple[list[str], Any]]
"""Gives those of some words that have a vector, and the vectors."""


def unit(vectors: Any) -> Any:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def commonest(bench: Bench) -> list[str]:
    counts = rows(bench.data / "english.tsv.gz")
    return [word for word, _ in sorted(counts, key=lambda entry: -int(entry[1]))[:SEARCHED]]


def by_csls(bench: Bench, benchmark: Set, source: Vectors, target: Vectors, *, rotate: bool) -> str:
    """Top-1 of the nearest target word by CSLS (k = 10), after Procrustes on the seed if the spaces are separate."""
    pairs, accepted = rows(benchmark.seed(bench.data, bench.work)), references(benchmark.test(bench.data))
    (words, targets), (asked, queries) = target(commonest(bench)), source(list(accepted))
    sources = queries
    if rotate:
        known, sources = source(sorted({pair[0] for pair in pairs}))
        places = [{word: at for at, word in enumerate(side)} for side in (known, words)]
        paired = np.array([(places[0][a], places[1][b]) for a, b, *_ in pairs if a in places[0] and b in places[1]])
        mean, targets = sources.mean(0), unit(targets - targets.mean(0))
        sources, queries = unit(sources - mean), unit(queries - mean)
        left, _, right = np.linalg.svd(sources[paired[:, 0]].T @ targets[paired[:, 1]])
        sources, queries = sources[:: len(sources) // 4000 + 1] @ left @ right, queries @ left @ right
    parts = np.array_split(targets, 30)
    hubness = np.concatenate([np.partition(part @ sources.T, -10)[:, -10:].mean(1) for part in parts])
    best = np.concatenate([(2 * part @ targets.T - hubness).argmax(1) for part in np.array_split(queries, 10)])
    answers = {word: [words[at]] for word, at in zip(asked, best, strict=True)}
    return "{:.1f} ({:.1f})".format(*top_1(answers, accepted))


def built(bench: Bench, benchmark: Set, kind: str, flags: Sequence[str]) -> Path:
    # The encoder's vectors are kept with the models, where the peers find them.
    os.environ["ANALOGON_CACHE_DIR"] = str(bench.work)
    model = bench.work / f"{benchmark.name}-{kind}.model"
    if not bench.is_current(model):
        bench.build(benchmark, *flags, output=model)
    return model


def compare(bench: Bench, benchmark: Set, kind: str, flags: Sequence[str], peer: str) -> None:
    model = built(bench, benchmark, kind, flags)
    plain, own = (bench.scores(one, benchmark.test(bench.data)) for one in (bench.built(benchmark), model))
    first = [f"{percent(scores['top_1'])} ({percent(scores['changed_top_1'])})" for scores in (plain, own)]
    row(benchmark.name, *first, percent(own["top_10"]), f"{own['calibration_error']:.3f}", peer)


def of_gensim(vectors: Any) -> Vectors:
    places: dict[str, int] = {}
    for at, word in enumerate(vectors.index_to_key):
        places.setdefault(word.lower(), at)

    def find(words: Sequence[str]) -> tuple[list[str], Any]:
        found = [word for word in words if word in places]
        return found, unit(vectors.vectors[[places[word] for word in found]])

    return find


def of_encoder(bench: Bench) -> tuple[Any, Vectors]:
    """sentence-transformers, which is spared the vocabulary: the vectors that a build cached stand in for that."""
    import_module("torch").set_num_threads(1)
    model, digest = import_module("sentence_transformers").SentenceTransformer(ENCODER), import_module("xxhash")
    cache = max(bench.work.glob("embedded-*.vectors"), key=lambda path: path.stat().st_size)
    records = np.fromfile(cache, [("key", "<u8"), ("codes", "i1", 768)])
    kept = {int(key) ^ digest.xxh3_64_intdigest(codes.tobytes()): codes for key, codes in records}

    def find(words: Sequence[str]) -> tuple[list[str], Any]:
        keys = {word: digest.xxh3_64_intdigest(word.encode()) for word in words}
        found = {word: kept[key] for word, key in keys.items() if key in kept}
        return list(found), unit(np.array(list(found.values()), "f"))

    return model, find


def encoder(bench: Bench, _: Any) -> None:
    flags = ["--encoder", ENCODER]
    built(bench, FEW_GERMAN, "encoder", flags)
    model, cached = of_encoder(bench)
    header(*COLUMNS)
    for benchmark in (SMALL_EUROPARL, EUROPARL, GERMAN, FEW_GERMAN):
        peer = by_csls(bench, benchmark, lambda words: (list(words), model.encode(words)), cached, rotate=False)
        compare(bench, benchmark, "encoder", flags, peer)


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def paces(bench: Bench) -> tuple[float, float]:
    """Our milliseconds of processor time a word and the peer's, on one thread and less that of starting."""
    words = list(references(SMALL_EUROPARL.test(bench.data)))[:1000]
    own = built(bench, SMALL_EUROPARL, "encoder", ["--encoder", ENCODER])
    command = ["translate", "--threads=1", "--top=10", f"--model={own}"]

    def seconds(some: Sequence[str]) -> float:
        start = children_seconds()
        bench.run(*command, stdin=joined(some))
        return children_seconds() - start

    ours = (seconds(words) - seconds(words[:1])) / (len(words) - 1)
    model, cached = of_encoder(bench)
    targets = cached(commonest(bench))[1]
    model.encode(words[:32])
    start = time.process_time()
    np.argpartition(model.encode(words, batch_size=128) @ targets.T, -10)
    return 1000 * ours, 1000 * (time.process_time() - start) / len(words)


def vectors(bench: Bench, given: Any) -> None:
    paths = [given.vectors / f"{language}.bin" for language in GERMAN.languages]
    load = import_module("gensim.models").KeyedVectors.load_word2vec_format
    source, target = (of_gensim(load(path, binary=True)) for path in paths)
    header(*COLUMNS)
    for benchmark in (GERMAN, FEW_GERMAN):
        flags = [f"--source-vectors={paths[0]}", f"--target-vectors={paths[1]}"]
        compare(bench, benchmark, "vectors", flags, by_csls(bench, benchmark, source, target, rotate=True))


def word2vec(bench: Bench, corpus: Path) -> tuple[Any, Path, float]:
    """Skip-gram with the same window and width as ours: its vectors, their file, and its processor time."""
    sentences, start = [line.lower().split() for line in lines(corpus)], time.process_time()
    model = import_module("gensim.models").Word2Vec(sentences, vector_size=128, window=2, sg=1, workers=1)
    seconds, path = time.process_time() - start, bench.work / f"{corpus.stem}.vec"
    model.wv.save_word2vec_format(path)
    return model.wv, path, seconds


def text(bench: Bench, given: Any) -> None:
    french, english = (bench.data / "bitext" / f"europarl-100k.{language}.gz" for language in ("fr", "en"))
    (source, *_), (target, path, seconds) = word2vec(bench, french), word2vec(bench, english)
    header("Method", "Processor seconds", "Right", "Answered", "Right of answered")
    for method in ("depglove", "markov", "word2vec"):
        space, took = path, seconds
        if method != "word2vec":
            space, start = bench.work / f"{method}.space", children_seconds()
            bench.run("neighbours", "build", english, "--method", method, "--threads=1", "--output", space)
            took = children_seconds() - start
        marks = bench.run("neighbours", "eval", "--space", space, given.wordnet).lines[-1].split("\t")
        row(method, f"{took:.1f}", *marks[2:])
    header(*COLUMNS)
    peer = by_csls(bench, SMALL_EUROPARL, of_gensim(source), of_gensim(target), rotate=True)
    compare(bench, SMALL_EUROPARL, "text", [f"--source-text={french}", f"--target-text={english}"], peer)


def main() -> None:
    parts = (encoder, vectors, text)
    bench, given = arguments(
        __doc__,
        (part.__name__ for part in parts),
        vectors="a folder with de.bin and en.bin, in word2vec's binary format",
        wordnet="the folder of Princeton WordNet's data.noun",
    )
    for part in parts:
        if part.__name__ in given.only:
            part(bench, given)


if __name__ == "__main__":
    main()
