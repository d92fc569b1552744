from gazemark.platform.jobs import upkeep
from gazemark.room.takes import abandon_silent_readings, sweep_unseen_gaze

upkeep(abandon_silent_readings)
upkeep(sweep_unseen_gaze)
