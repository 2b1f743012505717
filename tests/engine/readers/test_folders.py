import pytest
from helpers import texts

from firth.engine import InputError, open_corpus

TEXTS = {"a.txt": "one", "b.txt": "two"}


def metadata(corpus):
    return [corpus.index.documents.metadata(n) for n in range(corpus.documents)]


def test_what_is_not_text_is_listed_and_skipped(folder):
    image = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    root = folder({"a.txt": "tea", ".DS_Store": b"\0", ".git/HEAD": "ref", "b.png": image, "empty.txt": ""})
    (root / "loop").symlink_to(root)
    (root / "gone").symlink_to(root / "nowhere")
    opened = open_corpus(root)
    assert texts(opened) == ["tea"]
    assert {name for name, _ in opened.index.notes} == {
        ".DS_Store",
        ".git",
        "b.png",
        "empty.txt",
        "loop/",
        "gone",
    }


def test_folders_are_metadata(corpus):
    opened = corpus({"fiction/1990/a.txt": "one", "news/b.txt": "two"})
    assert list(opened.index.documents.names) == ["fiction/1990/a.txt", "news/b.txt"]
    assert metadata(opened) == [{"folder": "fiction", "folder2": "1990"}, {"folder": "news"}]


@pytest.mark.parametrize(
    "table",
    [
        'doc,year,who\na.txt,1990,"Né, A"\nb.txt,1991,\n',
        "\ufeffFile;Year;Who\r\n\r\na;1990;Né, A\r\n;;\r\nB.TXT; 1991 ;\r\n",
        'My corpus,,\n\nyear,who,name\n1990,"Né, A",a.txt\n1991,,./b.txt',
        "sep=;\ndoc;year;who\na.txt;1990;Né, A\nb.txt;1991\n",
        "doc\tyear\twho\na.txt\t1990\tNé, A\nb.txt\t1991\t\n".encode("utf-16"),
    ],
)
def test_metadata_as_people_save_it(corpus, table):
    assert metadata(corpus(TEXTS | {"metadata.csv": table})) == [
        {"year": "1990", "who": "Né, A"},
        {"year": "1991"},
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("doc,year\nx.txt,1\n", "no column names the texts"),
        ("doc,year\na.txt,1\na.txt,2\n", "line 3: a second, different row"),
        ("doc,who\na.txt,Lee\nb.txt,Lee, Ann\n", "line 3: 3 cells under 2 headings"),
        ('doc,who\na.txt,"Lee\nb.txt,Ann\n', "line 2: a quotation mark is never closed"),
    ],
)
def test_unclear_metadata_is_refused(corpus, table, message):
    with pytest.raises(InputError, match=message):
        corpus(TEXTS | {"metadata.csv": table})


def test_a_row_for_no_text_is_reported(corpus):
    opened = corpus(TEXTS | {"metadata.csv": "doc,year\na.txt,1\nz.txt,2\n"})
    assert opened.index.notes == [("metadata.csv, line 3", "no text is called z.txt")]


def test_a_gutenberg_licence_is_not_counted(corpus):
    book = "Terms\n*** START OF THIS PROJECT GUTENBERG EBOOK ***\nOnce.\nEnd of Project Gutenberg\nTerms"
    assert texts(corpus(book)) == ["\nOnce."]


def test_a_gutenberg_footer_goes_even_without_its_header(corpus):
    footer = "\nEnd of Project Gutenberg's Tale\n\n*** END OF THE PROJECT GUTENBERG EBOOK TALE ***\nTerms"
    assert corpus("Once." + footer).tokens == 2
    assert len(corpus("Once." + footer + " and more" * 10_000).search("more")) == 10_000
