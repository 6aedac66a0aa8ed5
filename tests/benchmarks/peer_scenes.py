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


def pyqtgraph_scene(arrays):
    """Stock items, with their defaults, in one window."""
    import pyqtgraph as pg
    from pyqtgraph import opengl as gl
    from PySide6.QtWidgets import QGridLayout, QWidget

    x, y, z, runs = arrays["x"], arrays["y"], arrays["z"], runs_in(arrays)
    grid = QGridLayout(window := QWidget())
    surface, contour, loss = gl.GLViewWidget(), pg.PlotWidget(), pg.PlotWidget()
    for view, place in ((surface, (0, 0, 2, 1)), (contour, (0, 1)), (loss, (1, 1))):
        grid.addWidget(view, *place)
    grid.setColumnStretch(0, 2)
    grid.setColumnStretch(1, 1)
    heights, colors = np.log1p(z) / np.log1p(z.max()), pg.colormap.get("viridis")
    shades = colors.map(heights.T, mode="float").reshape(-1, 4)
    surface.addItem(gl.GLSurfacePlotItem(x=x[0], y=y[:, 0], z=2 * heights.T, colors=shades, shader="shaded"))
    surface.addItem(gl.GLGridItem())
    image = pg.ImageItem(heights.T, colorMap=colors, rect=(x.min(), y.min(), np.ptp(x), np.ptp(y)))
    contour.addItem(image)
    for level in np.linspace(0, 1, 26):
        pg.IsocurveItem(heights.T, level).setParentItem(image)
    contour.setRange(xRange=(x.min(), x.max()), yRange=(y.min(), y.max()))
    last = max(map(len, runs))
    loss.setRange(xRange=(0, last), yRange=(z.min(), max(run[0, 2] for run in runs)))
    items = []
    for color in COLORS[: len(runs)]:
        line, ball = (
            gl.GLLinePlotItem(color=color, width=3),
            gl.GLScatterPlotItem(color=pg.glColor(color), size=15),
        )
        for item in (line, ball):
            surface.addItem(item)
        curves = [view.plot(pen=pg.mkPen(color, width=2)) for view in (contour, loss)]
        dots = [view.plot(symbol="o", symbolBrush=color) for view in (contour, loss)]
        items.append((line, ball, curves, dots))

    def show(share, azimuth=None):
        for run, (line, ball, curves, dots) in zip(runs, items, strict=True):
            part = run[: 2 + round(share * last)]
            lifted = np.column_stack([part[:, :2], 2 * np.log1p(part[:, 2]) / np.log1p(z.max())])
            line.setData(pos=lifted)
            ball.setData(pos=lifted[-1:])
            for curve, dot, (across, up) in zip(
                curves, dots, (part[:, :2].T, (np.arange(len(part)), part[:, 2])), strict=True
            ):
                curve.setData(across, up)
                dot.setData(across[-1:], up[-1:])
        surface.setCameraPosition(distance=8, elevation=40, azimuth=azimuth or 0)

    return window, show
