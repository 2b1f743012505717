import bz2
import datetime
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile

import docx
import openpyxl
import pytest
from helpers import nodes, sentences, texts, values

from firth.engine import InputError, open_corpus
from firth.engine.readers import archives, decoding


def rows(*lines):
    return "".join(
        (line if line.startswith(("#", "<s", "</", "<t", "<g")) else line.replace(" ", "\t")) + "\n"
        for line in lines
    )


CONLLU = rows(
    "# newdoc id = uno",
    "# meta::genre = news",
    "# text = Voy al mar.",
    "1 Voy ir VERB _ Person=1 0 root _ _",
    "2-3 al _ _ _ _ _ _ _ _",
    "2 a a ADP _ _ 4 case _ _",
    "3 el el DET _ _ 4 det _ _",
    "4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No",
    "4.1 voy ir VERB _ _ _ _ _ _",
    "5 . . PUNCT _ _ 1 punct _ _",
    "",
    "1 Sí sí INTJ _ _ 0 root _ _",
    "",
    "# newdoc id = dos",
    "1 a a ADP _ _ 0 root _ _",
    "2 el el DET _ _ 1 det _ _",
)
VERTICAL = rows(
    '<story id="s1" title="Tom &amp; Co">',
    "<s>",
    "R&amp;D NN R&amp;D",
    "&lt; SYM &lt;",
    "< SYM <",
    '" `` "',
    "works VBZ work",
    "<g/>",
    ". SENT .",
    "</s>",
    "<s>",
    "Dogs NNS dog",
    "</s>",
    "</story>",
    '<story id="s2">',
    "barked VBD bark",
    "</story>",
)


def metadata(corpus):
    return [corpus.index.documents.metadata(n) for n in range(corpus.documents)]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_conllu(corpus, name):
    opened = corpus({name: CONLLU})
    assert sentences(opened) == ["Voy al mar.", "Sí", "a el"]
    assert values(opened, "lemma") == ["ir", "a", "el", "mar", ".", "sí", "a", "el"]
    assert list(opened.index.documents.names) == [f"{name}#uno", f"{name}#dos"]
    assert metadata(opened)[0] == {"id": "uno", "genre": "news"}
    assert nodes(opened.search("al")) == nodes(opened.search('[lemma="el" & head="4"]')) == ["al"]
    assert nodes(opened.search("voy al mar")) == ["Voy al mar"]
    assert nodes(opened.search('[tag="VERB" & upos="VERB" & feats=".*=1" & deprel="root"]')) == ["Voy"]


@pytest.mark.parametrize("name", ["a.vrt", "a.txt", "a.xml"])
def test_vertical(corpus, name):
    opened = corpus({name: VERTICAL})
    assert sentences(opened) == ['R&D < < " works.', "Dogs", "barked"]
    assert values(opened, "tag") == ["NN", "SYM", "SYM", "``", "VBZ", "SENT", "NNS", "VBD"]
    assert metadata(opened) == [{"id": "s1", "title": "Tom & Co"}, {"id": "s2"}]


def test_the_order_of_vertical_columns_is_shown_and_can_be_set(corpus):
    swapped = {"a.vrt": re.sub(r"\t(.*)\t(.*)", r"\t\2\t\1", VERTICAL)}
    assert corpus(swapped).index.manifest["formats"] == {"vertical (word, lemma, tag)": 2}
    assert values(corpus(swapped), "lemma") == values(corpus({"a.vrt": VERTICAL}), "lemma")
    assert corpus(swapped, columns="word,stem,-").attribute_names == ["word", "stem"]


@pytest.mark.parametrize("text", ["The/DT 1/2/CD cup/NN ./.\nGo/VB", "The_DT 1/2_CD cup_NN ._.\nGo_VB"])
def test_tagged_text(corpus, text):
    opened = corpus(text)
    assert (values(opened), values(opened, "tag")) == (
        ["The", "1/2", "cup", ".", "Go"],
        ["DT", "CD", "NN", ".", "VB"],
    )
    assert sentences(opened) == ["The 1/2 cup .", "Go"]


@pytest.mark.parametrize(
    "text",
    [
        "and/or",
        "his/her own w/o fuss",
        "max_size min_size file_name",
        "the\t12\nof\t9\n",
        "ANN:\tHello there, how are you?\nBOB:\tI am fine.\n<laughter>\n",
        "cat\tKatze\ndog\tHund\n",
        "he/she\nhis/her\nhim/her\nand/or",
        "AC/DC\nTCP/IP\nI/O",
        "MAX_SIZE\nMIN_SIZE\nFILE_NAME",
    ],
)
def test_plain_text_is_not_taken_for_annotation(corpus, text):
    assert corpus(text).attribute_names == ["word"]


def test_tei(corpus):
    header = "<teiHeader><titleStmt><title>On <hi>Rivers</hi></title></titleStmt><creation><date when='1865-07'/></creation>"
    body = '<p><hi>S</hi>tone, ri<lb break="no"/>\n ver</p><p>bank<!-- no --><del>s</del></p><l>a</l><l>b<lb/>c</l>'
    body += "<p><choice><corr>show</corr><sic>shew</sic></choice></p>"
    opened = corpus(
        {"a.xml": f'<TEI xmlns="urn:tei">{header}</teiHeader><text><body>{body}</body></text></TEI>'}
    )
    assert texts(opened) == ["Stone, river\n\nbank\n\na\nb\nc\n\nshew"]
    assert metadata(opened) == [{"title": "On Rivers", "date": "1865-07", "year": "1865"}]


def test_tokenised_xml_and_several_documents(corpus):
    words = '<s><w pos="NNS" lemma="dog">Dogs</w> <w pos="VBP" lemma="bark">bark</w><pc>!</pc></s><s>Oh <w>my</w></s>'
    opened = corpus(
        {"a.xml": f'<corpus by="me"><doc id="x">{words}</doc><doc id="y">Plain text.</doc></corpus>'}
    )
    assert sentences(opened) == ["Dogs bark!", "Oh my", "Plain text."]
    assert nodes(opened.search("{dog} _VBP")) == ["Dogs bark"]
    assert metadata(opened) == [{"by": "me", "id": "x"}, {"by": "me", "id": "y"}]


def test_xml_expands_only_its_own_entities(corpus, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    with pytest.raises(InputError, match=r"a\.xml, line 1"):
        corpus({"a.xml": f'<!DOCTYPE a [<!ENTITY x SYSTEM "{secret.as_uri()}">]><a>&x;</a>'})
    assert texts(corpus({"a.xml": '<!DOCTYPE a [<!ENTITY x "own">]><a>my &x;</a>'})) == ["my own"]
    secret.write_text('<!ENTITY eacute "hidden">')
    assert texts(corpus({"a.xml": f'<!DOCTYPE a SYSTEM "{secret}"><a>caf&eacute;</a>'})) == ["café"]


def test_html(corpus):
    page = "<html lang=en><title>T</title><script>x()</script><h1>Tea</h1><p>It&rsquo;s <b>str</b>ong<br>now<li>1<li>2"
    opened = corpus({"a.html": page})
    assert texts(opened) == ["Tea\n\nIt’s strong\nnow\n\n1\n\n2"]
    assert metadata(opened) == [{"title": "T", "language": "en"}]


def test_subtitles(corpus):
    srt = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Hello</i>\n1984\n\n2\n00:00:03,000 --> 00:00:04,000\nA &amp; B\n"
    vtt = (
        "WEBVTT\n\nNOTE mine\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Hello\n1984\n\nNOTE x\n\n"
    )
    vtt += "00:03.000 --> 00:04.000\nA <00:03.500>&amp; B"
    assert texts(corpus({"a.srt": srt, "b.vtt": vtt})) == ["Hello\n1984\nA & B\n"] * 2


RECORDS = [{"year": 1990, "speech": "We, the people"}, {"year": 1991, "speech": '"Yes," we said'}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'year,speech\n1990,"We, the people"\n1991,"""Yes,"" we said"\n'),
        ("a.csv", 'My speeches;\n;\nYear;Speech\n1990;We, the people\n\n1991;"""Yes,"" we said"\n;\n'),
        ("a.tsv", 'year\tspeech\n1990\tWe, the people\n1991\t"Yes," we said\n'),
        ("a.json", json.dumps(RECORDS, indent=1)),
        ("a.json", json.dumps({"count": 2, "data": RECORDS})),
        ("a.json", json.dumps({key: [record[key] for record in RECORDS] for key in RECORDS[0]})),
        ("a.jsonl", "\n\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_tables(corpus, name, content):
    opened = corpus({name: content})
    assert texts(opened) == [record["speech"] for record in RECORDS]
    assert metadata(opened) == [{"year": "1990"}, {"year": "1991"}]


def test_awkward_tables(corpus):
    assert corpus({"a.csv": f"id,text\n1,{'word ' * 40_000}\n2,\n"}).tokens == 40_000
    assert texts(corpus({"a.csv": "text\nWell, yes\nNo, no, no\nOh\n"})) == ["Well, yes", "No, no, no", "Oh"]
    assert corpus({"a.csv": "1,This has no heading.\n2,Nor has this.\n"}).documents == 2
    unclear = {"a.csv": "question,answer\nwho is it,it is me\n"}
    with pytest.raises(InputError, match="--text-column to one of question, answer"):
        corpus(unclear)
    assert texts(corpus(unclear, text_column="Answer")) == ["it is me"]


def test_workbooks(corpus):
    workbook = openpyxl.Workbook()
    for row in ["Survey"], [], ["Day", "N", "Text"], [datetime.date(1990, 1, 2), 3, "We agree"]:
        workbook.active.append(row)
    opened = corpus({"a.xlsx": saved(workbook)})
    assert (texts(opened), metadata(opened)) == (["We agree"], [{"day": "1990-01-02", "n": "3"}])


def test_word_documents(corpus):
    document = docx.Document()
    document.add_paragraph("str").add_run("ong\ttea").bold = True
    document.add_table(1, 1).cell(0, 0).text = "in a cell"
    assert texts(corpus({"a.docx": saved(document)})) == ["strong\ttea\n\nin a cell"]


def test_pdf(corpus):
    content = b"BT /F1 12 Tf 20 100 Td (Strong tea) Tj ET"
    pdf = b"""%%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length %d>>stream
%s
endstream endobj
trailer<</Root 1 0 R>>"""
    opened = corpus({"a.pdf": pdf % (len(content), content), "scan.pdf": pdf % (0, b"")})
    assert texts(opened) == ["Strong tea"]
    assert opened.index.notes == [("scan.pdf", "no text in it; a scan needs OCR first")]


@pytest.mark.parametrize(
    ("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)]
)
def test_compressed_files(corpus, suffix, pack):
    assert values(corpus({f"a.vrt.{suffix}": pack(VERTICAL.encode())}), "lemma")[-1] == "bark"


def test_archives_and_mixed_folders(corpus):
    inner = {"old/a.txt": "plain", "b.conllu.gz": gzip.compress(CONLLU.encode()), "__MACOSX/x": "junk"}
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo("c.txt")).size = 6
        archive.addfile(member, io.BytesIO(b"tarred"))
    table = "doc,year\na.txt,1900\nb.conllu.gz,2000"
    opened = corpus(
        {"x.zip.gz": gzip.compress(zipped(inner | {"metadata.csv": table})), "y.tgz": tar.getvalue()}
    )
    assert [line.doc for line in opened.search("plain|tarred").lines()] == [
        "x.zip.gz/old/a.txt",
        "y.tgz/c.txt",
    ]
    assert metadata(opened)[1:] == [{"id": "dos", "year": "2000"}, {"year": "1900", "folder": "old"}, {}]
    assert nodes(opened.search('[lemma!="ir|a|el|mar|sí" & word!="\\."]')) == ["plain", "tarred"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.conllu", CONLLU), ("a.vrt", VERTICAL), ("a.txt", "é ü 中\n" * 99)]
)
def test_blocks_and_encodings_leave_no_trace(corpus, monkeypatch, name, text):
    whole = corpus({name: text})
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100)
    for data in (text.encode(), text.replace("\n", "\r\n").encode("utf-16")):
        streamed = corpus({name: data})
        assert sentences(streamed) == sentences(whole) and metadata(streamed) == metadata(whole)
        assert [values(streamed, a) for a in whole.attribute_names] == [
            values(whole, a) for a in whole.attribute_names
        ]
        assert streamed.index.documents.digest(0) == whole.index.documents.digest(0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", CONLLU.replace("mar\tmar\t", "mar "), "a.conllu, line 8: 8 columns"),
        ("a.conllu", CONLLU.replace("5\t.", "x\t."), "a.conllu, line 10: a bad word number"),
        ("a.vrt", VERTICAL.replace('"s2">', '"s2"'), "a.vrt, line 15: a tag that is not closed"),
        ("a.xml", "<a>\n<b>\n</a>", "a.xml, line 3: not well-formed"),
        ("a.xml", "<a>" * 5000, "a.xml, line 1: not well-formed"),
        ("a.html", "<div>" * 5000 + "deep", "a.html"),
        ("a.jsonl", '{"text": "a"}\n{"text": }\n', "a.jsonl, line 2: not JSON"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.srt", "1\n00:00:01,000 --> soon\nHi", "a.srt, line 2"),
        ("a.pos", "no tags\nat all", "a.pos, line 1: 'no' has no tag"),
        ("a.pdf", "%PDF-1.4 and no more", "a.pdf: not a readable PDF"),
        ("a.docx", "text", "a.docx: not a readable Word document"),
        ("a.gz", gzip.compress(b"tea " * 999)[:-12], "a.gz: damaged or cut short"),
        ("a.zip", zipped({"a.txt": "tea"})[:-30], "a.zip: not a readable zip file"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_malformed_file_is_named(corpus, name, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        corpus({name: content})


def test_limits_on_unpacking(folder, monkeypatch):
    packed = b"tea"
    for _ in range(archives.MOST_LAYERS + 1):
        packed = gzip.compress(packed)
    with pytest.raises(InputError, match="layers deep"):
        open_corpus(folder({"a.gz": packed}))
    monkeypatch.setattr(archives, "FREE_BYTES", 1000)
    for bomb in (gzip.compress(b"a " * 2_000_000), zipped({"a.txt": "a " * 2_000_000})):
        with pytest.raises(InputError, match="unpacks to over"):
            open_corpus(folder({"a.bin": bomb}))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "<s> The_AT0 cats_NN2 sat_VVD </s>"),
        ("a.txt", "The_det cats_noun sat_verb"),
        ("a.txt", "The/DT/the cats/NNS/cat sat/VBD/sit"),
        ("a.txt", "The_DT_the cats_NNS_cat sat_VBD_sit"),
        ("a.vrt", "<s>\nThe DT the\ncats NNS cat\nsat VBD sit\n</s>"),
        ("a.tsv", "word\tpos\tlemma\nThe\tDT\tthe\ncats\tNNS\tcat\nsat\tVBD\tsit"),
    ],
)
def test_other_layouts_of_annotation(corpus, name, text):
    opened = corpus({name: text})
    assert values(opened) == ["The", "cats", "sat"] and values(opened, "tag")[1][0] in "Nn"
    assert "sit" not in text or values(opened, "lemma") == ["the", "cat", "sit"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.csv",
            "The cat sat down,pos\nThe dog ran off,neg\nA bird flew by,pos",
            ["The cat sat down", "The dog ran off", "A bird flew by"],
        ),
        ("a.csv", "id,What did you think of it?\n1,It was good\n2,Not for me", ["It was good", "Not for me"]),
        ("stdin", "id,text\n1,tea\n", ["tea"]),
        ("a.txt", '{"text": "tea"}\n{"text": "pot"}\n', ["tea", "pot"]),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\ntea\n", ["tea\n"]),
        ("a.html", "<p>a word<sup>1</sup> on the 1<sup>st</sup>", ["a word 1 on the 1st"]),
        ("a.xml", "<p>The cat<note>A note</note> sat.</p>", ["The cat sat.\n\nA note"]),
        ("a.xml", "<doc>caf&eacute; &lt;</doc>\n<doc>tea</doc>", ["café <", "tea"]),
        ("a.txt", "one two\0 three", ["one two three"]),
    ],
)
def test_files_as_they_really_come(corpus, name, text, expected):
    assert texts(corpus({name: text})) == expected


@pytest.mark.parametrize("part", ["", "\u00ad"])
def test_an_empty_part_of_a_written_form_is_still_a_token(corpus, part):
    rest = "\t_" * 8
    opened = corpus({"a.conllu": f"1-2\tal{rest}\n1\t{part}{rest}\n2\t{part}{rest}\n3\tmar{rest}\n"})
    assert opened.tokens == 3 and [line.left for line in opened.search("mar").lines()] == ["al"]
