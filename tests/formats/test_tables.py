import csv
import io

import numpy as np
import pytest

from citance import FileError, Query, read_queries
from citance.formats.rows import write_csv
from citance.formats.trec import write_run


@pytest.mark.parametrize(
    "content",
    [
        'id,text\nq1,"café, naps"\n',
        '{"id": "q1", "text": "café, naps"}\n\n',
        '[{"_id": "q1", "claim": "café, naps"}]',
        "q1\tcafé, naps\n",
        "My topics;\r\n;\r\n ID ; Text \r\nq1;café, naps\r\n;\r\n".encode("cp1252"),
        "text\tid\ncafé, naps\tq1\n".encode("utf-16"),
    ],
)
def test_a_batch_reads_the_same_however_it_is_saved(write, content):
    assert read_queries(write("batch", content)) == [Query("café, naps", "q1")]


def test_a_quote_in_tsv_is_a_character(write):
    queries = read_queries(write("batch", 'id\ttext\n1\t"deep sleep" helps\n2\tnaps\n'))
    assert [query.text for query in queries] == ['"deep sleep" helps', "naps"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("id,text\n", "no rows"),
        ("id,words\n1,naps\n", "no header row names text"),
        ("id,text\n1,naps, tea\n", "line 2 has 3 cells"),
        ('id,text\n1,"naps\n2,tea\n', "quotes do not pair up in the row on line 2"),
        ('{"text": "a"}\n{"text": \n', "line 2 is not valid JSON"),
        ('"id,""text"""\n"1,""naps"""\n', "wrapped in quotes"),
    ],
)
def test_an_ambiguous_batch_names_the_cause(write, content, cause):
    with pytest.raises(FileError, match=cause):
        read_queries(write("batch", content))


def test_csv_text_cannot_run_as_a_formula():
    write_csv(
        [{"text": "=SUM(A1)", "score": -1.5, "list": [1]}], ["text", "score", "list"], file := io.StringIO()
    )
    assert list(csv.reader(file.getvalue().splitlines()))[1] == ["'=SUM(A1)", "-1.5", "[1]"]


def test_trec_scores_fall_strictly_in_float32():
    write_run([("q 1", f"d{n}", 1.0) for n in range(3)], "rrf(a, b)", file := io.StringIO())
    rows = [line.split() for line in file.getvalue().splitlines()]
    assert rows[0] == ["q-1", "Q0", "d0", "1", "1", "rrf(a,b)"]
    assert (np.diff(np.array([row[4] for row in rows], dtype=np.float32)) < 0).all()
