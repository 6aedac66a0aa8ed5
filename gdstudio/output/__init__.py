"""Pictures written to files. It is not called `export`, which would hide the function `gdstudio.export`."""
