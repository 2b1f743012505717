"""Train the network that scores tags and dependencies. engine/tagging/network.py runs it.

usage: python training/network.py LABELS_FOLDER WORDNET_FOLDER OUTPUT.npz [EPOCHS]
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
import wordnet
from examples import Example, examples
from torch import nn
from torch.nn.functional import cross_entropy, dropout, pad, relu

from firth.engine.arrays import offsets_of
from firth.engine.index.strings import Strings
from firth.engine.numbering import Coded
from firth.engine.tagging import features
from firth.engine.tagging.dependencies import Parse, Role, roles_of, uniform
from firth.engine.tagging.network import ARC

EMBEDDING, TAG_MEMORY, HIDDEN, PARSE_MEMORY, MIDDLE, REACH = 64, 32, 64, 48, 64, 24
ROLES = Role.COPULA.value
BATCH = 1_500  # tokens
_PART_BITS = {"NN": 0, "NNS": 1, "NNP": 2, "VB": 3, "VBP": 3, "JJ": 5, "JJR": 6, "JJS": 6, "RB": 7}


class Network(nn.Module):
    def __init__(self, rows: int, tags: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(rows + 1, EMBEDDING, mode="sum", sparse=True, padding_idx=rows)
        nn.init.normal_(self.embedding.weight[:rows], std=0.05)
        self.tag_memory = nn.LSTM(EMBEDDING, TAG_MEMORY, bidirectional=True)
        self.hidden = nn.Linear(2 * TAG_MEMORY, HIDDEN, bias=False)
        self.near = nn.Linear(EMBEDDING, 3 * HIDDEN)
        self.tag = nn.Linear(HIDDEN, tags)
        self.parse_memory = nn.LSTM(HIDDEN, PARSE_MEMORY, bidirectional=True)
        self.middle = nn.Linear(2 * PARSE_MEMORY, MIDDLE)
        self.arc = nn.Linear(MIDDLE, 2 * ARC + ROLES)
        self.distance = nn.Parameter(-0.1 * torch.arange(-REACH, REACH + 1).abs())

    def forward(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Rows of features by place and sentence, to scores of tags, roles and heads."""
        length = len(rows)
        words = dropout(self.embedding(rows.flatten(0, 1)).unflatten(0, rows.shape[:2]), 0.1, self.training)
        before, own, after = self.near(pad(words, (0, 0, 0, 0, 1, 1))).chunk(3, 2)
        hidden = relu(self.hidden(self.tag_memory(words)[0]) + before[:-2] + own[1:-1] + after[2:])
        middle = relu(self.middle(self.parse_memory(hidden)[0]))
        dependents, heads, roles = self.arc(middle).split([ARC, ARC, ROLES], 2)
        distances = (torch.arange(length) - torch.arange(length)[:, None]).clamp(-REACH, REACH) + REACH
        arcs = torch.einsum("dsk,hsk->dsh", dependents, heads) + self.distance[distances][:, None]
        return self.tag(hidden), roles, arcs

    def arrays(self) -> dict[str, Any]:
        """The weights as the engine takes them: inputs by outputs, both directions side by side."""
        weights = {name: value.numpy() for name, value in self.state_dict().items()}
        scales = np.abs(weights["embedding.weight"]).max(axis=1, initial=1e-6) / 127
        arrays = {
            "embedding": np.round(weights["embedding.weight"] / scales[:, None]).astype(np.int8),
            "scales": scales,
            "distance": weights["distance"],
            "hidden.weight": weights["hidden.weight"].T,
        }
        for name in ("near", "tag", "middle", "arc"):
            arrays |= {f"{name}.weight": weights[f"{name}.weight"].T, f"{name}.bias": weights[f"{name}.bias"]}
        for name in ("tag_memory", "parse_memory"):
            slopes = np.float32([0.5, 0.5, 1, 0.5]).repeat(getattr(self, name).hidden_size)
            inputs, loops, *biases = (
                slopes * np.stack([weights[f"{name}.{part}_l0{way}"].T for way in ("", "_reverse")])
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            arrays |= {f"{name}.weight": np.hstack(inputs), f"{name}.bias": sum(biases).ravel()}
            arrays[f"{name}.loop"] = loops
        return {name: np.ascontiguousarray(array) for name, array in arrays.items()}


def dictionary(folder: Path) -> tuple[Any, Any]:
    """WordNet's forms, hashed, each with a bit for each part of speech that it can be."""
    forms, tags, _ = zip(*wordnet.forms(folder), strict=True)
    hashes = features.word_features(Strings.of(forms), np.empty(0, np.uint32), np.empty(0, np.uint8))
    known, rows = np.unique(hashes[:, features.WORD], return_inverse=True)
    parts = np.zeros(len(known), np.uint8)
    np.bitwise_or.at(parts, rows, np.array([1 << _PART_BITS.get(tag, 4) for tag in tags], np.uint8))
    return known, parts


def mistyped(word: str, lots: random.Random) -> str:
    if "'" in word[:-1] or len(word) < 4:
        return word.replace("'", "") or word
    at = lots.randrange(1, len(word) - 1)
    head, first, second, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    return (
        head + lots.choice([second, second + first, first * 2 + second, lots.choice("aeiou") + second]) + tail
    )


class Data:
    """The examples as arrays. Each word comes as written, in small letters, in capitals and mistyped."""

    def __init__(self, read: list[Example], known: Any, parts: Any) -> None:
        words = Coded.of([word for example in read for word in example.words])
        self.ids, self.offsets = words.ids, offsets_of([len(example.words) for example in read])
        self.tag_names, self.tags = np.unique([tag for e in read for tag in e.tags], return_inverse=True)
        labels = Coded.of([label for example in read for label in example.labels])
        distances = np.array([head - n for example in read for n, head in enumerate(example.heads)])
        self.parse = uniform(Parse(roles_of(labels.values)[labels.ids], distances, np.empty(0, np.bool_)))
        lots = random.Random(0)
        changes = [str, str.lower, str.upper, lambda word: mistyped(word, lots)]
        hashes = np.stack(
            [features.word_features(Strings.of(list(map(c, words.values))), known, parts) for c in changes]
        )
        counts = np.bincount(self.ids)
        seen, places = np.unique(hashes, return_inverse=True)
        weights = np.outer([1, 0.1, 0.02, 0.02], counts).ravel().repeat(features.COUNT)
        frequencies = np.bincount(places.ravel(), weights)
        self.features = seen[frequencies >= 2]
        self.rows = features.rows_in(self.features, hashes)
        # A rare word often goes without its own row, so that the network learns to read unknown ones.
        self.forgetting = 1.5 / (1.5 + frequencies[places.reshape(hashes.shape)[0, :, features.WORD]]) + 0.01
        self.is_clitic = np.array(["'" in word[:-1] for word in words.values])

    def batches(self, lots: np.random.Generator) -> Iterator[tuple[torch.Tensor, ...]]:
        """Sentences of one length at a time. Some lose their last stop, as on the web."""
        lengths, last = np.diff(self.offsets), self.offsets[1:] - 1
        lengths -= (self.tag_names[self.tags[last]] == ".") & (lengths > 1) & (lots.random(len(last)) < 0.15)
        by_length = defaultdict(list)
        for sentence in lots.permutation(len(lengths)).tolist():
            by_length[lengths[sentence]].append(sentence)
        groups = [
            (length, group)
            for length, sentences in by_length.items()
            for group in np.array_split(sentences, -(-length * len(sentences) // BATCH))
        ]
        for length, group in (groups[n] for n in lots.permutation(len(groups))):
            places = np.arange(length)[:, None]
            at = self.offsets[group] + places
            ids = self.ids[at]
            variants = np.broadcast_to(lots.choice(3, len(group), p=[0.89, 0.1, 0.01]), at.shape)
            variants = np.where(lots.random(at.shape) < 0.01 + 0.1 * self.is_clitic[ids], 3, variants)
            rows = self.rows[variants, ids]
            rows[lots.random(at.shape) < self.forgetting[ids], features.WORD] = len(self.features)
            heads = np.minimum(places + self.parse.distances[at], length - 1)
            wanted = rows, self.tags[at], self.parse.roles[at], heads
            yield tuple(torch.from_numpy(array.astype(np.int64)) for array in wanted)


def train(data: Data, epochs: int) -> Network:
    torch.manual_seed(0)
    network, lots = Network(len(data.features), len(data.tag_names)), np.random.default_rng(0)
    dense = [weights for name, weights in network.named_parameters() if "embedding" not in name]
    optimisers = [torch.optim.AdamW(dense, fused=True), torch.optim.SparseAdam([network.embedding.weight])]
    done, total = 0, epochs * len(data.ids)
    for epoch in range(epochs):
        sums = np.zeros(3)
        for rows, *wanted in data.batches(lots):
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = 0.006 * min(done / 100_000 + 0.01, 1 - done / total)
                optimiser.zero_grad()
            losses = [
                cross_entropy(scores.flatten(0, 1), right.flatten(), reduction="sum")
                for scores, right in zip(network(rows), wanted, strict=True)
            ]
            ((losses[0] + 0.7 * losses[1] + 0.5 * losses[2]) / BATCH).backward()
            nn.utils.clip_grad_norm_(dense, 1.0)
            for optimiser in optimisers:
                optimiser.step()
            done += wanted[0].numel()
            sums += [loss.item() for loss in losses]
        print(f"epoch {epoch + 1}: losses of tags, roles and heads {sums / len(data.ids)}", flush=True)
    return network


def main(labels: str, wordnet_folder: str, output: str, epochs: str = "12") -> None:
    torch.set_flush_denormal(True)
    known, parts = dictionary(Path(wordnet_folder))
    data = Data(list(examples(Path(labels))), known, parts)
    print(f"{len(data.ids):,} tokens, {len(data.features):,} features", flush=True)
    arrays = train(data, int(epochs)).arrays()
    np.savez(output, **arrays, features=data.features, known=known, parts=parts)


if __name__ == "__main__":
    main(*sys.argv[1:])
