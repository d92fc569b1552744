"""De-identification: keyed pseudonyms, cleaned descriptions and the PS3.15 basic profile."""
