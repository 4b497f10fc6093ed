import cv2
import numpy as np
import pytest

from edge.capture.recording import open_recording
from edge.cli.demo import RECORDING


def first_picture(path):
    return next(iter(open_recording(path))).picture


def test_a_phone_video_is_turned_upright(ffmpeg, tmp_path):
    ffmpeg("-t", 1, "-i", RECORDING, "-vf", "transpose=clock", tmp_path / "sideways.mp4")
    data = bytearray((tmp_path / "sideways.mp4").read_bytes())
    matrix = data.index(b"tkhd") + 44
    quarter_turn = [0, -0x10000, 0, 0x10000, 0]
    data[matrix : matrix + 20] = np.array(quarter_turn, ">i4").tobytes()
    (tmp_path / "phone.MOV").write_bytes(data)
    assert cv2.absdiff(first_picture(tmp_path / "phone.MOV"), first_picture(RECORDING)).mean() < 4


def test_a_variable_frame_rate_keeps_true_times(ffmpeg, tmp_path):
    thin_out = ("-vf", "select='lt(n,20)+not(mod(n,5))'", "-vsync", "vfr")
    ffmpeg("-t", 3, "-i", RECORDING, *thin_out, tmp_path / "vfr.mp4")
    times = [frame.t for frame in open_recording(tmp_path / "vfr.mp4")]
    assert times == pytest.approx([n / 20 for n in range(60) if n < 20 or n % 5 == 0], abs=0.01)


def test_fps_overrides_the_timing_of_a_raw_stream(ffmpeg, tmp_path):
    ffmpeg("-t", 1, "-i", RECORDING, tmp_path / "pi.h264")
    times = [frame.t for frame in open_recording(tmp_path / "pi.h264", fps=10)]
    assert times == pytest.approx([n / 10 for n in range(20)])


def test_damage_in_the_middle_does_not_end_a_video(tmp_path):
    data = bytearray(RECORDING.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 5000] = bytes(5000)
    (tmp_path / "damaged.mp4").write_bytes(data)
    ends = [
        max(f.t for f in open_recording(path)) for path in (tmp_path / "damaged.mp4", RECORDING)
    ]
    assert ends[0] == pytest.approx(ends[1], abs=0.2)
