"""One table, in the forms that people save it in."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gdstudio
from gdstudio import InputError
from gdstudio.problems.table.read import read_pasted, read_table

NAMES = ["area", "rooms", "price"]
ROWS = [
    [1250.5, 3, 245000],
    [980.25, 2, 199500],
    [2100, 4, 410000],
    [1475.75, 3, 280250],
    [640, 1, 99000],
    [1820, 5, 352000],
]


def text(separator=",", header=NAMES, number=str, row=lambda index, cells: cells, end="\n"):
    body = [row(index, [number(value) for value in values]) for index, values in enumerate(ROWS)]
    return "".join(separator.join(cells) + end for cells in ([header] if header else []) + body)


def german(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


CLEAN = text()
LINES = CLEAN.splitlines(keepends=True)
FORMS = {
    "commas": CLEAN,
    "commas and spaces": text(", "),
    "tabs": text("\t"),
    "semicolons": text(";"),
    "spaces": text(" "),
    "aligned": text(
        "", header=[f"{name:>14}" for name in ("floor area", "rooms", "sale price")], number="{:14}".format
    ),
    "chinese commas": text("，"),
    "markdown": "| area | rooms | price |\n|---|---|---|\n"
    + text(" | ", None, row=lambda i, c: ["| " + c[0], c[1], c[2] + " |"]),
    "no header": text(header=None),
    "windows": "\ufeff" + text(end="\r\n") + "\x1a",
    "old mac": text(end="\r"),
    "no last newline": CLEAN.rstrip(),
    "all quoted": text(header=[f'"{name}"' for name in NAMES], number='"{}"'.format),
    "trailing separators": text(end=",,\n"),
    "excel's hint": "sep=;\n" + text(";"),
    "title": "House sales, spring\n\n" + CLEAN,
    "padded title": "House sales,,\nYear:,2024,\n,,\n" + CLEAN,
    "title and no header": "Measured in 2024\n" + text(header=None),
    "preamble with a table": "Summary\nn mean\n6 1377.75\n\nData: " + text(" "),
    "comments": "# made by hand\n" + "".join([*LINES[:3], "# 2 more follow\n", *LINES[3:]]),
    "numpy header": "# " + text(" ", number="{:.18e}".format),
    "units": "".join([LINES[0], "(m2),,(EUR)\n", *LINES[1:]]),
    "blank rows": "\n\n" + "".join([*LINES[:3], "\n", ",,\n", *LINES[3:], "\n\n"]),
    "repeated header": "".join([*LINES[:4], LINES[0], *LINES[4:]]),
    "footer": CLEAN + "\nSource: land registry\n",
    "unnamed index": text(header=["", *NAMES], row=lambda index, cells: [str(index), *cells]),
    "id": text(header=["ID", *NAMES], row=lambda index, cells: [str(index + 101), *cells]),
    "row names": text(" ", row=lambda index, cells: [f'"{7 * index}"', *cells]),
    "pandas' numbered header": "0,1,2\n" + text(header=None),
    "text and dates": text(
        header=["town", "day", *NAMES], row=lambda i, c: [f'"St. {"ABCDEF"[i]}, \nNY"', f"2024-03-1{i}", *c]
    ),
    "missing marks": CLEAN + "NA,2,1\n5,?,1\n5,2,\n-,1,1\n#DIV/0!,1,1\n5,null,1\n",
    "decimal commas": text(";", number=lambda value: str(value).replace(".", ",")),
    "decimal commas in tabs": text("\t", number=lambda value: str(value).replace(".", ",")),
    "quoted decimal commas": text(number=lambda value: f'"{value}"'.replace(".", ",")),
    "thousands": text(number='"{:,}"'.format),
    "german": text(";", number=lambda value: german(value) + " €"),
    "french": text(";", number=lambda value: german(value).replace(".", "\u202f")),
    "swiss": text(";", number=lambda value: f"{value:,}".replace(",", "'")),
    "dollars": text(number='" ${:,.2f} "'.format),
    "units in cells": text(row=lambda index, cells: [cells[0] + " m²", *cells[1:]]),
    "labelled totals": text(header=["name", *NAMES], row=lambda i, c: ["abcdef"[i], *c])
    + "Total,8266.5,18,1585750\nAverage,1377.75,3,264292\n",
    "totals in a number column": CLEAN + "合计,18,1585750\n",
    "statistics": text(header=["name", *NAMES], row=lambda i, c: ["abcdef"[i], *c])
    + "Mean,1377.75,3,264292\nSEM,218,0.6,45000\n",
    "years for names": text(header=["land", "2018", "2019", "2020"], row=lambda i, c: ["abcdef"[i], *c]),
    "numbered columns": "".join([LINES[0], "(1),(2),(3)\n", *LINES[1:]]),
    "lined up with tabs": text("\t", row=lambda index, cells: [cells[0] + "\t", *cells[1:]]),
    "numbers in names": text("\t", header=["name", *NAMES], row=lambda i, c: [f"Room {100 + 7 * i}", *c]),
    "odd remarks": text(header=[*NAMES, "note"], row=lambda i, c: [*c, ["check", "sold", "", "", "", ""][i]]),
    "shuffled index": text(header=["", *NAMES], row=lambda index, cells: [str(5 * index % 7), *cells]),
    "square feet and rupees": text(
        row=lambda index, cells: [cells[0] + " sq ft", cells[1], "Rs. " + cells[2]]
    ),
    "unlabelled totals": CLEAN + "8266.5,18,1585750\n",
}


def numbers_of(source, **options):
    sample = gdstudio.run(source, steps=0, **options).problem.sample
    return np.column_stack([sample.x, sample.y]).tolist()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_numbers(form, table_file):
    assert numbers_of(table_file(FORMS[form])) == ROWS


@pytest.mark.parametrize(
    "form",
    [
        "commas",
        "title",
        "padded title",
        "units",
        "numpy header",
        "row names",
        "markdown",
        "preamble with a table",
    ],
)
def test_the_header_is_found(form, table_file):
    assert numbers_of(table_file(FORMS[form]), features=["area", "ROOMS"], target="price") == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_chinese_in_any_encoding(encoding, table_file):
    content = text(
        header=["面积", "房间数", "价格", "是否成交"], row=lambda index, cells: [*cells, "是否"[index % 2]]
    )
    result = gdstudio.run(table_file(content, "房价.csv", encoding), steps=0)
    assert result.parameters == ["intercept", "面积", "房间数", "价格"]
    assert result.problem.sample.classes == ("否", "是")


def test_western_windows_text(table_file):
    content = text(
        header=["surface m²", "pièces", "prix"], row=lambda index, cells: [*cells[:2], "£" + cells[2]]
    )
    result = gdstudio.run(table_file(content, encoding="cp1252"))
    assert (result.parameters, result.problem.sample.target) == (
        ["intercept", "surface m²", "pièces"],
        "prix",
    )


@pytest.mark.parametrize(
    "cells", [("1.250", "950"), ("1,250", "950"), ("$1,250", "$950,000"), ("1.250 €", "2.500 €")]
)
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_thousands_are_told_by_their_company_and_reported(cells, separator):
    column = read_pasted("x,y\n1,{}\n2,{}\n".replace(",", separator).format(*cells)).columns[1]
    assert column.values[0] == 1250
    assert "is read as 1250" in column.notes[0]


def test_signs_and_percentages():
    table = read_pasted("a\tb\n(1,200.50)\t12.5%\n−3\t-4%\n5-\t100 %\n+.5\t0%\n")
    assert [column.values.tolist() for column in table.columns] == [
        [-1200.5, -3, -5, 0.5],
        [0.125, -0.04, 1, 0],
    ]


def test_what_was_left_out_is_said(table_file):
    notes = " ".join(gdstudio.run(table_file(CLEAN + "12..5,2,1\n5,NA,1\nTotal,1,1\n")).notes)
    for words in ("“12..5” on line 8", "1 row left out: no value for rooms", "(totals): 10"):
        assert words in notes


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n1,2\n2,4\n3,6\n",
        "grade,x,y\nGood,1,2\nAverage,2,4\nAverage,3,6\n",
        "0,1\n2,4\n3,6\n",
        "0,1,2\n1,1.5,2.7\n2,3.5,9.1\n",
        "2018,2019\n2015,2021\n2017,2020\n",
    ],
)
def test_data_that_looks_like_a_total_or_a_header_is_kept(content, table_file):
    assert gdstudio.run(table_file(content)).rows == 3


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x\ty\n1,250\t3\n2,500\t4\n", "could be 1250 or 1.25"),
        ("x;y\n1.250;3\n2.500;4\n", "could be 1.25 or 1250"),
        ("x,y\n950,3\n1,250,4\n700,2\n800,1\n", "Line 3 has 3 cells"),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "has 4 cells"),
        ("x,y\n1,2\n3,4\n5,7\n\na,b\n5,6\n", "Line 6 starts a second table"),
        ('x,y,t\n1,2,a\n3,4,"b\n5,7,c\n6,8,d\n', "never closed"),
        ("", "no table"),
        ("1\n2\n3\n", "two or more columns"),
        ("just some words, and more\n", "no table"),
        (bytes(range(256)) * 9, "neither text nor"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_by_cause(content, words, table_file):
    with pytest.raises(InputError, match=words):
        gdstudio.run(table_file(content))


@pytest.mark.parametrize("form", ["plain", "gaps", "text", "decimal commas", "late surprises"])
def test_a_long_file_is_read_like_a_short_one(form, table_file):
    values = np.random.default_rng(0).integers(-99999, 99999, (30_000, 3)) / 100
    frame = pd.DataFrame(values, columns=NAMES)
    if form == "gaps":
        frame.iloc[::7, 1] = frame.iloc[::11, 0] = np.nan
    if form == "text":
        frame.insert(0, "town", [f'No. {k}, "Old" Road' for k in range(len(frame))])
    style = {"sep": ";", "decimal": ","} if form == "decimal commas" else {}
    lines = frame.to_csv(index=False, **style).splitlines()
    if form == "late surprises":
        lines[15_000:15_000] = ["", "Subtotal,1,2", "oops,1,2", "inf,1,2", lines[0]]
    assert numbers_of(table_file("\n".join(lines))) == frame[NAMES].dropna().to_numpy().tolist()


def test_a_workbook_with_a_cover_a_title_and_totals(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    small, sheet = book.create_sheet("Small"), book.create_sheet("销售")
    for row in (["a", "b"], [1, 2], [3, 5]):
        small.append(row)
    sheet["B2"] = "House sales"
    sheet.merge_cells("B2:E2")
    sheet.append([])
    sheet.append([None, "day", *NAMES])
    for index, row in enumerate(ROWS):
        sheet.append(
            [None, datetime.date(2024, 3, index + 1), str(row[0]) if index == 2 else row[0], *row[1:]]
        )
    sheet.append([None, "Total", 8266.5, 18, "=SUM(E5:E10)"])
    book.save(path := tmp_path / "book.xlsx")
    assert numbers_of(path) == numbers_of(path, features=[2, 3], target="price") == ROWS
    assert numbers_of(path, sheet="Small") == [[1, 2], [3, 5]]
    assert numbers_of(path, features=["a"], target="b") == [[1, 2], [3, 5]]
    assert "销售" in read_table(path).notes[0]
    with pytest.raises(InputError, match="no sheet"):
        gdstudio.run(path, sheet="Large")


def test_an_open_document_sheet(tmp_path):
    def cell(value):
        kind = (
            f'"string"><text:p>{value}</text:p>'
            if isinstance(value, str)
            else f'"float" office:value="{value}">'
        )
        return f"<table:table-cell office:value-type={kind}</table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in [NAMES, *ROWS])
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>',
        )
    assert numbers_of(path) == ROWS


def test_text_with_a_workbooks_name(table_file):
    assert numbers_of(table_file(text("\t"), "export.xls")) == ROWS


@given(
    st.lists(
        st.lists(st.floats(-1e9, 1e9).map(lambda value: round(value, 2)), min_size=3, max_size=3),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from([",", "\t", " ", ";", "|"]),
)
def test_any_numbers_come_back(rows, separator):
    table = read_pasted("\n".join(separator.join(map(str, row)) for row in [NAMES, *rows]))
    assert np.transpose([column.values for column in table.columns]).tolist() == rows


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from([*'12,,;\t \n\n".#-x%', "NA", "Total", "3.5", "1,2\n", "mean"]), max_size=25
    ).map("".join)
)
def test_any_text_is_read_or_refused(content):
    try:
        table = read_pasted(content)
    except InputError:
        return
    assert len({len(column.values) for column in table.columns}) == 1
