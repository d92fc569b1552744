from gazemark.annotations.dashboard import Figures, figures_of
from gazemark.platform.jobs import job
from gazemark.platform.models import Job
from gazemark.platform.progress import Progress


@job("dashboard", "Work out the dashboard")
def work_out_dashboard(current: Job, progress: Progress) -> Figures:
    return figures_of(current.project, progress)
