from gazemark.platform.jobs import upkeep
from gazemark.room.takes import abandon_silent_readings

upkeep(abandon_silent_readings)
