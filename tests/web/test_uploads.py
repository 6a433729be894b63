import io
import subprocess

import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from firsttrip.errors import InputError
from firsttrip.web import decoder, uploads


def saved(kind, size=(64, 48), **options):
    image, file = Image.new("RGB", size, "teal"), io.BytesIO()
    pillow_heif.from_pillow(image).save(file) if kind == "HEIC" else image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIC"])
def test_phones_formats_become_jpeg(kind):
    image = Image.open(io.BytesIO(uploads.viewable(saved(kind))[0]))
    assert (image.format, image.size) == ("JPEG", (64, 48))


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A phone"})
    image = Image.open(io.BytesIO(uploads.viewable(saved("JPEG", exif=exif))[0]))
    assert (image.size, dict(image.getexif())) == ((48, 64), {})


def test_a_small_file_of_too_many_pixels_is_refused():
    Image.new("1", (12_000, 9_000)).save(file := io.BytesIO(), "PNG")
    with pytest.raises(InputError, match="million pixels"):
        uploads.viewable(file.getvalue())


@settings(max_examples=12)
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "HEIC"]), st.integers(0, 60), st.binary(max_size=8))
def test_a_damaged_file_is_refused_or_gives_a_jpeg(kind, at, noise):
    content = saved(kind)
    try:
        assert uploads.viewable(content[:at] + noise + content[at + 3 :])[0].startswith(b"\xff\xd8")
    except InputError as error:
        assert "photo" in str(error)


def seen(image, kind="PNG"):
    image.save(file := io.BytesIO(), kind)
    return Image.open(io.BytesIO(decoder.as_jpeg(file.getvalue(), 3000))).convert("L")


@pytest.mark.parametrize(
    ("mode", "paper", "ink"),
    [
        ("RGBA", (0, 0, 0, 0), (10, 10, 10, 255)),
        ("LA", (0, 0), (10, 255)),
        ("RGBA", (255, 255, 255, 0), (255, 255, 255, 255)),
        ("I;16", 60_000, 5_000),
        ("I;16", 4_000, 300),
    ],
)
def test_writing_stays_readable_on_a_transparent_or_16_bit_image(mode, paper, ink):
    (image := Image.new(mode, (64, 64), paper)).paste(Image.new(mode, (24, 24), ink), (8, 8))
    shown = seen(image)
    assert abs(shown.getpixel((20, 20)) - shown.getpixel((50, 50))) > 200


def test_the_decoder_is_told_no_secret(monkeypatch):
    monkeypatch.setenv("TWILIO_AUTH_TOKEN", "secret")
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **options: started.append(options) or popen(*a, **options))
    uploads.viewable(saved("HEIC"))
    assert [list(options["env"]) for options in started] == [["PYTHONPATH"]]
