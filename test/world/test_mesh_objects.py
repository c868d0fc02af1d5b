"""Objects that are mesh files."""

import pickle

import numpy as np
import pytest

from mujoco_twin.hand_files import pack_hand, unpack_hand
from support import overlay
from tendon_hand import Hand, HandDescription, InputError
from tendon_hand.analysis.grasp_objects import graspables
from tendon_hand.design.packed_export import PackedExport
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.world import convex_pieces

trimesh = pytest.importorskip("trimesh", reason="the `mesh` extra is not installed")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def with_mesh(spec, file, more=""):
    return overlay(spec, f"objects: {{thing: {{shape: mesh, file: {file}, position: [0.3, 0, 0.03]{more}}}}}")


def longest_side(hand):
    return 2 * hand.model.geom_aabb[hand.model.body("thing").geomadr[0], 3:].max()


def test_a_mug_keeps_its_hollow_and_is_decomposed_once(spec, monkeypatch):
    monkeypatch.setitem(convex_pieces._VHACD, "resolution", 30_000)
    profile = [(0, 0), (0.04, 0), (0.04, 0.09), (0.035, 0.09), (0.035, 0.005), (0, 0.005)]
    trimesh.creation.revolve(profile, sections=16).export(spec.parent / "mug.stl")
    hand = Hand.load(mug := with_mesh(spec, "mug.stl", ", kind: static"))
    ball = hand.world.add_sphere("ball", 0.02, mass=0.03, position=(0.3, 0, 0.15))
    hand.advance(0.6)
    assert ball.position[2] == pytest.approx(0.03 + 0.005 + 0.02, abs=0.004)
    monkeypatch.setattr("vhacdx.compute_vhacd", None)
    assert Hand.load(mug).model.body("thing").geomnum == hand.model.body("thing").geomnum > 4


@pytest.mark.parametrize(
    ("name", "kind"), [("a.obj", "obj"), ("b.STL", "stl"), ("c.stl", "stl_ascii"), ("d.ply", "ply")]
)
def test_millimetres_are_read_as_such(tmp_path, name, kind):
    box = trimesh.creation.box((50, 20, 30)).apply_translation((400, 0, 0))
    box.export(tmp_path / name, file_type=kind)
    with pytest.warns(UserWarning, match="read in millimetres, and so is 50 mm long"):
        (thing,) = graspables([tmp_path / name])
    assert thing.size == pytest.approx((0.02, 0.03, 0.05)) and thing.mass == pytest.approx(0.03)
    assert np.abs(thing.shapes[0].source).max(axis=0) == pytest.approx((0.01, 0.015, 0.025))


def test_a_size_with_no_clear_unit_is_questioned_until_it_has_a_scale(spec):
    trimesh.creation.box((5, 2, 3)).export(spec.parent / "box.obj")
    with pytest.raises(InputError, match=r"objects.thing: .*box.obj: it is 5 units long.*Give its scale"):
        Hand.load(with_mesh(spec, "box.obj"))
    assert longest_side(Hand.load(with_mesh(spec, "box.obj", ", scale: 0.01"))) == pytest.approx(0.05)


@pytest.mark.parametrize(
    "content", [b"", b"\x00\xff" * 90, b"v 0 0 0\nf 1 2 9\n", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"]
)
@pytest.mark.parametrize("name", ["bad.obj", "bad.stl", "bad.ply"])
def test_a_file_with_no_solid_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: holds no solid"):
        graspables([tmp_path / name])


def test_a_mesh_travels_with_its_spec_to_a_worker_and_to_a_client(spec):
    trimesh.creation.box((0.05, 0.02, 0.03)).export(file := spec.parent / "box.obj")
    path = with_mesh(spec, "box.obj")
    sent, archive = pickle.dumps(load_spec(path)), pack_hand(HandDescription.load(path))
    file.unlink()
    received = pickle.loads(sent).extended({"timestep": 0.002})
    assert longest_side(PackedExport(received.model_folder).hand(received)) == pytest.approx(0.05)
    assert longest_side(Hand(unpack_hand(archive))) == pytest.approx(0.05)
    with pytest.raises(InputError, match=r"objects.thing.file: .*box.obj: cannot be read"):
        Hand.load(path)


CORNERS = "".join(f"v {x} {y} {z}\n" for x in (0, 0.05) for y in (0, 0.02) for z in (0, 0.03))
QUADS = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
BOX = trimesh.creation.box((0.05, 0.02, 0.03))


def faces(form=str, quads=QUADS):
    return "".join(f"f {' '.join(map(form, quad))}\n" for quad in quads)


SAVED = {
    "tabs.obj": (CORNERS + faces()).replace(" ", "\t"),
    "indented.obj": (CORNERS + faces()).replace("\n", "\r  "),
    "textured.obj": f"mtllib gone.mtl\n{CORNERS}vt 0 0\nusemtl a\n{faces('{}/1'.format)}",
    "relative.obj": CORNERS + faces(lambda at: str(at - 9)) + "v 9 9 9\n",
    "padded.stl": BOX.export(file_type="stl") + b"\0\0\n",
    "holed.stl": trimesh.Trimesh((fine := BOX.subdivide().subdivide()).vertices, fine.faces[2:]).export(
        file_type="stl"
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_box_as_programs_save_it_is_the_same_solid(tmp_path, name):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content := SAVED[name], str) else content)
    (thing,) = graspables([tmp_path / name])
    assert thing.size == pytest.approx((0.02, 0.03, 0.05)) and thing.mass == pytest.approx(0.03)


def test_an_open_surface_is_a_shell_that_needs_a_mass(tmp_path, monkeypatch):
    monkeypatch.setitem(convex_pieces._VHACD, "resolution", 10_000)
    (tray := tmp_path / "tray.obj").write_text(CORNERS + faces(quads=QUADS[:5]))
    with pytest.raises(InputError, match=r"open surface.*`mass=`"):
        graspables([tray])
    with pytest.warns(UserWarning, match="thin shell"):
        assert len(graspables([tray], mass=0.01)[0].shapes) > 1
    tray.write_text(CORNERS.replace("0.05", "nan", 1) + faces())
    with pytest.raises(InputError, match="damaged"):
        graspables([tray], mass=0.01)


@pytest.mark.parametrize("name", ["faces.obj", "polygon.obj", "binary.stl", "claimed.ply"])
def test_too_many_triangles_are_refused_before_they_are_parsed(tmp_path, monkeypatch, name):
    monkeypatch.setattr("tendon_hand.world.mesh_file.MAX_TRIANGLES", 11)
    monkeypatch.setattr(trimesh, "load_mesh", None)
    contents = {"faces.obj": (CORNERS + faces()).encode(), "polygon.obj": b"f" + b" 1 2" * 7}
    (tmp_path / name).write_bytes(contents.get(name) or BOX.export(file_type=name[-3:]))
    with pytest.raises(InputError, match="limit of 11 triangles"):
        graspables([tmp_path / name])
