"""The four phases of descent, for any method on any problem."""
