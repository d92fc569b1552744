from gazemark.datasets.exports import sweep_exports
from gazemark.datasets.models import DatasetVersion, Export
from gazemark.datasets.versions import build_version
from gazemark.platform import jobs
from gazemark.platform.models import Job
from gazemark.platform.progress import Progress

jobs.upkeep(sweep_exports)


@jobs.job("dataset", "Freeze a dataset version")
def freeze(job: Job, progress: Progress) -> None:
    if version := DatasetVersion.objects.filter(pk=job.subject).first():
        build_version(version, progress)


@jobs.job("export", "Export")
def write(job: Job, progress: Progress) -> None:
    from gazemark.datasets.writing import write_export

    if export := Export.objects.filter(pk=job.subject).first():
        write_export(export, progress)
