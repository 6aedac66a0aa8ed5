"""What went wrong with a run, in one sentence, and a change that has been tried and cures it."""
