"""Run steps that are out of date, and publish their files as one set of checkpoints."""

import json
import logging
import shutil
import tempfile
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from core.errors import InputError
from core.files import file_digest
from core.models.common import manifest
from core.models.common.encoder import MODEL
from core.models.common.manifest import Manifest, digest, places_digest
from core.models.training_context import Metrics, TrainingContext

log = logging.getLogger(__name__)

DOCUMENTS = {"README.md", "evaluation"}  # may stand in a folder that has no checkpoints yet


@dataclass(frozen=True)
class Step:
    make: Callable[
        [TrainingContext, Path], Metrics
    ]  # writes its files into the given, empty folder
    after: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()  # folders of the data
    ships: tuple[str, ...] = ()  # patterns of the files that become checkpoints
    optional: bool = False  # without its data it is left out, and the shipped model stands in

    def applies_to(self, data: Path) -> bool:
        return not self.optional or all((data / folder).is_dir() for folder in self.reads)


@dataclass(frozen=True)
class Stamp:
    """Written last, so that an interrupted step counts as not done."""

    inputs: str
    files: dict[str, str]
    metrics: Metrics


class Pipeline:
    def __init__(self, steps: Mapping[str, Step], context: TrainingContext) -> None:
        self.steps = steps
        self.context = context

    def run(self, wanted: Collection[str], *, again: bool = False) -> None:
        """Bring these steps up to date, after those they need. `again` redoes them regardless."""
        if unknown := set(wanted) - set(self.steps):
            raise InputError(
                f"There is no step “{min(unknown)}”: choose from {', '.join(self.steps)}."
            )
        needed = set(wanted)
        for name in reversed(list(self.steps)):
            if name in needed:
                needed.update(self.steps[name].after)
        for name in self.steps:
            if name in needed and ((again and name in wanted) or not self._current(name)):
                self._make(name)

    def outstanding(self) -> list[str]:
        return [name for name in self.steps if not self._current(name)]

    def publish(self, out: Path) -> Manifest:
        """Swap the finished checkpoints into `out`. Other files there are kept."""
        stamps = {name: self._stamp(name) for name in self.steps}
        published = Manifest(
            format=manifest.FORMAT,
            encoder=MODEL,
            seed=self.context.options.seed,
            cutoff=f"{self.context.incidents['date'].max():%Y-%m-%d}",
            places=places_digest(),
            data=self.data_digests,
            files={
                file: sha
                for name, stamp in stamps.items()
                for file, sha in stamp.files.items()
                if any(Path(file).match(pattern) for pattern in self.steps[name].ships)
            },
            metrics={name: stamp.metrics for name, stamp in stamps.items() if stamp.metrics},
        )
        out = out.resolve()
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as scratch:
            staged = Path(shutil.copytree(out, Path(scratch) / "new"))
            for file in published.files:
                shutil.copyfile(self.context.folder / file, staged / file)
            published.save(staged)
            old = out.rename(Path(scratch) / "old")
            try:
                staged.rename(out)
            except BaseException:
                old.rename(out)
                raise
        return published

    @cached_property
    def data_digests(self) -> dict[str, str]:
        digests = {}
        for name in sorted({name for step in self.steps.values() for name in step.reads}):
            folder = self.context.data / name
            if not folder.is_dir():
                raise InputError(f"The data folder {self.context.data} has no “{name}” folder.")
            for path in sorted(folder.rglob("*")):
                if path.suffix in (".parquet", ".csv", ".zip", ".xlsx", ".gz"):
                    digests[path.relative_to(self.context.data).as_posix()] = file_digest(path)
        return digests

    def _make(self, name: str) -> None:
        inputs, start = self._inputs(name), time.monotonic()
        log.info("%s: started", name)
        self.context.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.context.folder) as scratch:
            out = Path(scratch)
            # A fresh Work has nothing cached from before an earlier step was redone.
            metrics = self.steps[name].make(replace(self.context), out)
            metrics = {key: round(float(value), 4) for key, value in metrics.items()}
            files = {path.name: file_digest(path) for path in sorted(out.iterdir())}
            (out / f"{name}.done").write_text(json.dumps(asdict(Stamp(inputs, files, metrics))))
            (self.context.folder / f"{name}.done").unlink(missing_ok=True)
            for file in (*files, f"{name}.done"):
                (out / file).replace(self.context.folder / file)
        log.info("%s: done in %.0f s %s", name, time.monotonic() - start, metrics or "")

    def _stamp(self, name: str) -> Stamp:
        return Stamp(**json.loads((self.context.folder / f"{name}.done").read_text()))

    def _current(self, name: str) -> bool:
        if not (self.context.folder / f"{name}.done").exists():
            return False
        stamp = self._stamp(name)
        return (
            all(map(self._current, self.steps[name].after))
            and stamp.inputs == self._inputs(name)
            and all((self.context.folder / file).exists() for file in stamp.files)
        )

    def _inputs(self, name: str) -> str:
        step = self.steps[name]
        return digest(
            [
                version("foodrisk"),
                places_digest(),
                str(self.context.options.seed),
                *(sha for file, sha in self.data_digests.items() if file.startswith(step.reads)),
                *(sha for earlier in step.after for sha in self._stamp(earlier).files.values()),
            ]
        )


def check_destination(out: Path) -> None:
    """Publishing swaps the whole folder, so it must be one that is meant for checkpoints."""
    if out.exists() and not (out / manifest.FILE).exists():
        others = not out.is_dir() or {path.name for path in out.iterdir()} - DOCUMENTS
        if others:
            raise InputError(f"{out} holds other things: name a new or empty folder.")
