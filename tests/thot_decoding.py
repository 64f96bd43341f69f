"""Trains Thot and analogon on one small text, and checks that the second fills the gaps of the first."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters

NOUNS = {
    "chien": "dog",
    "jardin": "garden",
    "livre": "book",
    "arbre": "tree",
    "fleuve": "river",
    "chemin": "path",
    "fermier": "farmer",
}
UNSEEN = "fermiers"


def write_text(folder):
    phrases = {f"le {noun}": f"the {english}" for noun, english in NOUNS.items()}
    phrases |= {f"les {noun}s": f"the {english}s" for noun, english in NOUNS.items()}
    del phrases[f"les {UNSEEN}"]
    pairs = [
        (f"{a} {word} {b}", f"{phrases[a]} {english} {phrases[b]}")
        for a, b in itertools.permutations(phrases, 2)
        for word, english in [("et", "and"), ("avec", "with")]
    ]
    for name, side in zip(["fr", "en"], zip(*pairs)):
        (folder / name).write_text("\n".join(side) + "\n", encoding="utf-8")


def train_thot(folder):
    corpus = TextFileTextCorpus(folder / "fr").align_rows(TextFileTextCorpus(folder / "en"))
    parameters = ThotSmtParameters(
        translation_model_filename_prefix=str(folder / "tm" / "fr-en"),
        language_model_filename_prefix=str(folder / "lm" / "en.lm"),
    )
    with ThotSmtModelTrainer("hmm", corpus, parameters) as trainer:
        trainer.train()
        trainer.save()
        return ThotSmtModel("hmm", trainer.parameters)


def main(program, folder):
    def analogon(arguments, text=""):
        command = [program, *arguments.split()]
        return subprocess.check_output(command, input=text, encoding="utf-8", cwd=folder)

    def annotated(line):
        return analogon("annotate --model model --markup thot", line).removesuffix("\n")

    write_text(folder)
    analogon("learn fr en --output fr-en.tsv")
    analogon("build fr-en.tsv --source fr --target en --output model")
    with train_thot(folder) as thot:

        def decode(line):
            return thot.translate(line).translation

        line = f"les {UNSEEN} et le chien"
        assert UNSEEN in decode(line).split(), decode(line)
        assert decode(annotated(line)) == "the farmers and the dog", decode(annotated(line))
        for token in ["Zola", "a|b", "|||", "<", ">", "<x>", "[x]", '"', "'", "&", "&amp;"]:
            words = decode(annotated(f"les {UNSEEN} et {token}")).split()
            assert "farmers" in words and token in words, (token, words)
    print("Thot used the candidates")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]).resolve(), Path(temporary))
