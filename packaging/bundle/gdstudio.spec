# PyInstaller's classes work only while it runs a spec file. The work is in a module that mypy can check.
from freeze import freeze

freeze()
