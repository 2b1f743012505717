"""The options and columns that analyses which count words share."""

from firth.engine.arrays import Flags, Ints
from firth.engine.index.attributes import Attribute
from firth.engine.index.lexicon import Lexicon
from firth.engine.options import Options, option, whole_number
from firth.engine.table import Column

WORD = Column("word", str, "in alphabetical order")
T = Column("t", float, "how sure the bond is; favours frequent words. Above 2 is hardly chance")


class CountOptions(Options):
    min_freq: int = option(1, "list only what occurs this often", whole_number, metavar="N")
    by: str = option("word", "what to count: word, lemma, tag or word/tag", metavar="WHAT")
    punctuation: bool = option(False, "list punctuation too")

    def first_id(self, attribute: Attribute) -> int:
        """Ids below this are not listed."""
        return 0 if self.punctuation else attribute.lexicon.first_word

    def facts(self, listed: int, seen: int) -> dict[str, str]:
        """A note, if the table is empty only because all the words seen are too rare."""
        if listed or not seen or self.min_freq <= 1:
            return {}
        return {"note": f"no word occurs {self.min_freq} times there; --min-freq 1 lists them all"}

    def lists(self, lexicon: Lexicon, ids: Ints, f: Ints) -> Flags:
        return (f >= max(self.min_freq, 1)) & (self.punctuation | (ids >= lexicon.first_word))


class ListOptions(CountOptions):
    """For lists of a whole corpus, which have no search to take `case` from."""

    case: bool = option(False, "count words with their capitals")
