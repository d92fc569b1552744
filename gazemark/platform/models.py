import uuid
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower, Now


class Record(models.Model):
    """A row that the API can name: its id cannot be guessed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class User(AbstractUser):
    """Staff may create projects. Everything else follows from memberships."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return self.name or self.username


class Project(Record):
    name = models.CharField(max_length=120)
    description = models.TextField(blank=True, max_length=2000)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="project_name_is_unique")]

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    ADMIN = "admin"
    READER = "reader"
    REVIEWER = "reviewer"
    READ_ONLY = "read_only"


class Membership(Record):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_in_a_project")]


class SignInLink(Record):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class ApiToken(Record):
    """Acts for one member in one project, and goes with the membership."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=120)
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=12, help_text="The secret's first characters, to tell tokens apart.")
    read_only = models.BooleanField(default=True, help_text="Whether it has the read-only role or its owner's.")
    expires_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True)


class JobQuerySet(models.QuerySet["Job"]):
    def runnable(self) -> Self:
        """Waiting, or left behind by a worker that died."""
        return self.filter(Q(status=Job.Status.QUEUED) | Q(status=Job.Status.RUNNING, lease_ends_at__lt=Now()))

    def unfinished(self) -> Self:
        return self.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING])

    def change(self, **fields: Any) -> int:
        return self.update(updated_at=Now(), **fields)


class Job(Record):
    """The truth about one kind of work on one subject. Doing the work again reuses the row."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=40)
    subject = models.UUIDField(help_text="The id of the reading, upload or other thing that is worked on.")
    arguments = models.JSONField(default=dict)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    queue = models.CharField(max_length=16)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    progress = models.FloatField(default=0)
    message = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    run_again = models.BooleanField(default=False, help_text="Its input changed while it ran.")
    lease = models.UUIDField(null=True)
    lease_ends_at = models.DateTimeField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    queued_at = models.DateTimeField(db_default=Now())
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    updated_at = models.DateTimeField(db_default=Now())

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "kind"], name="one_job_a_subject")]
        indexes = [
            models.Index(fields=["status", "queue", "queued_at"]),
            models.Index(fields=["project", "updated_at"]),
            models.Index(fields=["project", "created_at"]),
        ]
