"""Copy the training steps' results into a folder of checkpoints, atomically."""

import shutil
import tempfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from core.models.common import manifest
from core.models.common.encoder import MODEL
from core.models.common.manifest import VOCABULARY_FILE, Manifest, places_digest
from core.pipeline.runner import Pipeline

_DOCUMENTS = {"README.md", "evaluation"}  # allowed in a folder that has no checkpoints yet
_CUTOFF_STEP = "records"  # counts the incidents, and so decides the manifest's cut-off date


def check_destination(out: Path) -> None:
    """Raise InputError unless `out` is new, empty or holds checkpoints, as it will be replaced."""
    if out.exists() and not (out / manifest.FILE).exists():
        others = not out.is_dir() or {path.name for path in out.iterdir()} - _DOCUMENTS
        if others:
            raise InputError(f"{out} holds other things: name a new or empty folder.")


def publish_all(pipeline: Pipeline, out: Path) -> Manifest:
    """Write every step's checkpoints and a new manifest to `out`. Other files there are kept."""
    published = Manifest(
        format=manifest.FORMAT,
        encoder=MODEL,
        seed=pipeline.context.options.seed,
        cutoff=_cutoff(pipeline),
        places=places_digest(),
        data=pipeline.data_digests(pipeline.data_folders(pipeline.steps)),
        files=pipeline.checkpoint_files(pipeline.steps),
        metrics=pipeline.metrics(pipeline.steps),
    )
    _swap_in(pipeline.context.folder, published.files, published, out)
    return published


def publish_steps(pipeline: Pipeline, names: Collection[str], out: Path) -> Manifest:
    """Replace only these steps' files in the checkpoints `out`, and update its manifest.

    Raises InputError, and changes nothing, if the steps were built on another vocabulary than
    that of `out`, or on a version of an earlier step's checkpoint that `out` does not hold.
    """
    old, needed = Manifest.load(out), pipeline.with_dependencies(names)
    for name in needed:
        built = pipeline.checkpoint_files([name])
        changed = {file for file, sha in built.items() if old.files.get(file) != sha}
        if VOCABULARY_FILE in changed:
            raise InputError(
                f"These steps were built on another vocabulary than the checkpoints in {out}: "
                "run `foodrisk train` without --only."
            )
        if changed and name not in names:
            raise InputError(
                f"These steps were built on another {min(changed)} than the one in {out}: "
                f"add “{name}” to --only."
            )
    files = pipeline.checkpoint_files(names)
    published = replace(
        old,
        cutoff=_cutoff(pipeline) if _CUTOFF_STEP in names else old.cutoff,
        data=dict(sorted((old.data | pipeline.data_digests(pipeline.data_folders(names))).items())),
        files=old.files | files,
        metrics=old.metrics | pipeline.metrics(names),
    )
    _swap_in(pipeline.context.folder, files, published, out)
    return published


def _cutoff(pipeline: Pipeline) -> str:
    return f"{pipeline.context.incidents['date'].max():%Y-%m-%d}"


def _swap_in(source: Path, files: Collection[str], published: Manifest, out: Path) -> None:
    """Build the new folder beside `out` and rename it, so that no reader sees half of it."""
    out = out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as scratch:
        staged = Path(shutil.copytree(out, Path(scratch) / "new"))
        for file in files:
            shutil.copyfile(source / file, staged / file)
        published.save(staged)
        old = out.rename(Path(scratch) / "old")
        try:
            staged.rename(out)
        except BaseException:
            old.rename(out)
            raise
