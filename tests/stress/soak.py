"""Play and edit in the real window, and print its memory and threads: python tests/stress/soak.py MINUTES"""

import random
import re
import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer

from gdstudio.api import scene_from
from gdstudio.scene.edits import with_formula, with_run
from gdstudio.scene.presets import presets
from gdstudio.ui.app import prepare_application
from gdstudio.ui.window import Window

COMMANDS = (
    "undo redo add_run remove_run fork basins sweep quantity steps turn_left dark phase_forward tune copy"
)
application, chance = prepare_application(), random.Random(0)
window = Window(scene_from(None, {}))
studio, begun = window.studio, time.monotonic()


def edit():
    share = chance.random()
    if share < 0.06:
        kind, group = chance.choice([("function", "functions"), ("dataset", "datasets")])
        studio.open_built_in(kind, chance.choice(list(presets(group))))
    elif share < 0.12 and studio.scene.problem.formula:
        studio.store.edit(with_formula(studio.scene, f"x^2 + {share:.5f}y^2 + sin 3x"))
    elif share < 0.6:
        studio.store.edit(with_run(studio.scene, studio.scene.selected, lr=10 ** chance.uniform(-3, 0)))
    else:
        window.commands[chance.choice(COMMANDS.split())].trigger()
    if not studio.playback.playing:
        window.commands["play"].trigger()


def report():
    status, minutes = Path("/proc/self/status").read_text(), (time.monotonic() - begun) / 60
    memory, threads = (int(re.search(rf"{name}:\s*(\d+)", status)[1]) for name in ("VmRSS", "Threads"))
    print(f"{minutes:4.0f} min {memory / 1024:6.0f} MB {threads:4} threads", flush=True)
    if round(minutes) >= int(sys.argv[1]):
        window.documents.may_close = lambda: True
        window.close()
        application.quit()


window.show()
window.commands["loop"].trigger()
for interval, action in ((400, edit), (60_000, report)):
    QTimer(window, interval=interval, timeout=action).start()
application.exec()
