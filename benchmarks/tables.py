"""How well the table reader gives what a sheet shows, on a folder of xlsx and CSV files.

    python benchmarks/tables.py --data PATH [--show]

LibreOffice (`soffice`) is the judge: it saves each workbook's sheet as it shows it. A workbook
should give those cells, and the same table as that CSV and as those cells pasted with tabs.
A CSV should keep every number that pandas reads in it, but for the rows that are set aside.
"""

import argparse
import csv
import hashlib
import io
import itertools
import shutil
import subprocess
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import pandas as pd

from paircoder.tables import read_grid, read_table
from paircoder.tables.grid import as_text
from toolchains import InputError, Limits

AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1"


def key_of(book):
    return hashlib.sha256(book.read_bytes()).hexdigest()[:16]


def save_as_shown(books, kept):
    """Every sheet as CSV, in one run and only once, since LibreOffice is slow to start."""
    kept.mkdir(exist_ok=True)
    copies = {kept / f"{key_of(each)}.xlsx": each for each in books}
    new = [shutil.copy(book, copy) for copy, book in copies.items() if not copy.exists()]
    profile = f"-env:UserInstallation={(kept / 'profile').as_uri()}"
    if new:
        command = ["soffice", profile, "--convert-to", AS_SHOWN, "--outdir", kept, *new]
        subprocess.run(command, check=True, capture_output=True)


def shown_sheets(book, kept):
    return [each.read_bytes() for each in sorted(kept.glob(f"{key_of(book)}*.csv"))]


def cells_of(rows):
    return {
        (line, place): " ".join(cell.split())
        for line, cells in enumerate(rows)
        for place, cell in enumerate(cells)
        if cell.strip()
    }


def rows_of(saved):
    return list(csv.reader(io.StringIO(saved.decode())))


def table_of(name, content):
    try:
        return read_table(name, content).csv
    except InputError as error:
        return str(error)


def judge_workbook(book, kept, tally):
    content = book.read_bytes()
    ours = cells_of(cells for _, cells in read_grid(book.name, content, Limits()).rows())
    sheets = ((each, cells_of(rows_of(each))) for each in shown_sheets(book, kept))
    saved, theirs = max(sheets, key=lambda sheet: len(sheet[1].items() & ours.items()))
    wrong = [at for at in ours.keys() | theirs.keys() if ours.get(at) != theirs.get(at)]
    tally["cells"] += len(ours.keys() | theirs.keys())
    tally["cells as shown"] += len(ours.keys() | theirs.keys()) - len(wrong)
    tally["workbooks with every cell as shown"] += not wrong
    faults = [f"{ours.get(at)!r} is shown as {theirs.get(at)!r}" for at in sorted(wrong)[:2]]
    table = read_table(book.name, content).csv
    others = {"CSV": saved, "paste": as_text(rows_of(saved), "\t")}
    for form, text in others.items():
        other = table_of(f"{form}.csv", text)
        tally[f"workbooks that equal their {form}"] += other == table
        if isinstance(other, str):
            tally[f"workbooks whose {form} is refused"] += 1
            faults.append(other)
        elif other != table:
            pairs = itertools.zip_longest(table.splitlines(), other.splitlines(), fillvalue=b"")
            mine, its = next(pair for pair in pairs if pair[0] != pair[1])
            faults.append(f"{mine[:100]} in the workbook, {its[:100]} in its {form}")
    return faults


def numbers_in(content):
    frame = pd.read_csv(io.BytesIO(content), low_memory=False).select_dtypes("number")
    return Counter(frame.stack().dropna().tolist())


def judge_csv(file, tally):
    table = read_table(file.name, file.read_bytes())
    tally["CSVs left as they are"] += table.csv == file.read_bytes()
    try:
        lost = numbers_in(file.read_bytes()) - numbers_in(table.csv)
    except pd.errors.ParserError:
        lost = Counter()
    tally["CSVs that keep every number"] += not lost
    return [f"{lost.total()} numbers are gone"] if lost else []


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "--show", action="store_true", help="Also print each table's start and notes."
    )
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    kept, tally = Path(tempfile.gettempdir(), "paircoder-sheets"), Counter()
    save_as_shown(given.data.rglob("*.xlsx"), kept)
    for file in sorted(each for each in given.data.rglob("*") if each.suffix in (".xlsx", ".csv")):
        kind = "workbooks" if file.suffix == ".xlsx" else "CSVs"
        tally[kind] += 1
        try:
            faults = judge_csv(file, tally) if kind == "CSVs" else judge_workbook(file, kept, tally)
            table = read_table(file.name, file.read_bytes())
        except InputError as error:
            tally[f"{kind} refused"] += 1
            faults, table = [str(error)], None
        if given.show and table and table.notes:
            faults += [*table.notes, *(line[:150] for line in table.csv.decode().split("\n")[:2])]
        if faults:
            print(file.relative_to(given.data), *faults, sep="\n    ")
    for name, count in sorted(tally.items()):
        print(f"{count:>9,}  {name}")


if __name__ == "__main__":
    main()
