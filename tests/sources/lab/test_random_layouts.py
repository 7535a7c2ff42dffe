"""Known results, written in random layouts, are read back the same or asked about."""

import csv
import datetime
import io
import random
from typing import NamedTuple

from openpyxl import Workbook

from core.sources.lab.analytes import standard_name
from core.sources.lab.results import read_lab_file
from core.sources.tables import OpenQuestionsError

KEYS = "reference place lot date substance result unit loq limit metals lead cadmium mercury nd"
LANGUAGES = [
    dict(zip(KEYS.split(), words.split("|"), strict=True))
    for words in (
        "Sample ID|Product|Batch|Sampling date|Analyte|Result|Unit|LOQ|"
        "MRL|Heavy metals|Lead|Cd|Mercury|ND",
        "Probennummer|Produkt|Charge|Datum|Parameter|Ergebnis|Einheit|BG|"
        "Höchstgehalt|Schwermetalle|Blei|Cadmium|Quecksilber|n.n.",
        "N° échantillon|Produit|Lot|Date de prélèvement|Paramètre|Résultat|Unité|LQ|"
        "Limite|Métaux lourds|Plomb|Cadmium|Mercure|non détecté",
        "Código de muestra|Producto|Lote|Fecha|Parámetro|Resultado|Unidades|LC|"
        "Límite máximo|Metales pesados|Plomo|Cadmio|Mercurio|no detectado",
        "Codice campione|Prodotto|Lotto|Data|Parametro|Risultato|U.M.|LOQ|"
        "Limite di legge|Metalli pesanti|Piombo|Cadmio|Mercurio|non rilevato",
        "Monsternummer|Product|Partij|Datum|Bepaling|Resultaat|Eenheid|Rapportagegrens|"
        "Norm|Zware metalen|Lood|Cadmium|Kwik|niet aangetoond",
    )
]  # fmt: skip
LEFT, UP = "merged with the left", "merged with the above"  # empty in a CSV file
SAMPLE = ("reference", "place", "lot", "date")
ANALYTES = {
    "lead": ("mg/kg", 0.01, 1.5),
    "cadmium": ("µg/kg", 0.2, 2000),
    "mercury": ("ppm", 0.005, 0.1),
}


class Writer:
    """One file's language, conventions and results. A layout is a method that returns rows."""

    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.words = pick.choice(LANGUAGES)
        self.workbook, self.comma, self.number_cells, self.grouped = (
            pick.random() < x for x in (0.3, 0.5, 0.6, 0.3)
        )
        self.dates = pick.choice(
            ["%Y-%m-%d", "%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"]
        )
        self.analytes = pick.sample(list(ANALYTES), pick.randint(1, 3))
        self.fields = [x for x in SAMPLE if x == "place" or pick.random() < 0.75]
        self.extras = ["unit", *(x for x in ("loq", "limit") if pick.random() < 0.6)]
        pick.shuffle(self.fields), pick.shuffle(self.extras)
        self.samples = [
            {
                "reference": pick.choice([f"S-{n}", f"{250 + n}"]),
                "place": food,
                "lot": pick.choice([f"A{n}7", f"{n}1"]),
                "date": datetime.date(2025, pick.randint(1, 12), pick.randint(1, 28)),
                **{
                    x: pick.choice([None, None, 0.52, 1.234, 12, 2500, 1250.5])
                    for x in self.analytes
                },
            }
            for n, food in enumerate(
                pick.sample(["turmeric", "rice", "tea", "cumin"], pick.randint(1, 4)), 1
            )
        ]

    def number(self, value):
        if self.workbook and self.number_cells:
            return value
        return self.typed(value)

    def typed(self, value):
        text = f"{value:,g}" if self.grouped else f"{value:g}"
        return text.translate(str.maketrans(".,", ",.")) if self.comma else text

    def about(self, sample, field):
        if field != "date" or (self.workbook and self.number_cells):
            return sample[field]
        return sample["date"].strftime(self.dates)

    def result(self, sample, analyte):
        if sample[analyte]:
            return self.number(sample[analyte])
        below = self.typed(ANALYTES[analyte][1])
        return self.random.choice([self.words["nd"], f"<{below}", f"< {self.words['loq']}"])

    def extra(self, analyte, name):
        unit, loq, limit = ANALYTES[analyte]
        return unit if name == "unit" else self.number(loq if name == "loq" else limit)

    def named(self, keys):
        return [self.words[key] for key in keys]

    def described(self, sample):
        return [self.about(sample, field) for field in self.fields]

    def measured(self, sample, analyte, columns):
        own = {"substance": self.words[analyte], "result": self.result(sample, analyte)}
        return [own[x] if x in own else self.extra(analyte, x) for x in columns]

    def long(self):
        columns = ["substance", *self.random.sample(["result", *self.extras], len(self.extras) + 1)]
        once = self.random.random() < 0.3  # the sample is written only on its first row
        rows = [self.named([*self.fields, *columns])]
        for sample in self.samples:
            for at, analyte in enumerate(self.analytes):
                about = [UP] * len(self.fields) if once and at else self.described(sample)
                rows.append([*about, *self.measured(sample, analyte, columns)])
        return rows

    def wide(self, analytes=None):
        analytes, blanks = analytes or self.analytes, [""] * (len(self.fields) - 1)
        header = [[*self.named(self.fields), *self.named(analytes)]]
        if len(analytes) > 1 and self.random.random() < 0.3:
            top = [*self.named(self.fields), self.words["metals"]]
            header = [
                top + [LEFT] * (len(analytes) - 1),
                [*[UP] * len(self.fields), *self.named(analytes)],
            ]
        extras = [
            [self.words[x], *blanks, *(self.extra(a, x) for a in analytes)] for x in self.extras
        ]
        rows = [[*self.described(x), *(self.result(x, a) for a in analytes)] for x in self.samples]
        split = self.random.randint(0, len(extras))
        return [*header, *extras[:split], *rows, *extras[split:]]

    def a_table_for_each_substance(self):
        return [row for analyte in self.analytes for row in (*self.wide([analyte]), [])]

    def subheadings(self):
        columns = self.random.sample(["result", *self.extras], len(self.extras) + 1)
        top = [x for a in self.analytes for x in (self.words[a], *[LEFT] * (len(columns) - 1))]
        low, blanks = self.named(columns * len(self.analytes)), [""] * len(self.fields)
        header = self.random.choice(
            [
                [self.named(self.fields) + top, [UP] * len(blanks) + low],
                [blanks + top, self.named(self.fields) + low],
                [
                    self.named(self.fields)
                    + [f"{self.words[a]} {x}" for a in self.analytes for x in self.named(columns)]
                ],
            ]
        )
        cells = lambda x: (cell for a in self.analytes for cell in self.measured(x, a, columns))  # noqa: E731
        return [*header, *([*self.described(x), *cells(x)] for x in self.samples)]

    def transposed(self):
        blanks, (first, *others) = (
            [""] * len(self.extras),
            self.random.choice([self.fields, ["place"]]),
        )
        self.fields = [first, *others]
        labelled = [
            [self.words[x], *blanks, *(self.about(s, x) for s in self.samples)] for x in self.fields
        ]
        header = self.named(["substance", *self.extras])
        if self.fields == ["place"] and self.random.random() < 0.7:
            top = [header + [sample["place"] for sample in self.samples]]
        else:
            top = [
                *labelled,
                header + [self.random.choice(["", self.words["result"]])] * len(self.samples),
            ]
        return top + [
            [
                self.words[a],
                *(self.extra(a, x) for x in self.extras),
                *(self.result(s, a) for s in self.samples),
            ]
            for a in self.analytes
        ]

    def certificates(self):
        columns = ["substance", *self.random.sample(["result", *self.extras], len(self.extras) + 1)]
        style, gap, rows = self.random.choice(["{}:", "{}", "cell"]), self.random.random() < 0.6, []
        for sample in self.samples:
            for field in self.fields:
                label, value = self.words[field], self.about(sample, field)
                rows.append(
                    [f"{label}: {value}"] if style == "cell" else [style.format(label), value]
                )
            rows += [[]] * gap + [self.named(columns)]
            rows += [*(self.measured(sample, a, columns) for a in self.analytes), []]
        return rows

    def file(self, layout):
        rows = [["Test report 1187"], []] * (self.random.random() < 0.3) + getattr(self, layout)()
        ranges = list(merged_ranges(rows)) * (self.random.random() < 0.7)
        rows = [["" if cell in (LEFT, UP) else cell for cell in row] for row in rows]
        if self.workbook:
            book, saved = Workbook(), io.BytesIO()
            for row in rows:
                book.active.append([cell if cell != "" else None for cell in row])
            for corners in ranges:
                book.active.merge_cells(None, *corners)
            book.save(saved)
            return saved.getvalue()
        text, separator = io.StringIO(), self.random.choice(";\t" if self.comma else ",,;\t")
        width = max(map(len, rows)) * (self.random.random() < 0.5)
        csv.writer(text, delimiter=separator).writerows(
            row + [""] * (width - len(row)) for row in rows
        )
        return text.getvalue().encode(self.random.choice(["utf-8", "utf-8-sig", "utf-16"]))

    def expected(self):
        return {
            Result(
                analyte,
                sample[analyte],
                ANALYTES[analyte][0],
                ANALYTES[analyte][2] if "limit" in self.extras else None,
                *(sample[x] if x in self.fields else None for x in SAMPLE),
            )
            for sample in self.samples
            for analyte in self.analytes
        }


def merged_ranges(rows):
    """Yield the first row and column of each range, and its last, counted from 1."""
    cells = {(r, c): cell for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1)}
    for (top, left), cell in cells.items():
        bottom, right = top, left
        while cells.get((bottom + 1, left)) == UP:
            bottom += 1
        while cells.get((top, right + 1)) == LEFT:
            right += 1
        if cell not in (LEFT, UP) and (bottom, right) != (top, left):
            yield top, left, bottom, right


class Result(NamedTuple):
    substance: str
    level: float | None
    unit: str
    limit: float | None
    reference: str | None
    place: str
    lot: str | None
    date: datetime.date | None


LAYOUTS = (
    "long",
    "wide",
    "a_table_for_each_substance",
    "subheadings",
    "transposed",
    "certificates",
)


def as_result(row):
    outcome, limit = row.finding.outcome, row.finding.limit
    assert outcome.present == bool(outcome.level)
    name = standard_name(row.substance)
    about = row.reference or None, row.place, row.lot or None, row.date
    return Result(name, outcome.level, outcome.unit, limit and limit.value, *about)


def goes_through(seed):
    """Whether a file is read with no question. Any other reading than the right one fails."""
    writer = Writer(seed)
    data = writer.file(LAYOUTS[seed % len(LAYOUTS)])
    try:
        file = read_lab_file(data, "lab")
    except OpenQuestionsError:
        return False
    assert (seed, file.rejected) == (seed, [])
    assert (seed, set(map(as_result, file.rows))) == (seed, writer.expected())
    assert len(file.rows) == len(writer.expected())
    findings = (row.finding for row in file.rows)
    return not any(x.unclear_result or x.unclear_limit or x.unclear_verdict for x in findings)


def test_results_come_back_the_same_or_as_a_question_and_most_without_one():
    assert sum(map(goes_through, range(420))) > 0.8 * 420
