"""What the drawings share: their colours, their font and their elements. Labels are only ever text."""

import re
import unicodedata
from xml.etree.ElementTree import Element, SubElement, tostring

LINE, FAINT = "#b4bac4", "#5d6673"
GENERAL = ("#2b313b", "#f1f2f5")
COLOURS = [
    ("#1d4fa8", "#e4edfd"),
    ("#0b6651", "#dcf3ea"),
    ("#8f4308", "#fdebd6"),
    ("#7a2f9e", "#f3e6fa"),
    ("#a3254f", "#fde5ec"),
    ("#0c6076", "#dcf1f7"),
]
"""Ink and fill. The nodes that rest on one word share a pair."""

_CHARACTER = 7.9
"""The width of a letter, at size 13."""
_LONGEST_LABEL = 44
_FONT = "ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def canvas(title: str) -> Element:
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "font-family": _FONT})
    SubElement(svg, "title").text = _NOT_XML.sub(" ", title)
    add(svg, "rect", width="100%", height="100%", fill="#fff")
    return svg


def finished(svg: Element, width: int, height: int) -> str:
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    return tostring(svg, encoding="unicode")


def add(parent: Element, tag: str, **attributes: str | float) -> Element:
    written = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, written)


def shortened(text: str) -> str:
    text = _NOT_XML.sub(" ", text)
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"


def width_of(text: str, size: float = 13) -> float:
    letters = sum(1.7 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
    return _CHARACTER * letters * size / 13
