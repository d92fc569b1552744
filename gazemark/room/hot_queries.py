"""The statements that run for every chunk. Having the ORM build them took most of the web process's time."""

from uuid import UUID

from django.db import connection
from django.utils import timezone

from gazemark.gaze.models import Chunk, Reading
from gazemark.room.models import Pairing, Take

_ADVANCE = """
    UPDATE gaze_reading
    SET duration = CASE WHEN duration < %s THEN %s ELSE duration END,
        has_audio = has_audio OR %s,
        active_at = CASE WHEN %s THEN %s ELSE active_at END
    WHERE id = %s RETURNING status
"""
_INSERT = """
    INSERT INTO gaze_chunk (stream_id, number, start, "end", digest, data) VALUES (%s, %s, %s, %s, %s, %s)
    ON CONFLICT DO NOTHING
"""
_TAKES = """
    SELECT take.* FROM room_take AS take JOIN gaze_reading AS reading ON reading.id = take.reading_id
    WHERE take.reader_id = %s AND reading.project_id = %s AND take."end" > %s AND take.start <= %s
"""


def advance(reading: UUID, *, duration: float = 0, has_audio: bool = False, active: bool = False) -> str | None:
    """Lock the reading and note its growth. Returns its status, or None if it is gone.

    The lock puts each chunk before the end of its reading or after it, so that none goes unprocessed.
    """
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(_ADVANCE, [duration, duration, has_audio, active, now, _key(reading)])
        return next((status for (status,) in cursor.fetchall()), None)


def insert(chunk: Chunk) -> bool:
    """False if its number is taken."""
    data = bytes(chunk.data)
    with connection.cursor() as cursor:
        cursor.execute(_INSERT, [chunk.stream_id, chunk.number, chunk.start, chunk.end, chunk.digest, data])
        return cursor.rowcount == 1


def takes_between(pairing: Pairing, start: float, end: float) -> list[Take]:
    return list(Take.objects.raw(_TAKES, [_key(pairing.reader_id), _key(pairing.project_id), start, end]))


def _key(key: UUID) -> str:
    return Reading._meta.pk.get_db_prep_value(key, connection)
