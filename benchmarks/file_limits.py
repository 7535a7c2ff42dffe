"""The time and memory that it takes to refuse a file past a limit, or to read one just within.

Each file is read in a process of its own, so its start-up and the file's bytes are counted.
"""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from core.errors import InputError
from core.sources.tables import Schema, read_bytes, read_tables

SCHEMA = Schema(
    "results",
    dict.fromkeys(("food", "substance", "result", "date"), ()),
    required=[{"food"}],
    numbers={"result"},
    dates={"date"},
    max_rows=100_000,
)
HEADER = ("sample", "food", "substance", "result", "unit", "date")


def rows(count: int) -> list[tuple[object, ...]]:
    results = [(f"S{at}", "rice", "lead", at / 100, "mg/kg", "2025-04-17") for at in range(count)]
    return [HEADER, *results]


def write_csv(path: Path, count: int, times: int = 1) -> None:
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows(count)) * times)


def write_xlsx(path: Path, count: int, far_cell: str = "") -> None:
    from openpyxl import Workbook

    sheet = (book := Workbook()).worksheets[0]
    for row in rows(count):
        sheet.append(row)
    if far_cell:
        sheet[far_cell] = "x"
    book.save(path)


def write_ods(path: Path, count: int, repeats: int = 1) -> None:
    names = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text")
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{repeats}">{{}}</table:table-row>'
    body = "".join(row.format("".join(map(cell.format, each))) for each in rows(count))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", f"<a {names}><table:table>{body}</table:table></a>")


FILES: dict[str, Callable[[Path], object]] = {
    "CSV of 99 MB": lambda path: write_csv(path, 100_000, 24),
    "CSV of 99 MB in one line": lambda path: path.write_text("a," * 49_500_000),
    "CSV of 100,001 rows": lambda path: write_csv(path, 100_001),
    "XLSX of 100,001 rows": lambda path: write_xlsx(path, 100_001),
    "XLSX with a cell at XFD1048576": lambda path: write_xlsx(path, 10, "XFD1048576"),
    "ODS of 100,001 rows": lambda path: write_ods(path, 100_001),
    "ODS with a row repeated 10⁹ times": lambda path: write_ods(path, 1, 10**9),
    "CSV of 100,000 rows": lambda path: write_csv(path, 100_000),
    "XLSX of 100,000 rows": lambda path: write_xlsx(path, 100_000),
}


def measure(path: Path) -> None:
    try:
        outcome = f"read {len(read_tables(read_bytes(path), 'It', SCHEMA).rows()):,} rows"
    except InputError:
        outcome = "refused"
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{outcome} | {time.process_time():.1f} s | {megabytes:.0f} MB |")


def main() -> None:
    print("| File | Outcome | CPU time | Peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in FILES:
            print(f"| {name} | ", end="", flush=True)
            # Writing has its own process too, since a child inherits its parent's peak memory.
            for extra in ([name], []):
                command = [sys.executable, "-m", "benchmarks.file_limits", f"{folder}/file", *extra]
                subprocess.run(command, check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [file, kind]:
            FILES[kind](Path(file))
        case [file]:
            measure(Path(file))
        case _:
            main()
