"""The emulator under the makers' own SDKs and documented frames; and the drivers' frames, with no emulator."""

import math
import os
import signal
import statistics
import subprocess
import sys
import threading
import time
import tty
from contextlib import contextmanager

import pytest
from hardware_support import emulated, holds, wired

from support import cli, refusal
from tendon_hand import Emulator
from tendon_hand.hardware.buses import BUSES
from tendon_hand.hardware.buses.base import Attached, Goal, Limiter
from tendon_hand.hardware.servo_models import model_named

SCS0009, STS3215, XL330_M288 = map(model_named, ["scs0009", "sts3215", "xl330-m288"])
RADIUS = 0.017


def answered(call, is_good):
    """On a busy machine, a reply can miss an SDK's deadline."""
    return next(reply for _ in range(50) if is_good(reply := call()))


def test_the_dynamixel_sdk_reads_the_twin_s_physics_at_the_addresses_of_its_own_control_table(tmp_path):
    sdk = pytest.importorskip("dynamixel_sdk")
    table = os.path.join(sdk.__path__[0], "../dynamixel_easy_sdk/control_table/xl330_m288.model")  # noqa: PTH118
    with open(table) as file:  # noqa: PTH123
        rows = [line.strip().split("\t") for line in file.read().partition("[control table]")[2].splitlines()[2:]]
    registers = {name: (int(address), int(size)) for address, size, name in filter(lambda row: len(row) == 3, rows)}
    with emulated(wired(tmp_path)) as emulator:
        port, packets = sdk.PortHandler(emulator.port), sdk.PacketHandler(2.0)
        port.setBaudRate(57600)

        def get(name):
            data = answered(lambda: packets.readTxRx(port, 3, *registers[name]), lambda reply: not reply[1])[0]
            return int.from_bytes(data, "little", signed=True)

        def put(name, value):
            address, size = registers[name]
            data = list(value.to_bytes(size, "little", signed=True))
            return answered(lambda: packets.writeTxRx(port, 3, address, size, data), lambda reply: not reply[0])[1]

        assert (get("Model Number"), get("ID"), get("Baud Rate"), get("Present Position")) == (1200, 3, 1, 3000)
        assert put("Torque Enable", 1) == put("Profile Velocity", 100) == put("Goal Position", 2000) == 0
        assert put("Operating Mode", 5) == 7 and put("Goal Position", 5000) == 6  # access, and data limit
        emulator.time.sleep(0.3)
        assert get("Present Velocity") == pytest.approx(-100, abs=8)
        assert emulator.state().speeds["servo_ring"] == pytest.approx(100 * 0.0239691227, rel=0.1)
        emulator.time.sleep(1)
        assert get("Present Position") == pytest.approx(2000, abs=3) and get("Present Temperature") == 25
        duty = -get("Present PWM") / 885
        assert holds(emulator.state().tensions["tendon_flex_ring"], duty * 0.52 / RADIUS)
        assert get("Present Current") == pytest.approx(-1470 * duty**2, rel=0.1)  # its supply's
        port.setBaudRate(1_000_000)
        assert packets.ping(port, 3)[1] == sdk.COMM_RX_TIMEOUT
        port.closePort()


@pytest.mark.parametrize(("kind", "model", "goal", "degrees"), [("sts", 777, 2000, 87.9), ("scs", 1284, 500, 87.9)])
def test_the_feetech_sdk_closes_a_finger_in_either_byte_order(kind, model, goal, degrees, tmp_path):
    sdk = pytest.importorskip("scservo_sdk")
    with emulated(wired(tmp_path, kind)) as emulator:
        port = sdk.PortHandler(emulator.port)
        port.openPort()
        servos = sdk.sms_sts(port) if kind == "sts" else sdk.scscl(port)
        number = answered(lambda: servos.ping(3), lambda reply: not reply[1])[0]
        assert number == model
        write = servos.WritePosEx if kind == "sts" else servos.WritePos
        answered(lambda: write(3, goal, 0, 0), lambda reply: not reply[0])
        emulator.time.sleep(0.1)
        assert answered(lambda: servos.ReadSpeed(3), lambda reply: not reply[1])[0] < -100
        emulator.time.sleep(1)
        assert answered(lambda: servos.ReadPos(3), lambda reply: not reply[1])[0] == pytest.approx(goal, abs=2)
        assert math.degrees(emulator.state().angles["servo_ring"]) == pytest.approx(degrees, abs=1)
        port.closePort()


def test_the_aero_sdk_closes_a_finger(tmp_path):
    sdk = pytest.importorskip("aero_open_sdk.aero_hand")
    servos = {finger: {"open_position": 0, "reversed": False} for finger in ("thumb", "middle", "ring", "pinky")}
    with emulated(wired(tmp_path, "aero", servos=servos)) as emulator:
        hand = sdk.AeroHand(emulator.port)
        hand.ser.timeout = hand.ser.write_timeout = 5
        hand.set_actuations([0, 0, 0, 80, 0, 0, 0])
        emulator.time.sleep(1)
        assert hand.get_actuations()[3] == pytest.approx(80, abs=0.5)
        assert math.degrees(emulator.state().angles["servo_ring"]) == pytest.approx(80, abs=1)
        torque = hand.get_actuator_currents()[3] / 6500 * 0.588
        assert holds(emulator.state().tensions["tendon_flex_ring"], torque / RADIUS, "aero")
        assert hand.get_actuator_temperatures()[3] == 25
        hand.close()


def test_pyfirmata_finds_the_board_s_pins_and_turns_a_servo_in_degrees(tmp_path, monkeypatch):
    sdk = pytest.importorskip("pyfirmata2.pyfirmata2")
    monkeypatch.setattr(sdk, "BOARD_SETUP_WAIT_TIME", 0)
    with emulated(wired(tmp_path, "firmata")) as emulator:
        monkeypatch.setattr(sdk.Board, "_Board__pass_time", lambda _, seconds: time.sleep(10 * seconds))
        board = sdk.Board(emulator.port)
        assert (len(board.digital), len(board.analog)) == (14, 6)
        board.get_pin("d:2:s").write(60)
        emulator.time.sleep(0.5)
        assert math.degrees(emulator.state().angles["servo_index"]) == pytest.approx(60, abs=1.5)
        board.exit()


def test_a_reply_takes_the_wire_s_time(tmp_path):
    sdk = pytest.importorskip("dynamixel_sdk")
    with Emulator(wired(tmp_path, hardware={"baud": 9600})) as emulator:
        port, packets = sdk.PortHandler(emulator.port), sdk.PacketHandler(2.0)
        port.setBaudRate(9600)
        start = time.monotonic()
        answered(lambda: packets.readTxRx(port, 3, 0, 60), lambda reply: not reply[1])
        assert time.monotonic() - start > (14 + 11 + 60) * 10 / 9600
        port.closePort()


def test_its_readings_have_a_real_servo_s_noise(tmp_path):
    with emulated(wired(tmp_path)) as emulator:
        servo = emulator.device.servos[0]
        servo.write(64, b"\1")
        duties = [int.from_bytes(servo.read(124, 2), "little", signed=True) for _ in range(500)]
    assert statistics.stdev(duties) == pytest.approx(math.hypot(1, 12**-0.5), rel=0.15)  # and that of rounding


def frames(text):
    return bytes.fromhex(text)


def test_it_answers_the_makers_documented_frames(tmp_path):
    """From the examples in ROBOTIS's Protocol 2.0, and in Feetech's protocol manual."""
    with emulated(wired(tmp_path, servos={"index": {"id": 1, "open_position": 166}})) as emulator:
        device = emulator.device
        read = device.receive(frames("00 FF FF FD 00 01 07 00 02 84 00")) + device.receive(frames("04 00 1D 15"))
        assert read == [frames("FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0")]
        write = frames("FF FF FD 00 01 09 00 03 74 00 00 02 00 00 CA 89")
        assert device.receive(write) == [frames("FF FF FD 00 01 04 00 55 00 A1 0C")]
        assert device.receive(write[:-1] + b"\0") == []
    with emulated(wired(tmp_path, "sts", servos={"index": {"id": 1, "open_position": 1304}})) as emulator:
        device = emulator.device
        assert device.receive(frames("FF FF 01 02 01 FB")) == [frames("FF FF 01 02 00 FC")]
        assert device.receive(frames("FF FF 01 04 02 38 02 BE")) == [frames("FF FF 01 04 00 18 05 DD")]


@contextmanager
def bare_line(bus, replies=()):
    """A driver on a pseudo-terminal that answers each request with the next of `replies`. It lists the requests."""
    master, slave = os.openpty()
    tty.setraw(slave)
    heard = []

    def answer():
        for reply in replies:
            heard.append(os.read(master, 200))
            os.write(master, reply)

    def read(size):
        with open(master, "rb", closefd=False) as line:
            return line.read(size)

    driver = BUSES[bus](os.ttyname(slave), 1_000_000)
    driver._serial.timeout = 5
    thread = threading.Thread(target=answer)
    thread.start()
    yield driver, heard, read
    thread.join()
    driver.close()
    os.close(master)
    os.close(slave)


def test_the_dynamixel_driver_sends_and_reads_documented_frames():
    sdk = pytest.importorskip("dynamixel_sdk")
    ping = frames("FF FF FD 00 01 07 00 55 00 06 04 26 65 5D")
    # A duty of -20%, -200 mA, no speed and position 3677; and then 41 °C, as the e-Manual lays out a fast sync read.
    replies = [
        frames("FF FF FD 00 FE 11 00 55 00 01 4FFF 38FF 00000000 5D0E0000"),
        frames("FF FF FD 00 FE 06 00 55 00 01 29"),
    ]
    replies = [each + sdk.PacketHandler(2.0).updateCRC(0, each, len(each)).to_bytes(2, "little") for each in replies]
    with bare_line("dynamixel", [ping, *replies]) as (driver, heard, read):
        assert driver.ping(1) == 1030 and heard == [frames("FF FF FD 00 01 03 00 01 19 4E")]
        driver.servos[1] = Attached(XL330_M288, Limiter.DUTY, (0, 4095))
        assert driver.read()[1] == pytest.approx((3677, -0.2, -0.2, 41, ""))
        assert heard[1][:13] == frames("FF FF FD 00 FE 08 00 8A 7C 00 0C 00 01")
        driver._max_pwms = dict.fromkeys([1, 2], 885)
        driver.write({1: Goal(150, 0.2), 2: Goal(170, 1)})
        sent = read(44)
        assert sent[:18] == frames("FF FF FD 00 FE 0D 00 83 64 00 02 00 01 B100 02 7503")  # the limits first
        assert sent[20:] == frames("FF FF FD 00 FE 11 00 83 74 00 04 00 01 96 00 00 00 02 AA 00 00 00 82 87")


def test_the_feetech_driver_sends_and_reads_documented_frames():
    pytest.importorskip("scservo_sdk")
    # Position 1304, a load of -10%, 12 V, 41 °C and 20 counts of current; then an SCS at 512, with 10% and 30 °C.
    sts = frames("FF FF 01 11 00 1805 0000 6404 78 29 00 00 00 0000 1400 B3")
    scs = frames("FF FF 02 0A 00 0200 0000 0064 3C 1E 33")
    with bare_line("feetech", [sts, scs]) as (driver, heard, read):
        driver.servos = {1: Attached(STS3215, Limiter.DUTY, (0, 4095)), 2: Attached(SCS0009, Limiter.DRIVER, (0, 1023))}
        driver._group.addParam(1)
        readings = driver.read()
        assert heard == [frames("FF FF FE 05 82 38 0F 01 32"), frames("FF FF 02 04 02 38 08 B7")]
        assert readings[1] == pytest.approx((1304, -0.1, -0.13, 41, ""))
        assert readings[2] == pytest.approx((512, 0.1, math.nan, 30, ""), nan_ok=True)
        driver.write({1: Goal(2048, 0.1), 2: Goal(512, 1)})
        to_sts = frames("FF FF FE 0D 83 2A 08 01 0008 0000 0000 6400 D2")  # its limit goes with its goal
        assert read(32) == to_sts + frames("FF FF FE 0B 83 2A 06 02 0200 0000 0000 3F")


def test_the_verb_makes_its_link_and_removes_it(tmp_path):
    link = tmp_path / "bus"
    link.symlink_to("/dev/pts/999999")  # as a killed one leaves it
    command = [sys.executable, "-c", "from tendon_hand.cli.main import main; main()", "emulate", "--bus", "feetech"]
    with subprocess.Popen([*command, "--link", link, "--fault", "hot:ring=50@0"], stdout=subprocess.PIPE) as process:
        assert b"Posing as a feetech bus" in process.stdout.readline() and link.is_char_device()
        process.send_signal(signal.SIGTERM)
        assert b"pull_index: sts3215, id 2, counts up from 1024" in process.stdout.read()
    assert process.returncode == 0 and not link.is_symlink()


def test_the_verb_refuses_bad_input_and_replaces_no_file(tmp_path):
    (mine := tmp_path / "mine").write_text("kept")
    assert "already there" in refusal("emulate", "--bus", "aero", "--link", mine) and mine.read_text() == "kept"
    assert "Give --bus one of" in refusal("emulate")
    assert "Did you mean 'index'" in refusal("emulate", "--bus", "aero", "--fault", "broken:indx@5")
    assert "from 0 to 1" in refusal("emulate", "--bus", "aero", "--fault", "noise=5")
    assert cli("emulate", "--bus", "aero", "--fault", "noise=much").code == 2
