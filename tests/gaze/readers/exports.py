"""Small files in the layouts of vendors' exports."""

import struct

import numpy as np

from gazemark.gaze.readers.mapping import Mapping
from gazemark.gaze.readers.plugin import ReadOptions
from gazemark.gaze.readers.reading import read_gaze

SCREEN = (2000, 1000)
LOST = (np.nan, np.nan)

PRO_LAB = """\
Recording timestamp [μs]|Sensor|Recording name|Event|Gaze point X [DACS px]|Gaze point Y [DACS px]|\
Validity left|Validity right|Presented Stimulus name|Presented Media name|Presented Media width [px]|\
Presented Media height [px]|Presented Media position X [DACS px]|Presented Media position Y [DACS px]|\
Pupil diameter left
0||R1|RecordingStart|||||||||||
1000000|Eye Tracker|R1||10|20|Valid|Valid|Eyetracker Calibration||||||3,1
1010000|Eye Tracker|R1||700,5|300|Valid|Invalid|case a|a.png|600|400|500|100|3,1
1015000|Mouse|R1||||||case a|a.png|600|400|500|100|
1020000|Eye Tracker|R1||1|1|Invalid|Invalid|case a|a.png|600|400|500|100|
1030000|Eye Tracker|R1||720|310|Valid|Valid|case b|b.png|300|200|40|60|3,25
1040000|Eye Tracker|R1||721|311|Valid|Valid|case b|b.png|300|200|40|60|3,25
""".replace("|", "\t")

GAZEPOINT_ANALYSIS = """\
MEDIA_ID,MEDIA_NAME,CNT,TIME(2022/09/19 13:34:49.156),TIMETICK(f=10000000),FPOGX,FPOGY,FPOGV,BPOGX,BPOGY,BPOGV,
0,a.png,0,0.00000,50000000000,0.9,0.9,1,0.25,0.5,1,
0,a.png,1,0.01600,50000160000,0.9,0.9,1,0.25,0.5,0,
1,b.png,0,0.00000,50000320000,0.9,0.9,0,-0.1,1.2,1,
"""


def smi(rows=120):
    """iView's text export: a long title, microseconds, messages among the samples, and zeros for a lost eye."""
    lines = ["## [iView]", "## Converted from:\tC:\\x.idf", "## Sample Rate:\t250", "## Calibration Area:\t1920\t1080"]
    lines.append("Time\tType\tTrial\tL Dia X [px]\tL POR X [px]\tL POR Y [px]\tR POR X [px]\tR POR Y [px]")
    lines.append("9000000000\tMSG\t1\t# Message: start")
    for row in range(rows):
        x, y = 400 + 300 * (row // 60 % 4), 300 + 200 * (row // 60 % 3)
        left = "0.00\t0.00" if row == 1 else f"{x - 2 + row % 2}.00\t{y}.00"
        lines.append(f"{9_000_000_000 + 4000 * row}\tSMP\t1\t12.5\t{left}\t{x + 2}.00\t{y + 2}.00")
    return "\n".join(lines) + "\n"


def xdf(*streams):
    """Each stream is a name, a type, its channels as dicts, rows of a time and values, and a clock offset."""

    def chunk(tag, content):
        return struct.pack("<BIH", 4, len(content) + 2, tag) + content

    parts = [b"XDF:", chunk(1, b"<info><version>1.0</version></info>")]
    for number, (name, kind, channels, rows, offset) in enumerate(streams, 1):
        fields = ("".join(f"<{key}>{value}</{key}>" for key, value in channel.items()) for channel in channels)
        header = (
            f"<info><name>{name}</name><type>{kind}</type><channel_count>{len(channels)}</channel_count>"
            "<nominal_srate>100</nominal_srate><channel_format>double64</channel_format>"
            f"<desc><channels>{''.join(f'<channel>{field}</channel>' for field in fields)}</channels></desc></info>"
        )
        samples = b"".join(struct.pack(f"<B{len(row)}d", 8, *row) for row in rows)
        parts.append(chunk(2, struct.pack("<I", number) + header.encode()))
        parts.append(chunk(3, struct.pack("<IBI", number, 4, len(rows)) + samples))
        parts += [chunk(4, struct.pack("<Idd", number, time, offset)) for time in (rows[0][0], rows[0][0] + 5)]
    return b"".join(parts)


def read(folder, content, name="export.txt", mapping=None, screen=SCREEN, **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_gaze(folder / name, ReadOptions(screen, **options), mapping and Mapping(**mapping))


def assert_samples(gaze, times, points):
    np.testing.assert_allclose(gaze.samples.time, times, rtol=0, atol=1e-6)
    np.testing.assert_allclose(gaze.samples.points, points, rtol=0, atol=1e-6)
