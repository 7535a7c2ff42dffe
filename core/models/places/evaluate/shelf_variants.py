"""Two additions to the shelf model that were tried and are not shipped."""

from dataclasses import replace

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import nn

from core.arrays import Floats, Ints, softmax, unit
from core.models.common.encoder import MAX_TOKENS, MODEL
from core.models.common.fitting import minimise, to_numpy
from core.models.places.examples import PlaceExamples
from core.models.places.train_networks import fit_uncalibrated
from core.models.training_context import TrainingContext

TUNED_LAYERS = 3
NAME_TOKENS = 10
HEAD_GAIN = 100  # lets the new layer learn faster than the pretrained ones at one learning rate


def with_hierarchy(
    context: TrainingContext, examples: PlaceExamples, train: Ints, test: Ints
) -> Floats:
    """Predict shares (test, shelves) from the name's embedding and its taxonomy ancestors."""
    ancestors = [
        context.knowledge.ancestors([each.name, *each.synonyms]) for each in context.substances
    ]
    nodes = TfidfVectorizer(analyzer=sorted, min_df=2).fit_transform(ancestors)
    reduced = TruncatedSVD(128, random_state=context.options.seed).fit_transform(nodes)
    vectors = unit(np.hstack([context.texts["names"], unit(reduced) / 2])).astype(np.float32)
    model = fit_uncalibrated(replace(examples, vectors=vectors[train]), context.options)
    return model.predict(vectors[test])


def fine_tuned(
    context: TrainingContext, examples: PlaceExamples, train: Ints, test: Ints
) -> Floats:
    """Predict shares (test, shelves) after fine-tuning the encoder's top layers with a softmax."""
    device = context.options.start()
    encoder = SentenceTransformer(MODEL, device=context.options.device)
    encoder.max_seq_length = MAX_TOKENS
    tokens = encoder.tokenizer(
        [context.substances[position].name for position in (*train, *test)],
        padding=True,
        truncation=True,
        max_length=NAME_TOKENS,
        return_tensors="pt",
    ).to(device)
    transformer = encoder.transformers_model
    assert transformer is not None
    transformer.requires_grad_(False)
    transformer.get_submodule("encoder.layer")[-TUNED_LAYERS:].requires_grad_(True)  # type: ignore[index]
    targets, weights = (
        torch.as_tensor(array, device=device) for array in (examples.targets, examples.weights)
    )
    head = nn.Linear(examples.vectors.shape[1], targets.shape[1], device=device)
    nn.init.zeros_(head.weight)
    head.bias.data = (targets.mean(dim=0) + 1e-5).log()

    def logits(batch: torch.Tensor) -> torch.Tensor:
        mask = tokens["attention_mask"][batch]
        states = transformer(tokens["input_ids"][batch], attention_mask=mask).last_hidden_state
        pooled = nn.functional.normalize((states * mask[..., None]).sum(dim=1))
        return head(HEAD_GAIN * pooled)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        losses = nn.functional.cross_entropy(logits(batch), targets[batch], reduction="none")
        return (weights[batch] * losses).mean()

    network = nn.ModuleList([transformer, head])
    minimise(
        network,
        loss_of,
        len(train),
        title="fine-tuning",
        epochs=4,
        batch_size=64,
        learning_rate=3e-4,
    )
    with torch.no_grad():
        return softmax(to_numpy(logits(len(train) + torch.arange(len(test), device=device))))
