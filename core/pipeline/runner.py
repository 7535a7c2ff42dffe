"""Run the training steps that are out of date, each after the steps that it depends on."""

import json
import logging
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.files import file_digest
from core.models.common.manifest import digest, places_digest
from core.models.training_context import Metrics, TrainingContext
from core.pipeline.fingerprint import code_digest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """One stage of training. `make` writes its files into the empty folder that it is given."""

    make: Callable[[TrainingContext, Path], Metrics]
    after: tuple[str, ...] = ()  # the steps whose files it reads
    reads: tuple[str, ...] = ()  # the folders of the data that it reads
    ships: tuple[str, ...] = ()  # patterns of the files that become checkpoints
    optional: bool = False  # without its data it is left out, and the shipped model is used

    def applies_to(self, data: Path) -> bool:
        """Return False for an optional step whose data is not in the folder `data`."""
        return not self.optional or all((data / folder).is_dir() for folder in self.reads)


@dataclass(frozen=True)
class Stamp:
    """The record of a finished step. It is written last, so an interrupted step has none."""

    inputs: str  # a hash of the code, tables, data, seed and earlier steps' files
    files: dict[str, str]  # file written -> SHA-256
    metrics: Metrics


class Pipeline:
    """The training steps, in an order that puts each after those it depends on."""

    def __init__(self, steps: Mapping[str, Step], context: TrainingContext) -> None:
        # An optional step may be left out. Those that come after it then use the shipped model.
        self.steps = {
            name: replace(step, after=tuple(each for each in step.after if each in steps))
            for name, step in steps.items()
        }
        self.context = context
        self._data: dict[str, dict[str, str]] = {}
        self._code: dict[str, str] = {}

    def run(self, wanted: Collection[str], *, again: bool = False) -> None:
        """Bring these steps and their dependencies up to date. `again` redoes `wanted` anyway."""
        needed = self.with_dependencies(wanted)
        self.data_digests(self.data_folders(needed))  # report missing data before the slow work
        for name in needed:
            if (again and name in wanted) or not self._is_current(name):
                self._make(name)

    def outstanding(self) -> list[str]:
        """List the steps that have not run or are out of date."""
        return [name for name in self.steps if not self._is_current(name)]

    def with_dependencies(self, names: Collection[str]) -> list[str]:
        """List these steps and all that they depend on, in running order."""
        if unknown := set(names) - set(self.steps):
            raise InputError(
                f"There is no step “{min(unknown)}”: choose from {', '.join(self.steps)}."
            )
        needed = set(names)
        for name in reversed(list(self.steps)):
            if name in needed:
                needed.update(self.steps[name].after)
        return [name for name in self.steps if name in needed]

    def data_folders(self, names: Collection[str]) -> set[str]:
        """Return the data folders that these steps read, directly or through earlier steps."""
        return {each for name in self.with_dependencies(names) for each in self.steps[name].reads}

    def data_digests(self, folders: Iterable[str]) -> dict[str, str]:
        """Map each file in these data folders, by its path within the data, to its SHA-256."""
        digests: dict[str, str] = {}
        for name in sorted(folders):
            if name not in self._data:
                self._data[name] = _folder_digests(self.context.data, name)
            digests |= self._data[name]
        return digests

    def checkpoint_files(self, names: Iterable[str]) -> dict[str, str]:
        """Map each file that these finished steps ship to its SHA-256."""
        return {
            file: sha
            for name in names
            for file, sha in self._stamp(name).files.items()
            if any(Path(file).match(pattern) for pattern in self.steps[name].ships)
        }

    def metrics(self, names: Iterable[str]) -> dict[str, Metrics]:
        """Return what each of these finished steps measured, if anything."""
        return {name: metrics for name in names if (metrics := self._stamp(name).metrics)}

    def _make(self, name: str) -> None:
        inputs, start = self._inputs(name), time.monotonic()
        log.info("%s: started", name)
        self.context.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.context.folder) as scratch:
            out = Path(scratch)
            # A copy of the context has nothing cached from before an earlier step was redone.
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

    def _is_current(self, name: str) -> bool:
        if not (self.context.folder / f"{name}.done").exists():
            return False
        stamp = self._stamp(name)
        return (
            all(map(self._is_current, self.steps[name].after))
            and stamp.inputs == self._inputs(name)
            and all((self.context.folder / file).exists() for file in stamp.files)
        )

    def _inputs(self, name: str) -> str:
        step = self.steps[name]
        if name not in self._code:
            self._code[name] = code_digest(step.make)
        return digest(
            [
                self._code[name],
                places_digest(),
                str(self.context.options.seed),
                *self.data_digests(step.reads).values(),
                *(sha for earlier in step.after for sha in self._stamp(earlier).files.values()),
            ]
        )


def _folder_digests(data: Path, name: str) -> dict[str, str]:
    if not (data / name).is_dir():
        raise InputError(f"The data folder {data} has no “{name}” folder.")
    return {
        path.relative_to(data).as_posix(): file_digest(path)
        for path in sorted((data / name).rglob("*"))
        if path.is_file() and path.suffix != ".md" and not path.name.startswith(".")
    }
