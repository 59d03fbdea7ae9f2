"""What calamine does not tell of a worksheet: its size beforehand, missing results, and leading zeros."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from scanner.errors import KBError, LimitError

MAX_CELLS = 60_000_000
"""calamine holds every cell of the rectangle that a sheet's values span."""

Digits = Mapping[int, Sequence[tuple[int, int]]]
"""For a row, the columns whose numbers are shown with zeros in front, and to how many digits."""

_FAR = re.compile(rb"""r=["'](?:[A-Za-z]{2}|[A-Za-z]?(?:[2-9]\d{6}|\d{8}))""")
_FILLED = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        targets = {link.get("Id"): link.get("Target", "") for link in self._xml("_rels/workbook.xml.rels")}
        self.parts = {
            sheet.get("name"): posixpath.join("/xl", targets[value]).lstrip("/")
            for sheet in self._xml("workbook.xml").iterfind("{*}sheets/{*}sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id")
        }
        styles = self._xml("styles.xml") if "xl/styles.xml" in archive.namelist() else Element("")
        codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/*")}
        shown = (codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*"))
        self.widths = {b"%d" % n: len(code) for n, code in enumerate(shown) if re.fullmatch("00+", code)}

    def checked(self, title: str, place: str) -> Digits:
        """Refuses a sheet that cannot be read rightly."""
        xml = self.archive.read(self.parts[title])
        if b"><f" in xml and (formula := _UNCOMPUTED.search(xml)):
            advice = "the formula has no saved result; open the file and save it again"
            raise KBError(f"{place}, cell {formula[1].decode()}: {advice}")
        if _FAR.search(xml):
            columns, height = {b"A"}, 0
            for cell in _FILLED.finditer(xml):
                columns.add(cell[1])
                height = max(height, int(cell[2]))
            if height * (1 + max(map(_column, columns))) > MAX_CELLS:
                raise LimitError(f"{place} spans over {MAX_CELLS:,} cells: clear those far from its tables")
        digits = defaultdict(list)
        styled = rb'<c r="([A-Z]+)(\d+)"[^>]* s="(%b)"[^>]*><v>' % b"|".join(self.widths)
        for letters, row, style in re.findall(styled, xml) if self.widths else ():
            digits[int(row) - 1].append((_column(letters), self.widths[style]))
        return digits

    def _xml(self, name: str) -> Element:
        return fromstring(self.archive.read(f"xl/{name}"))


def _column(letters: bytes) -> int:
    """Column A is 0."""
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters.upper()[::-1])) - 1
