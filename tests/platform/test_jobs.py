import threading
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from gazemark.platform import jobs
from gazemark.platform.errors import InputError
from gazemark.platform.jobs.leases import claim
from gazemark.platform.jobs.running import MOST_ATTEMPTS
from gazemark.platform.models import Job
from tests.harness.services import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def start(project):
    def enqueue(handler, **options):
        jobs.job("probe", "Probe", **options)(handler)
        return jobs.enqueue("probe", project, uuid.uuid4())

    yield enqueue
    del jobs.KINDS["probe"]


def fresh(job):
    return Job.objects.get(pk=job.pk)


def let_lease_run_out():
    Job.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))


def test_progress_is_visible_while_the_job_runs(start, run_jobs):
    def handler(job, progress):
        progress(0.4, "Halfway, almost")
        return {"seen": wait_until(lambda: fresh(job).message, "progress", 10)}

    job = start(handler)
    run_jobs()
    assert (fresh(job).status, fresh(job).result) == ("succeeded", {"seen": "Halfway, almost"})


def test_asking_twice_runs_once_and_asking_during_the_run_runs_again(start, run_jobs, project):
    runs = []

    def handler(job, progress):
        runs.append(job.pk)
        if len(runs) == 1:
            jobs.enqueue("probe", project, job.subject)
            assert claim("default") is None

    job = start(handler)
    jobs.enqueue("probe", project, job.subject)
    run_jobs()
    assert runs == [job.pk, job.pk]
    assert Job.objects.get().status == "succeeded"


def test_a_failure_is_readable_and_can_be_retried(start, run_jobs, client_for, api):
    faults = [InputError("dictation.ogg: the file is cut short.")]

    def handler(job, progress):
        if faults:
            raise faults.pop()

    job, reviewer = start(handler), client_for("reviewer")
    run_jobs()
    failed = reviewer.get(f"{api}/jobs/{job.id}/").json()
    assert (failed["error"], failed["can_retry"]) == ("dictation.ogg: the file is cut short.", True)
    assert reviewer.post(f"{api}/jobs/{job.id}/retry/").json()["status"] == "queued"
    run_jobs()
    assert (fresh(job).status, fresh(job).error) == ("succeeded", "")


def test_a_crash_over_identified_files_names_nobody_and_discards_them(start, run_jobs, caplog):
    name, discarded = "DOE^JANE", []

    def handler(job, progress):
        raise ValueError(name)

    job = start(handler, sees_identity=True, discard_input=discarded.append)
    run_jobs()
    assert "ValueError" in fresh(job).error
    assert name not in fresh(job).error + caplog.text
    assert discarded == [job]
    with pytest.raises(InputError, match="Send them again"):
        jobs.retry(fresh(job))


def test_a_dead_workers_job_is_taken_over_when_its_lease_ends(start, run_jobs):
    job = start(lambda job, progress: "done")
    claim("default")
    assert claim("default") is None
    let_lease_run_out()
    run_jobs()
    assert (fresh(job).result, fresh(job).attempts) == ("done", 2)


def test_a_job_that_kills_its_workers_ends_and_says_why(start, run_jobs):
    discarded = []
    job = start(lambda job, progress: "done", discard_input=discarded.append)
    for _ in range(MOST_ATTEMPTS):
        claim("default")
        let_lease_run_out()
    run_jobs()
    assert "The worker stopped" in fresh(job).error
    assert discarded == [job]


def test_a_worker_that_lost_its_lease_does_not_finish_the_job(start, run_jobs):
    def handler(job, progress):
        let_lease_run_out()
        claim("default")
        return "stale"

    job = start(handler)
    run_jobs()
    assert (fresh(job).status, fresh(job).result) == ("running", None)


def test_racing_workers_claim_each_job_once(start):
    queued = [start(lambda job, progress: None).pk for _ in range(30)]
    claimed = []

    def worker():
        while job := claim("default"):
            claimed.append(job.pk)
        connection.close()

    threads = [threading.Thread(target=worker) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(claimed) == sorted(queued)
