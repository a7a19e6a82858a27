"""The optional language model, which may suggest an account and nothing else."""
