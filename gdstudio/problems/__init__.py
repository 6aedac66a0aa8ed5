"""What is descended: a typed function, or a model's loss on a table."""
