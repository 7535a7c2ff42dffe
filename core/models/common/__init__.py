"""What the models share: the encoder, fitting, storage and metrics."""
