"""`foodrisk train` and `foodrisk evaluate`. Their slow imports are made only when they run."""

import argparse
import logging
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from core import paths
from core.cli.console import Commands
from core.errors import InputError

if TYPE_CHECKING:
    from core.pipeline.runner import Pipeline

log = logging.getLogger(__name__)


def register(commands: Commands) -> None:
    """Add the `train` and `evaluate` commands to the parser."""
    for name, summary, run in (
        ("train", "build every checkpoint from the data", _train),
        ("evaluate", "measure every model beside its baseline", _evaluate),
    ):
        parser = commands.add_parser(name, help=summary)
        parser.add_argument("--data", type=Path, required=True, metavar="DIR")
        parser.add_argument("--device", help="cpu or cuda (default: cuda if there is one)")
        parser.add_argument(
            "--only", nargs="+", metavar="STEP", help="redo these, after any that they need"
        )
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="default: checkpoints under FOODRISK_HOME"
        )
        parser.set_defaults(run=run)


def _train(options: argparse.Namespace) -> None:
    pipeline = _pipeline(options)
    from core.models.common import manifest
    from core.pipeline.publish import check_destination, publish_all, publish_steps

    out = options.out or paths.own_checkpoints()
    check_destination(out)
    pipeline.run(options.only or pipeline.steps, again=bool(options.only))
    if not (outstanding := pipeline.outstanding()):
        print(f"Wrote the checkpoints {publish_all(pipeline, out).version} to {out}.")
    elif options.only and options.out and (out / manifest.FILE).exists():
        version = publish_steps(pipeline, options.only, out).version
        print(f"Updated {', '.join(options.only)} in {out}, which is now version {version}.")
    else:
        log.info("The checkpoints will be written once these have run: %s.", ", ".join(outstanding))


def _evaluate(options: argparse.Namespace) -> None:
    pipeline = _pipeline(options)
    from core.pipeline.experiments import evaluate
    from core.pipeline.report import results_markdown

    results = evaluate(pipeline, options.out or paths.own_checkpoints(), options.only)
    print(results_markdown(results))


def _pipeline(options: argparse.Namespace) -> "Pipeline":
    if not options.data.is_dir():
        raise InputError(f"There is no data folder {options.data}.")
    if not find_spec("umap"):
        raise InputError('This needs the training packages: pip install ".[train]" in a clone.')
    from core.models.common.fitting import TrainingOptions
    from core.models.training_context import TrainingContext
    from core.pipeline.runner import Pipeline
    from core.pipeline.steps import STEPS

    run = TrainingOptions.on(options.device, options.seed)
    steps = {name: step for name, step in STEPS.items() if step.applies_to(options.data)}
    if left_out := [name for name in STEPS if name not in steps]:
        log.info("With no data for them, the shipped models stay in use: %s.", ", ".join(left_out))
    return Pipeline(steps, TrainingContext(options.data, paths.home() / "training", run))
