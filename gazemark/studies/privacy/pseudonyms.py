import base64
import hmac
import re
import unicodedata
from dataclasses import dataclass, field

DAY = 86_400
PLACEHOLDER = re.compile(r"anon(ym(ous|i[sz]ed))?|unknown|none|null|nan|#?n/?a|#\S+[!?]|removed|[-?]+", re.IGNORECASE)
"""What anonymisers and spreadsheets put in the place of a patient's id."""


@dataclass(frozen=True)
class Pseudonyms:
    """One project's replacements. Without its secret, nobody can reverse one or test a guess against it."""

    secret: bytes = field(repr=False)

    def digest(self, kind: str, *values: str) -> bytes:
        return hmac.digest(self.secret, "\0".join((kind, *values)).encode(errors="backslashreplace"), "sha256")

    def key(self, kind: str, *values: str) -> str:
        return self.digest(kind, *values)[:16].hex()

    def patient(self, patient_id: str) -> str:
        return "P-" + _readable(self.digest("patient", folded(patient_id)))

    def study(self, patient_id: str, study_key: str) -> str:
        return "S-" + _readable(self.digest("study", folded(patient_id), study_key))

    def uid(self, original: str) -> str:
        return f"2.25.{int.from_bytes(self.digest('uid', original)[:16])}"

    def time_shift(self, patient_id: str) -> int:
        """Seconds, one to ten years into the past. One patient's times all move alike, so intervals stay true."""
        return -(365 * DAY + int.from_bytes(self.digest("time", folded(patient_id))[:8]) % (9 * 365 * DAY))


def folded(name: str) -> str:
    """Equal for names that a person would take for the same. macOS writes an accent apart from its letter."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def _readable(digest: bytes) -> str:
    """Sixty bits, so that a million patients have a chance below one in a million of sharing a name."""
    return base64.b32encode(digest)[:12].decode()
