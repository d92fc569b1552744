"""An admin's decisions about stored images."""

from django.db import transaction
from django.db.models import ProtectedError, RestrictedError

from gazemark.platform.errors import ConflictError
from gazemark.platform.models import User
from gazemark.studies.models import Patient, Series, Study

IN_USE = "Readings or labels refer to these images, so they cannot be deleted."


def release(series: Series, admin: User) -> None:
    """An admin has looked and found no text. Earlier parts of the series show nothing more."""
    versions = Series.objects.filter(key=series.key, held=True, superseded=True)
    covered = [version.id for version in versions if series.key_set >= version.key_set]
    Series.objects.filter(id__in=[series.id, *covered], held=True).update(held=False, released_by=admin)
    series.held = False


@transaction.atomic
def delete_series(series: Series) -> None:
    """With its earlier parts, and with its study if nothing else is in it."""
    versions = [version.id for version in Series.objects.filter(key=series.key) if series.key_set >= version.key_set]
    try:
        Series.objects.filter(id__in=versions).delete()
    except (ProtectedError, RestrictedError):
        raise ConflictError(IN_USE) from None
    if not series.study.series.exists():
        delete_study(series.study)


@transaction.atomic
def delete_study(study: Study) -> None:
    try:
        study.delete()
    except (ProtectedError, RestrictedError):
        raise ConflictError(IN_USE) from None
    if study.patient_id:
        Patient.objects.filter(id=study.patient_id, studies=None).delete()
