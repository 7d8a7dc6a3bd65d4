"""How many cells an XLS file would fill, counted before it is loaded.

The file is a small file system of sectors. One of its streams holds the workbook, as records.
"""

import struct
from collections.abc import Iterator, Sequence

_HEADER_BYTES, _ENTRY_BYTES, _SMALL_SECTOR_BYTES = 512, 128, 64
_SMALL_STREAM_BYTES = 4096
_NO_SECTOR = 0xFFFFFFFA  # this and all above are markers, such as for the end of a chain
_BEGIN, _END, _PASSWORD, _NUMBERS_IN_A_ROW = 0x0809, 0x000A, 0x002F, 0x00BD
# Formula, formatted text, shared text, number, text, truth value, short number.
_CELLS = (0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E)


def xls_area(data: bytes) -> int:
    """The cells from each sheet's corner to its furthest value. ValueError if it is damaged."""
    try:
        return sum(map(_area, _workbooks(data)))
    except (struct.error, IndexError) as error:
        raise ValueError("a part of the file is missing") from error


def _area(workbook: bytes) -> int:
    area = rows = columns = depth = 0
    for kind, body in _records(workbook):
        if kind == _BEGIN:
            depth += 1  # a chart begins and ends inside its sheet
        elif kind == _END and (depth := depth - 1) <= 0:
            area += rows * columns
            rows = columns = depth = 0
        elif depth and kind in (*_CELLS, _NUMBERS_IN_A_ROW):
            row, column = struct.unpack_from("<HH", body)
            if kind == _NUMBERS_IN_A_ROW:
                column = int.from_bytes(body[-2:], "little")
            rows, columns = max(rows, row + 1), max(columns, column + 1)
    return area + rows * columns


def _records(workbook: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(workbook):
        kind, size = struct.unpack_from("<HH", workbook, at)
        if kind == _PASSWORD:
            return  # the rest is scrambled, and the loader refuses it
        yield kind, workbook[at + 4 : at + 4 + size]
        at += 4 + size


def _workbooks(data: bytes) -> Iterator[bytes]:
    size = 4096 if data[30] == 12 else _HEADER_BYTES
    sectors = _cut(data[size:], size)
    following = _numbers(b"".join(sectors[at] for at in _table_sectors(data, sectors)))
    [first_entries] = struct.unpack_from("<I", data, 48)
    [first_small_table] = struct.unpack_from("<I", data, 60)
    entries = _cut(_chain(first_entries, sectors, following), _ENTRY_BYTES)
    for entry in entries:
        name = entry[:64].decode("utf-16-le", "replace").partition("\0")[0]
        if name.lower() not in ("workbook", "book"):
            continue
        start, length = struct.unpack_from("<II", entry, 116)
        if length >= _SMALL_STREAM_BYTES:
            yield _chain(start, sectors, following)[:length]
        else:
            # Small streams are packed into the first entry's, with a table of their own.
            [packed] = struct.unpack_from("<I", entries[0], 116)
            small = _cut(_chain(packed, sectors, following), _SMALL_SECTOR_BYTES)
            table = _numbers(_chain(first_small_table, sectors, following))
            yield _chain(start, small, table)[:length]


def _table_sectors(data: bytes, sectors: Sequence[bytes]) -> list[int]:
    """The sectors of the table that says which sector follows which."""
    found = list(_numbers(data[76:_HEADER_BYTES]))
    more, count = struct.unpack_from("<II", data, 68)
    for _ in range(min(count, len(sectors))):
        if more < _NO_SECTOR:
            *listed, more = _numbers(sectors[more])
            found += listed
    return [at for at in found if at < len(sectors)][: len(sectors)]


def _chain(start: int, sectors: Sequence[bytes], following: Sequence[int]) -> bytes:
    parts: list[bytes] = []
    while start < len(sectors):
        if len(parts) == len(sectors):
            raise ValueError("a chain of sectors runs in a circle")
        parts.append(sectors[start])
        start = following[start]
    return b"".join(parts)


def _cut(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


def _numbers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)
