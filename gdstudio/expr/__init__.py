"""The small language of formulas and update rules: read it, typeset it, differentiate it."""
