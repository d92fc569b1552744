"""Transcription, vocabulary and mentions."""

import os

ALLOCATOR_CACHE = "CT2_CPU_ALLOCATOR_CACHE_MB"
# Without it CTranslate2 maps its buffers afresh in every layer, and page faults take a quarter of the time.
# It reads the variable as it is imported, so this cannot wait for the engine.
os.environ.setdefault(ALLOCATOR_CACHE, "384")
