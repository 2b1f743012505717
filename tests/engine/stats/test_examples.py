GOOD = "We drank strong tea in the garden after the rain stopped."
FILLER = (
    "We drank it in the garden after the rain stopped. The long day was over when the men came home. " * 20
)


def ranked(corpus, *sentences):
    rows = corpus(FILLER, *sentences).search("tea").examples().rows()
    assert all(0 <= row.score <= 1 for row in rows)
    return [row.sentence for row in rows]


def test_a_whole_sentence_of_moderate_length_in_common_words_comes_first(corpus):
    worse = [
        "and the men came home (when the tea was over",
        "Tea.",
        "The day was long when " + "the men came home in rain and " * 6 + "tea was over.",
        "Zoroaster's 14 apothecaries decocted tea amid Xanadu's purlieus yesteryear.",
    ]
    assert ranked(corpus, *worse, GOOD)[0] == GOOD


def test_a_typical_collocate_counts(corpus):
    plain, typical = "The men came home when tea was long over.", "The men drank green tea in the long rain."
    assert ranked(corpus, plain, typical, "green tea", "x green tea")[:2] == [typical, plain]


def test_near_duplicates_and_second_hits_are_left_out(corpus):
    twice = "The men had tea when the day was over, and more tea."
    assert sorted(ranked(corpus, GOOD, GOOD, GOOD.replace("stopped", "came"), twice)) in (
        sorted([GOOD, twice]),
        sorted([GOOD.replace("stopped", "came"), twice]),
    )


def test_no_hits_give_no_examples(corpus, firth_json):
    assert firth_json("examples", corpus(GOOD).source, "coffee")["rows"] == []
