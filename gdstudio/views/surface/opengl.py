"""The terrain painter on pyqtgraph.opengl.

It draws off screen and hands back an image. An OpenGL widget would turn the whole window black where the
driver fails, and would redraw the mountain for every move of a ball.
"""

import numpy as np
from OpenGL import GL
from pyqtgraph.opengl import GLMeshItem, MeshData, shaders
from pyqtgraph.opengl.GLViewWidget import GLViewMixin
from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from gdstudio.arrays import Floats
from gdstudio.views.terrain import CONTOUR_SHADE, CONTOURS, Mesh

_VERTEX = f"""
uniform mat4 u_mvp;
attribute vec4 a_position;
attribute vec4 a_color;
varying vec4 v_ground;
void main() {{
    v_ground = vec4(a_color.rgb, a_position.z * {CONTOURS}.0 + 0.5);
    gl_Position = u_mvp * a_position;
}}
"""
# Lines fade out where they crowd too close to be told apart.
_FRAGMENT = f"""
#ifdef GL_ES
#extension GL_OES_standard_derivatives : enable
precision highp float;
#endif
uniform float u_width;
varying vec4 v_ground;
void main() {{
    float level = v_ground.a;
    float steepness = length(vec2(dFdx(level), dFdy(level))) + 1e-9;
    float shade = {CONTOUR_SHADE} * clamp(1.5 - 3.0 * steepness * u_width, 0.0, 1.0);
    float away = abs(level - floor(level + 0.5)) / steepness;
    gl_FragColor = vec4(v_ground.rgb * (1.0 - shade * clamp(0.5 * u_width + 0.5 - away, 0.0, 1.0)), 1.0);
}}
"""


class _OffscreenView(GLViewMixin, QObject):  # type: ignore[misc]  # pyqtgraph has no types
    """pyqtgraph's 3D view, with a context of its own in place of a widget, and our camera."""

    def __init__(self, context: QOpenGLContext) -> None:
        super().__init__()
        self._context, self.matrix = context, QMatrix4x4()
        self.setBackgroundColor(0, 0, 0, 0)

    def context(self) -> QOpenGLContext:
        return self._context

    def isValid(self) -> bool:
        return True

    def update(self) -> None:
        pass

    def projectionMatrix(self, region: object, viewport: object) -> QMatrix4x4:
        return self.matrix

    def viewMatrix(self) -> QMatrix4x4:
        return QMatrix4x4()


class OpenGLPainter:
    def __init__(self, context: QOpenGLContext, surface: QOffscreenSurface) -> None:
        """The context must be current."""
        self._context, self._surface = context, surface
        self._target = QOpenGLFramebufferObject(4, 4, QOpenGLFramebufferObject.Attachment.Depth)
        self._target.bind()  # macOS validates a program only while a complete framebuffer is bound
        self._view = _OffscreenView(context)
        self._view.initializeGL()
        stages = [shaders.VertexShader(_VERTEX), shaders.FragmentShader(_FRAGMENT)]
        self._shader = shaders.ShaderProgram("gdstudio-terrain", stages)
        self._shader.program(es2_compat=context.hasExtension(b"GL_ARB_ES2_compatibility"))
        self._item = GLMeshItem(shader=self._shader, smooth=True, computeNormals=False, glOptions="opaque")
        self._view.addItem(self._item)
        self._mesh: Mesh | None = None

    def paint(self, mesh: Mesh, matrix: Floats, width: int, height: int, line_width: float) -> QImage:
        self._context.makeCurrent(self._surface)
        if self._target.size() != QSize(width, height):
            self._target = QOpenGLFramebufferObject(width, height, QOpenGLFramebufferObject.Attachment.Depth)
        if mesh is not self._mesh:
            self._mesh = mesh
            self._item.setMeshData(meshdata=MeshData(mesh.vertices, mesh.triangles, vertexColors=mesh.colors))
            self._item.setVisible(len(mesh.triangles) > 0)
        self._shader["u_width"] = [line_width]
        # Drawn upside down, the rows read back in the order that an image wants.
        self._view.matrix = QMatrix4x4(*(matrix * [[1], [-1], [1], [1]]).ravel().tolist())
        self._target.bind()
        GL.glViewport(0, 0, width, height)
        self._view.paint(region=(0, 0, width, height), viewport=(0, 0, width, height))
        image = QImage(width, height, QImage.Format.Format_RGBA8888_Premultiplied)
        GL.glReadPixels(
            0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, np.frombuffer(image.bits(), np.uint8)
        )
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
