import hashlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gazemark.platform.errors import InputError
from gazemark.platform.progress import no_progress
from gazemark.speech.transcription import SpeechOptions, transcribe_blocks
from gazemark.speech.weights import converted_model, original_model
from gazemark.speech.words import text_of
from tests.speech.sounds import sentence


class Hub(BaseHTTPRequestHandler):
    """Has `whisper-tiny`, with weights of 20 MB, and counts its requests."""

    def do_HEAD(self):
        self.server.requests += 1
        if "whisper-tiny" not in self.path:
            return self.send_error(404)
        self.content = bytes(20_000_000 if self.path.endswith("safetensors") else 2)
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(self.content)))
        return self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(getattr(self, "content", b""))

    def log_message(self, *_):
        pass


def test_a_download_shows_progress_and_happens_once(tmp_path):
    script = "import sys; from gazemark.speech.weights import original_model; original_model(sys.argv[1], print)"
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.requests = 0
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}

        def fetch(model):
            command = [sys.executable, "-c", script, model]
            return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

        assert "1.0 Downloading the speech model 'tiny': 20 of 20 MB" in fetch("tiny").stdout
        requests = hub.requests
        assert (fetch("tiny").returncode, hub.requests) == (0, requests)
        assert "named whisper-small and set GAZEMARK_MODELS" in fetch("small").stderr
        hub.shutdown()


def test_an_offline_folder_is_converted_once_even_by_two_at_a_time(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    (tmp_path / "models/whisper-medium").symlink_to(original_model("base", no_progress))
    monkeypatch.setenv("GAZEMARK_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ThreadPoolExecutor() as pool:
        [folder] = set(pool.map(converted_model, ["medium"] * 2, [no_progress] * 2))
    assert list(folder.parent.glob("*")) == [folder]
    assert folder.is_relative_to(tmp_path / "cache")
    assert converted_model("medium", lambda *_: pytest.fail("It was converted again.")) == folder
    heard = transcribe_blocks([sentence(5)], SpeechOptions(model=str(folder)))
    assert text_of(heard.words) == "There is no hemorrhage."
    assert heard.model == folder.name


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(InputError, match=r"holds no Whisper model.*model\.safetensors"):
        converted_model(str(tmp_path), no_progress)
