"""Files come into a project, as studies or as a recorded reading."""
