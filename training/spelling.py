"""Build the spelling models, channel.npz and english.npz in engine/correction/models.

usage: python training/spelling.py PACKAGES [EVALUATION.tsv...]

PACKAGES is a folder that was filled by
    pip install --target PACKAGES codespell==2.4.3 wordfreq==3.1.1
    apt-get download scowl pocketsphinx-en-us, and dpkg -x of each into PACKAGES
The typos in the first column of the evaluation files are not learnt from.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from spelling_channel import Pairs, learn

from firth.engine.correction import shipped
from firth.engine.correction.channel import LONGEST_WORD, Channel
from firth.engine.correction.prose import is_word
from firth.engine.correction.search import Effort, Trie
from firth.engine.correction.shipped import LIFT_STEPS, NAME, RARE, RARITY_STEPS, SOUND
from firth.engine.spelling import END, without_accents

DIALECTS = (
    "english",
    "american",
    "british",
    "british_z",
    "canadian",
    "australian",
    "variant_1",
    "british_variant_1",
)
DICTIONARY_SIZE = 60  # SCOWL's size for spelling checkers
LEAST_UNLISTED = 1e-7  # the frequency that admits a word which SCOWL lacks
LEAST_POSSESSIVE = 1e-6
UNSEEN = 3e-9  # the frequency of a word that wordfreq lacks
TYPO_SHARE = 0.5  # An unlisted word is a typo if misspelling its neighbour this often would account for it.


def frequencies(packages: Path) -> dict[str, float]:
    sys.path.append(str(packages))
    from wordfreq import get_frequency_dict

    return {word: f for word, f in get_frequency_dict("en", "large").items() if is_word(word)}


def scowl(packages: Path, frequency: dict[str, float]) -> dict[str, int]:
    """Each word's standing."""
    standing: dict[str, int] = {}
    for path in sorted(packages.glob("usr/share/dict/scowl/*-*.[1-8]?")):
        dialect, _, kind = path.stem.partition("-")
        size = int(path.suffix[1:])
        for written in path.read_text("utf-8").split() if dialect in DIALECTS else []:
            word, f = written.lower(), frequency.get(written.lower(), 0)
            is_obscure = size > 70 and (not f or written != word)
            if not is_word(word) or is_obscure or (word.endswith("'s") and f < LEAST_POSSESSIVE):
                continue
            is_odd = kind == "abbreviations" or (len(word) < 3 and size > 35) or len(word) == 1
            if word in ("a", "i") or word.startswith("i'"):
                own = SOUND
            elif written != word:
                own = NAME if len(word) > 1 else RARE
            else:
                own = RARE if is_odd or size > DICTIONARY_SIZE else SOUND
            for form in (word, without_accents(word, None)):
                standing[form] = min(own, standing.get(form, RARE))
    return standing


def typo_pairs(packages: Path, frequency: dict[str, float], left_out: set[str]) -> Pairs:
    """codespell's pairs. It lists each typo once, so those that people often make are given more weight."""
    pairs = []
    for line in (packages / "codespell_lib/data/dictionary.txt").read_text("utf-8").lower().splitlines():
        typo, _, corrections = line.partition("->")
        words = [word.strip() for word in corrections.split(",") if word.strip()]
        for word in words if typo not in left_out else []:
            if (typo + word).isascii() and is_word(typo) and word in frequency and word != typo:
                pairs.append((typo, word, 1 / len(words)))
    variants = Counter(word for _, word, _ in pairs)
    weights = {
        (typo, word): share * (variants[word] ** -0.3 + min(frequency.get(typo, 0) / 1e-8, 30) ** 0.5)
        for typo, word, share in pairs
    }
    mean = np.mean(list(weights.values()))
    return {pair: weight / mean for pair, weight in weights.items()}


def with_unlisted(standing: dict[str, int], frequency: dict[str, float], channel: Channel) -> dict[str, int]:
    """Add the frequent words that SCOWL lacks, and drop the rare ones that the channel takes for typos."""
    words = sorted(
        word for word, own in standing.items() if own == SOUND or (own == NAME and word in frequency)
    )
    p = np.array([frequency.get(word, UNSEEN) for word in words])
    trie = Trie(words, -np.log(p), np.array([standing[word] == SOUND for word in words]), channel)
    common = (word for word, f in frequency.items() if f >= LEAST_UNLISTED and not word.endswith("'s"))
    doubtful = sorted({*filter(str.isascii, common), *standing} - {*words})
    found = trie.search(doubtful, Effort(narrow=11, wide=0, margin=3, limit=11, space=4))
    priors = np.append(p, 1)[found.words].prod(axis=2) * (found.words[:, :, 0] >= 0)
    explained = (priors * np.exp(-found.costs)).max(axis=1)
    kept = [
        word
        for word, share in zip(doubtful, explained, strict=True)
        if frequency.get(word, UNSEEN) > share * TYPO_SHARE * (0.1 if word in standing else 1)
        or len(word) == 1
    ]
    return {word: standing.get(word, NAME) for word in sorted(words + kept) if len(word) <= LONGEST_WORD}


def sphinx_bigrams(packages: Path) -> tuple[list[str], np.ndarray, ...]:
    """Words, their probabilities and back-off weights, and each pair's two words and probability."""
    data = (packages / "usr/share/pocketsphinx/model/en-us/en-us.lm.bin").read_bytes()
    size, _, triples = np.frombuffer(data, "<u4", 3, 20).tolist()
    # After the header come three tables of 16-bit codes, the words' records, and the pairs as packed bits.
    levels, at = np.frombuffer(data, "<f4", 1 << 16, 36), 36 + (12 << 16)
    records = np.frombuffer(data, [("p", "<f4"), ("weight", "<f4"), ("pairs", "<u4")], size + 1, at)
    count, word_bits = int(records["pairs"][-1]), size.bit_length()
    width = word_bits + 32 + triples.bit_length()
    packed = np.frombuffer(data, np.uint8, count * width // 8 + 1, at + records.nbytes)
    bits = np.unpackbits(packed, bitorder="little")[: count * width].reshape(count, width)

    def field(start: int, length: int) -> np.ndarray:
        return bits[:, start : start + length] @ (1 << np.arange(length, dtype=np.int32))

    logs = records["p"][:-1], records["weight"][:-1], levels[field(word_bits + 16, 16)]
    p, weights, pair_p = (1.0001 ** values.astype(float) for values in logs)
    words = [word.decode() for word in data.rsplit(b"\0", size + 1)[1:-1]]
    return (
        words,
        p,
        weights,
        field(0, word_bits),
        np.repeat(np.arange(size), np.diff(records["pairs"])),
        pair_p,
    )


def company(packages: Path, words: list[str]) -> dict[str, np.ndarray]:
    """Each pair's lift, Pr(second | first) / Pr(second), and two factors that give the lift of any other."""
    spoken, lower, weights, firsts, seconds, pair_p = sphinx_bigrams(packages)
    start, end = spoken.index("<s>"), spoken.index("</s>")
    weights[end], firsts = weights[start], np.where(firsts == start, end, firsts)
    p = lower
    for _ in range(30):  # The chain's own word probabilities, so that lifts average 1.
        beyond = p[firsts] * (pair_p - weights[firsts] * lower[seconds])
        p = np.bincount(seconds, beyond, len(p)) + (p @ weights) * lower
        p = np.maximum(p / p.sum(), 1e-12)
    ids = {word: number for number, word in enumerate(words)}
    ranked = [end, *(number for number in np.argsort(-p, kind="stable") if spoken[number] in ids)]
    ranks = np.full(len(spoken), -1)
    ranks[ranked] = np.arange(len(ranked))
    kept = np.flatnonzero((ranks[firsts] >= 0) & (ranks[seconds] >= 0))
    keys, order = np.unique(ranks[firsts[kept]] * len(ranked) + ranks[seconds[kept]], return_index=True)

    def steps(ratios: np.ndarray) -> np.ndarray:
        return np.clip(np.rint(np.log(ratios) * LIFT_STEPS), -127, 127).astype(np.int8)

    return {
        "ranked": np.array([ids[spoken[number]] for number in ranked[1:]], np.int32),
        "edge": p[end],
        "gaps": np.diff(keys, prepend=0).astype("<u4").view(np.uint8).reshape(-1, 4).T.copy(),
        "lifts": steps((pair_p / p[seconds])[kept[order]]),
        "unseen": steps(np.stack([weights[ranked], (lower / p)[ranked]])),
    }


def joined(strings: list[str]) -> np.ndarray:
    return np.frombuffer(END.join(strings).encode(), np.uint8)


def save_channel(channel: Channel) -> None:
    typed, meant = (joined([rule[side] for rule in channel.rules]) for side in range(2))
    np.savez_compressed(
        shipped.FOLDER / "channel.npz", format=shipped.FORMAT, tables=channel.tables, typed=typed, meant=meant
    )


def save_english(packages: Path, frequency: dict[str, float], channel: Channel) -> None:
    standing = with_unlisted(scowl(packages, frequency), frequency, channel)
    rarity = -np.log([frequency.get(word, UNSEEN) for word in standing])
    np.savez_compressed(
        shipped.FOLDER / "english.npz",
        format=shipped.FORMAT,
        words=joined(list(standing)),
        rarity=np.rint(rarity * RARITY_STEPS).astype(np.uint8),
        standing=np.array(list(standing.values()), np.uint8),
        **company(packages, list(standing)),
    )


def typos_in(paths: tuple[Path, ...]) -> set[str]:
    return {line.split("\t")[0].lower() for path in paths for line in path.read_text("utf-8").splitlines()}


def main(packages: Path, *evaluation: Path) -> None:
    frequency = frequencies(packages)
    channel = learn(typo_pairs(packages, frequency, typos_in(evaluation)))
    save_channel(channel)
    save_english(packages, frequency, channel)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
