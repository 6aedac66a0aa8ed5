"""Surface, contour and loss as other libraries draw them, from arrays that gdstudio has computed."""

import numpy as np

COLORS = ["#d55e00", "#0072b2", "#a3499a", "#00805c", "#b98200"]


def arrays_of(result):
    """On a 100x100 mesh."""
    box = np.reshape(result.scene.problem.range, (2, 2))
    x, y = np.meshgrid(*(np.linspace(*ends, 100) for ends in box))
    runs = {f"run{index}": np.column_stack([run.path, run.losses]) for index, run in enumerate(result.runs)}
    return {"x": x, "y": y, "z": result.problem.loss(np.dstack([x, y])), **runs}


def runs_in(arrays):
    return [arrays[name] for name in arrays if name.startswith("run")]


def matplotlib_scene(arrays):
    import matplotlib.pyplot as plt

    x, y, z, runs = arrays["x"], arrays["y"], arrays["z"], runs_in(arrays)
    figure = plt.figure(figsize=(19.2, 10.8), dpi=100)
    grid = figure.add_gridspec(2, 3)
    surface = figure.add_subplot(grid[:, :2], projection="3d")
    contour, loss = figure.add_subplot(grid[0, 2]), figure.add_subplot(grid[1, 2])
    surface.plot_surface(x, y, z, rstride=1, cstride=1, cmap="terrain", linewidth=0)
    contour.contourf(x, y, z, 26, cmap="terrain")
    last = max(map(len, runs))
    loss.set(xlim=(0, last), ylim=(z.min(), max(run[0, 2] for run in runs)))
    options = [{"color": color, "marker": "o", "markevery": [-1], "zorder": 9} for color in COLORS]
    lines = [
        [axes.plot(*run[:1, :n].T, **own)[0] for axes, n in ((surface, 3), (contour, 2), (loss, 2))]
        for run, own in zip(runs, options, strict=False)
    ]

    def show(share, azimuth=None):
        for run, (in_3d, on_map, curve) in zip(runs, lines, strict=True):
            part = run[: 1 + round(share * last)]
            in_3d.set_data_3d(*part.T)
            on_map.set_data(*part[:, :2].T)
            curve.set_data(np.arange(len(part)), part[:, 2])
        if azimuth is not None:
            surface.view_init(40, azimuth)

    return figure, show
