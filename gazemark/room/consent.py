"""A reader's agreement to be recorded."""

from django.db import transaction
from django.utils import timezone

from gazemark.platform.access import Access
from gazemark.room.models import Consent, Pairing
from gazemark.room.takes import pause_all

WORDING = (
    "While a study is open and the recording sign shows, Gazemark records your voice, where you look or point, and "
    "what is on screen. They are used to make labels for research. You, and this project's admins and reviewers, can "
    "replay them, and an admin can watch while you read. You can pause at any time. Withdrawing this consent stops "
    "further recording; what was recorded before is kept."
)


def standing_consent(access: Access) -> Consent | None:
    return Consent.objects.filter(project=access.project, reader=access.user, withdrawn_at=None).first()


def give_consent(access: Access) -> None:
    Consent.objects.get_or_create(
        project=access.project, reader=access.user, withdrawn_at=None, defaults={"wording": WORDING}
    )


@transaction.atomic
def withdraw_consent(access: Access) -> None:
    pause_all(access.user, project=access.project)
    own = {"project": access.project, "reader": access.user}
    Consent.objects.filter(**own, withdrawn_at=None).update(withdrawn_at=timezone.now())
    Pairing.objects.filter(**own).delete()
