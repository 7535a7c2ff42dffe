"""Load the sheets of a CSV, XLSX, XLS or ODS file. The content decides which, not the name."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Callable

from core.errors import InputError
from core.sources.tables import files
from core.sources.tables.cells import Line, Sheet

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # an XLS workbook, or any workbook with a password
# Many systems export a web page or XML under the name of a workbook.
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|\?xml|html|meta|table)\b", re.IGNORECASE)


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith((_ZIP, _COMPOUND_FILE))


def load_sheets(
    data: bytes | str, limit: files.SizeLimit, count_headings: Callable[[Line], int]
) -> list[Sheet]:
    """Return every sheet of a file. `count_headings` helps to find a text file's separator."""
    files.check_size(data, limit.name)
    if isinstance(data, bytes) and _MARKUP.match(data[:200]):
        raise InputError(
            f"{limit.name} is a web page or XML: open it in a spreadsheet, and save it as XLSX."
        )
    if isinstance(data, str) or not is_workbook(data):
        from core.sources.tables.formats.delimited import load_delimited

        return [load_delimited(data, limit, count_headings)]
    from xml.parsers.expat import ExpatError

    damage = (zipfile.BadZipFile, zlib.error, struct.error, ExpatError, SyntaxError, EOFError)
    try:
        return _load_workbook(data, limit)
    except (*damage, ArithmeticError, LookupError, OSError, RuntimeError, ValueError) as error:
        raise InputError(
            f"{limit.name} is not a readable XLSX, XLS or ODS workbook. If it has a password, "
            "save a copy without one."
        ) from error


def _load_workbook(data: bytes, limit: files.SizeLimit) -> list[Sheet]:
    from core.sources.tables.formats import ods, xls, xlsx

    if data.startswith(_COMPOUND_FILE):
        return xls.load_xls(data, limit)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > files.MAX_BYTES:
            megabytes = files.MAX_BYTES // 10**6
            raise InputError(f"{limit.name} unpacks to more than the limit of {megabytes} MB.")
        if "content.xml" in archive.namelist():
            return ods.load_ods(archive, limit)
        return xlsx.load_xlsx(data, archive, limit)
