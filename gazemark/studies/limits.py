"""The most that an import accepts. Each is well above what archives really send."""

MIB = 2**20
GIB = 2**30

FILES = 500_000
"""In one import, zip entries included."""
UPLOAD_BYTES = 200 * GIB
PATH_LENGTH = 1000

ZIP_DEPTH = 3
ZIP_RATIO = 200
"""How many times its own size a zip may unpack to, once it unpacks to more than `ZIP_RATIO_FREE_BYTES`."""
ZIP_RATIO_FREE_BYTES = 256 * MIB

FRAME_PIXELS = 100_000_000
FRAMES_PER_FILE = 100_000
FILE_PIXEL_BYTES = 16 * GIB
"""One file's pixels, decoded."""
PIXEL_RATIO_FREE_BYTES = 4 * GIB
"""Above this, `ZIP_RATIO` holds for pixels too. Masks shrink a thousandfold, but are smaller."""
HEADER_BYTES = 128 * MIB
"""All of a DICOM file that comes before its pixels."""
TABLE_BYTES = 256 * MIB
MANIFEST_ROWS = 1_000_000
MASK_VALUES = 255
PULLED_STUDIES = 1000
LOOKUP_VALUES = 10_000
