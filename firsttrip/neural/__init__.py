"""Transformers and the training loop that all the models share."""
