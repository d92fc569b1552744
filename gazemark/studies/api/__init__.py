"""The HTTP resources for studies, uploads, archives and references."""
