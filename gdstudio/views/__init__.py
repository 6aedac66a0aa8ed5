"""Pictures of a frame, drawn the same way on screen and in files."""
