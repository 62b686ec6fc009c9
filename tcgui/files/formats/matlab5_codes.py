"""The numbers by which MATLAB's files of versions 5 to 7 say what they hold."""

from __future__ import annotations

from enum import IntEnum


class ElementType(IntEnum):
    INT8 = 1
    INT32 = 5
    UINT32 = 6
    MATRIX = 14
    COMPRESSED = 15
    UTF8 = 16
    UTF16 = 17
    UTF32 = 18


class ArrayClass(IntEnum):
    CELL = 1
    STRUCT = 2
    OBJECT = 3
    CHAR = 4
    SPARSE = 5
    OPAQUE = 17


NUMBER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
"""How values are stored, by element type. MATLAB stores doubles that are small whole numbers as bytes."""
NUMBER_CLASSES = dict(enumerate(("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"), 6))
"""What values are to MATLAB, by array class."""
