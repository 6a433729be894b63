import io

import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from firsttrip.errors import InputError
from firsttrip.web import uploads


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
    Image.new("1", (16_000, 16_000)).save(file := io.BytesIO(), "PNG")
    with pytest.raises(InputError, match="million pixels"):
        uploads.viewable(file.getvalue())


@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), st.integers(0, 60), st.binary(max_size=8))
def test_a_damaged_file_is_refused_or_gives_a_jpeg(kind, at, noise):
    content = saved(kind)
    try:
        assert uploads.viewable(content[:at] + noise + content[at + 3 :])[0].startswith(b"\xff\xd8")
    except InputError as error:
        assert "photo" in str(error)
