import asyncio
from datetime import timedelta
from typing import Any

from django.db.models.functions import Now

from gazemark.platform import jobs
from gazemark.platform.access import CONTRIBUTORS
from gazemark.platform.api.jobs import JobSerializer
from gazemark.platform.sockets import ProjectSocket, in_database

POLL_SECONDS = 0.3
# A change is stamped before it is committed, so each look reaches back further than the last one.
OVERLAP = timedelta(seconds=15)


class JobFeed(ProjectSocket):
    """Sends `{"jobs": [...]}` as jobs change. It reads the job table, which workers of either mode write."""

    roles = CONTRIBUTORS

    async def opened(self) -> None:
        self._sent: set[Any] = set()
        self.in_background(self._follow())

    async def _follow(self) -> None:
        while self._allowed:
            if changed := await in_database(self._changed):
                await self.send_json({"jobs": changed})
            await asyncio.sleep(POLL_SECONDS)

    def _changed(self) -> Any:
        visible = jobs.visible_to(self.access)
        recent = set(visible.filter(updated_at__gt=Now() - OVERLAP).values_list("id", "updated_at", "status"))
        changed, self._sent = [state[0] for state in recent - self._sent], recent
        return changed and JobSerializer(visible.filter(id__in=changed), many=True).data
