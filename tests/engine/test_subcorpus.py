import pytest

from firth.engine import UsageError

TABLE = """doc,year,who,day
a.txt,999,Ann,1990-01-31
b.txt,1945,"Lee, B",1990-06-01
c.txt,2001,lee,2001-02-03
d.txt,,,
"""


@pytest.fixture
def opened(corpus):
    return corpus({f"{name}.txt": "x" for name in "abcd"} | {"metadata.csv": TABLE})


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["year>=1945"], "bc"),
        (["Year < 1945"], "a"),
        (["year=900..1945"], "ab"),
        (["year=900-1945"], "ab"),
        (["year=1945.0"], "b"),
        (["year!=1945"], "acd"),
        (["year="], "d"),
        (["who=Lee, B"], "b"),
        (["who='LEE'"], "c"),
        (["who=ann|lee"], "ac"),
        (["who=l*", "year<2000"], "b"),
        (["doc=a*,d.txt"], "ad"),
        (["day<=1990"], "ab"),
        (["day=1990-02..2001-02"], "bc"),
    ],
)
def test_conditions(opened, conditions, expected):
    chosen = opened.where(*conditions)
    assert "".join(line.doc[0] for line in chosen.search("x").sort("doc").lines()) == expected
    assert chosen.tokens == chosen.documents == len(expected)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("colour=red", "has doc, year, who, day"),
        ("year", "is no condition"),
        ("year>soon", "expected a number"),
        ("who>3", "cannot compare words"),
        ("year>3000", "no text has year>3000"),
    ],
)
def test_bad_conditions(opened, condition, message):
    with pytest.raises(UsageError, match=message):
        opened.where(condition)


def test_dates_in_a_local_order_are_not_compared(corpus):
    opened = corpus({"a.txt": "x", "b.txt": "x", "metadata.csv": "doc,day\na,31/01/2024\nb,02/03/1999"})
    assert opened.where("day=*/1999").documents == opened.where("doc=a").documents == 1
    with pytest.raises(UsageError, match="no clear order"):
        opened.where("day>=01/01/2020")


@pytest.mark.parametrize(
    "conditions", [["not year>1000 and who=l*"], ["not year>1000 and who=lee", "year>0"]]
)
def test_the_rest_of_a_negated_choice(opened, conditions):
    chosen = opened.where(*conditions)
    rest = chosen.rest()
    assert rest.mask.tolist() == (~chosen.mask).tolist() == opened.where(*rest.conditions).mask.tolist()
