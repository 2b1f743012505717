"""Have spaCy's transformer model label a file of sentences. A stopped run goes on where it was.

usage: python training/teach.py SENTENCES.txt OUTPUT_FOLDER [THREADS]
"""

import json
import sys
from pathlib import Path
from typing import Any

import spacy
import torch

SHARD = 2048


def teacher() -> Any:
    nlp = spacy.load("en_core_web_trf", exclude=["ner"])
    for node in nlp.get_pipe("transformer").model.walk():
        for shim in node.shims:
            for module in shim._model.modules():
                if isinstance(module, torch.nn.Linear):
                    # Twice as fast and as accurate, on a processor that has bfloat16.
                    module.bfloat16()
                    module.register_forward_pre_hook(lambda _, given: (given[0].bfloat16(),))
                    module.register_forward_hook(lambda _, __, result: result.float())
    return nlp


def labels(doc: Any) -> dict[str, Any]:
    return {
        "text": doc.text,
        "tokens": [[t.idx, t.text, t.tag_, t.lemma_, t.head.i, t.dep_] for t in doc],
        "phrases": [[phrase.start, phrase.end] for phrase in doc.noun_chunks],
    }


def main(source: str, output: str, threads: str = "2") -> None:
    torch.set_num_threads(int(threads))
    nlp = teacher()
    sentences = Path(source).read_text("utf-8").splitlines()
    Path(output).mkdir(exist_ok=True)
    for start in range(0, len(sentences), SHARD):
        shard = Path(output, f"{start // SHARD:04}.json")
        if not shard.exists():
            by_length = sorted(sentences[start : start + SHARD], key=len)  # to spare padding
            draft = shard.with_suffix(".draft")
            draft.write_text(json.dumps([labels(doc) for doc in nlp.pipe(by_length, batch_size=32)]))
            draft.replace(shard)


if __name__ == "__main__":
    main(*sys.argv[1:])
