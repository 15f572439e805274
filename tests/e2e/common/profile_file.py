"""Reads and writes sim.profile as docs/profile.md describes it, sharing nothing with the simulator's own code."""

import io
import struct
import zlib

MAGIC = b"\x89sim\r\n\x1a\n"
FIELDS = {b"PCS ": 7, b"TREE": 3}  # In each row of the tables that have costs.


def read_sections(path):
    data = path.read_bytes()
    assert data[:20] == MAGIC + struct.pack("<IQ", 1, len(data))
    assert data[-4:] == struct.pack("<I", zlib.crc32(data[:-4]))
    body, sections = io.BytesIO(data[20:-4]), {}
    while header := body.read(12):
        tag, length = struct.unpack("<4sQ", header)
        sections[tag] = body.read(length)
    return sections


def write_sections(path, sections, version=1):
    body = b"".join(struct.pack("<4sQ", tag, len(content)) + content for tag, content in sections.items())
    data = MAGIC + struct.pack("<IQ", version, len(body) + 24) + body
    path.write_bytes(data + struct.pack("<I", zlib.crc32(data)))


def decode_numbers(data):
    numbers, value, shift = [], 0, 0
    for byte in data:
        value |= (byte & 0x7f) << shift
        shift += 7
        if byte < 0x80:
            numbers.append(value)
            value = shift = 0
    return numbers


def encode_numbers(numbers):
    data = bytearray()
    for value in numbers:
        while value >= 0x80:
            data.append(value & 0x7f | 0x80)
            value >>= 7
        data.append(value)
    return bytes(data)


def event_names(sections):
    return sections[b"EVNT"][1:].decode().split("\0")[:-1]


def read_table(sections, tag):
    """Each row's fields, followed by its count of each event."""
    count, *numbers = decode_numbers(sections[tag])
    width, events = FIELDS[tag], len(event_names(sections))
    costs = numbers[count * width:]
    return [numbers[i * width:(i + 1) * width] + costs[i * events:(i + 1) * events] for i in range(count)]


def multiply_counts(sections, factor):
    """Makes the profile that of so many runs."""
    for tag, width in FIELDS.items():
        rows = read_table(sections, tag)
        fields = [value for row in rows for value in (*row[:width - 1], row[width - 1] * factor)]
        costs = [value * factor for row in rows for value in row[width:]]
        sections[tag] = encode_numbers([len(rows), *fields, *costs])
