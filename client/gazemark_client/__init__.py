"""Gazemark's labels and datasets in Python, and the tracker bridge."""

from gazemark_client.client import Client
from gazemark_client.errors import GazemarkError, SignatureError
from gazemark_client.shapes import Change, Label
from gazemark_client.webhooks import verify_webhook

__all__ = ["Change", "Client", "GazemarkError", "Label", "SignatureError", "verify_webhook"]
