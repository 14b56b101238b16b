import csv
import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from engine.core.errors import InputError
from engine.tabular.cells import number
from engine.tabular.files import Limits, read_file
from engine.tabular.tables import Spreadsheet


def rows_of(data, **options):
    tables = Spreadsheet(data, "sheet", **options).tables(lambda header: "title" in header)
    return list(tables[0].rows) if tables else None


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_separator_encoding_and_line_end(separator, encoding, line_end):
    text = 'My films\n\n TITLE ~Year\nAmélie~2001\n~\n"I, Robot"\n'
    data = text.replace("~", separator).replace("\n", line_end).encode(encoding)
    assert rows_of(data) == [(4, ["Amélie", "2001"]), (6, ["I, Robot", ""])]


def test_utf_8_that_looks_odd_is_still_utf_8():
    assert rows_of("title,year\n船扮豢毫,2011\n".encode()) == [(2, ["船扮豢毫", "2011"])]


def test_a_row_is_numbered_by_its_first_line():
    assert [row.line for row in rows_of(b'title,note\nUp,"a\nb"\nHeat,c\n')] == [2, 4]


def test_a_stray_quote_spoils_only_its_own_line():
    rows = rows_of(b'title,year\n"Up,2009\nHeat,1995\n"I, Robot",2004\n')
    assert rows[1:] == [(3, ["Heat", "1995"]), (4, ["I, Robot", "2004"])]


def test_a_workbook_is_searched_sheet_by_sheet():
    films = [["Films"], [], ["Title", "Seen"], [1917.0, datetime(2020, 1, 5)]]
    assert rows_of(workbook([["Notes"]], films)) == [(4, ["1917", "2020-01-05 00:00:00"])]


def test_what_lies_beside_and_below_a_table_is_no_part_of_it():
    book, file = Workbook(), io.BytesIO()
    for row in (["Title", "Year"], ["Up", 2009, None, "Mean: 4"], [None, None, "aside"]):
        book.active.append(row)
    book.active["XFD2"] = "far"
    for line in (3, 4, 5, 1_048_576):
        book.active.cell(line, 16_384).number_format = "0%"
    book.save(file)
    assert rows_of(file.getvalue(), limits=Limits(rows=3)) == [(2, ["Up", "2009"])]
    with pytest.raises(InputError, match="limit of 2 rows"):
        rows_of(file.getvalue(), limits=Limits(rows=2))
    assert rows_of(b"Title,Year\nUp\n" + b",\n" * 99, limits=Limits(rows=2)) == [(2, ["Up", ""])]


def test_a_file_without_the_header_has_no_table():
    assert rows_of(b"") is None
    assert rows_of(bytes(range(256))) is None


def test_a_cut_workbook_gets_a_message():
    with pytest.raises(InputError, match="damaged"):
        rows_of(workbook([["Title"]])[:900])


def test_the_limit_holds_for_files_and_for_what_they_unpack_to(tmp_path):
    path = tmp_path / "big.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 100_000)
    with pytest.raises(InputError, match="limit"):
        read_file(path, limit=100)
    with pytest.raises(InputError, match="limit"):
        rows_of(read_file(path), limits=Limits(size=10_000))


@pytest.mark.parametrize(
    ("cell", "value"),
    [("4", 4), ("3,5", 3.5), (".5", 0.5), ("nan", None), ("1e3", None), ("", None)],
)
def test_numbers(cell, value):
    assert number(cell) == value


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(st.text('aé"\\,;\t\n ', min_size=1).map("x{}x".format), min_size=2, max_size=2)
    ),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_writes_is_read_back(rows, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([["Title", "Note"], *rows])
    assert [row.cells for row in rows_of(file.getvalue().encode())] == rows
