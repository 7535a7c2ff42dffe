"""The files of a pretrained model, downloaded from Hugging Face once."""

import os
from dataclasses import dataclass
from pathlib import Path

HUB_TIMEOUT = 20  # seconds to wait for the hub's first answer


@dataclass(frozen=True, slots=True)
class PretrainedModel:
    """A repository at one commit, so that a later change to it cannot change our answers."""

    repository: str
    revision: str
    files: tuple[str, ...]

    def folder(self) -> Path:
        """The cached folder that holds all of `files`, after downloading any that are missing.

        A download that fails raises the hub client's error, and leaves no partial file in it.
        """
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the client is imported
        import huggingface_hub as hub

        def fetch(name: str) -> str:
            cached = hub.try_to_load_from_cache(self.repository, name, revision=self.revision)
            if isinstance(cached, str):
                return cached
            # Ask once first: with no hub, the download retries for over a minute.
            url = hub.hf_hub_url(self.repository, name, revision=self.revision)
            hub.get_hf_file_metadata(url, timeout=HUB_TIMEOUT)
            return hub.hf_hub_download(self.repository, name, revision=self.revision)

        paths = [fetch(name) for name in self.files]
        return Path(paths[0]).parents[self.files[0].count("/")]
