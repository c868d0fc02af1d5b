"""Pictures from a model's own cameras, drawn in a process of low priority, so that they never hold up the physics."""

import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

import mujoco
import numpy as np

from tendon_hand.description.sensors import ModelCamera, cameras_of
from tendon_hand.errors import TendonHandError
from tendon_hand.tendons.readings import Array
from tendon_hand.view.render.opengl import gl_context

_NICENESS = 15
_MAX_PIECES = 10_000  # of cords and rods
_SLOW_EFFECTS = ("SHADOW", "REFLECTION")  # in software, each costs more than all the rest


class CameraProcess:
    """One thread may use it at a time. The process ends on `close`, or with this one."""

    def __init__(self, model: mujoco.MjModel) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()
        self._model: mujoco.MjModel | None = model

    def render(self, camera: ModelCamera, state: Array) -> bytes:
        """RGB rows from the top, in a state of the kind `mjSTATE_INTEGRATION`.

        Raises:
            TendonHandError: There is no OpenGL, or the process has ended.
        """
        try:
            if self._model is not None:
                self._pipe.send(self._model)
                self._model = None
            self._pipe.send((camera, state))
            answer = self._pipe.recv()
        except (EOFError, OSError):
            raise TendonHandError("the process that draws the cameras has ended.") from None
        if isinstance(answer, str):
            raise TendonHandError(answer)
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends it to the whole group
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    with suppress(EOFError, OSError):
        model = pipe.recv()
        request = pipe.recv()
        try:
            renderer = _CameraRenderer(model)
        except TendonHandError as error:
            pipe.send(str(error))
            return
        while True:
            pipe.send(renderer.render(*request))
            request = pipe.recv()


class _CameraRenderer:
    def __init__(self, model: mujoco.MjModel) -> None:
        width, height = np.max([camera.size for camera in cameras_of(model)], axis=0).tolist()
        model.vis.global_.offwidth = width
        model.vis.global_.offheight = height
        model.vis.quality.offsamples = 0
        model.vis.quality.shadowsize = 0
        self._model = model
        self._data = mujoco.MjData(model)
        self._scene = mujoco.MjvScene(model, model.ngeom + _MAX_PIECES)
        for effect in _SLOW_EFFECTS:
            self._scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{effect}")] = False
        self._options = mujoco.MjvOption()
        self._options.sitegroup[:] = 0
        self._options.flags[mujoco.mjtVisFlag.mjVIS_RANGEFINDER] = False
        self._gl = gl_context(width, height)
        self._gl.make_current()
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)

    def render(self, camera: ModelCamera, state: Array) -> bytes:
        model = self._model
        data = self._data
        mujoco.mj_setState(model, data, state, mujoco.mjtState.mjSTATE_INTEGRATION.value)
        mujoco.mj_fwdKinematics(model, data)
        view = mujoco.MjvCamera()
        view.type = mujoco.mjtCamera.mjCAMERA_FIXED
        view.fixedcamid = camera.id
        mujoco.mjv_updateScene(model, data, self._options, None, view, mujoco.mjtCatBit.mjCAT_ALL, self._scene)
        viewport = mujoco.MjrRect(0, 0, *camera.size)
        mujoco.mjr_render(viewport, self._scene, self._context)
        pixels = np.empty((camera.size[1], camera.size[0], 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, viewport, self._context)
        return pixels[::-1].tobytes()
