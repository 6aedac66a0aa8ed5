"""The usual matplotlib script for a movie of a descent: python peer_movie.py RUNS.npz OUT.mp4"""

import sys

import matplotlib
import numpy as np

matplotlib.use("Agg")
from matplotlib import animation
from peer_scenes import matplotlib_scene

figure, show = matplotlib_scene(dict(np.load(sys.argv[1])))
animation.FuncAnimation(figure, lambda frame: show(frame / 299), frames=300).save(sys.argv[2], fps=30)
