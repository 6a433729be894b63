"""A process that turns one photo on its input into a JPEG on its output, with sides of at most its argument."""

import io
import resource
import sys
from contextlib import suppress

from PIL import Image, ImageOps, ImageStat

MAX_PIXELS, MAX_JPEG_PIXELS = 50_000_000, 110_000_000  # a JPEG is decoded at a fraction of its size
MOST_SECONDS = 20
UNREADABLE, TOO_LARGE = 3, 4  # exit statuses

_FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "GIF"]
_LIMITS = {
    resource.RLIMIT_AS: 900 * 2**20,
    resource.RLIMIT_CPU: MOST_SECONDS,
    resource.RLIMIT_FSIZE: 0,
    resource.RLIMIT_CORE: 0,
    resource.RLIMIT_NOFILE: 0,  # so no file or socket can be opened from here on
}


def as_jpeg(content: bytes, longest_side: int) -> bytes:
    """Upright, and without its place and other metadata."""
    image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
    if image.width * image.height > (MAX_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MAX_PIXELS):
        raise MemoryError
    if image.mode.startswith("I"):
        image = _in_eight_bits(image)
    elif image.has_transparency_data or image.mode in ("1", "P"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((longest_side, longest_side))
    ImageOps.exif_transpose(image, in_place=True)
    _flattened(image).save(converted := io.BytesIO(), "JPEG", quality=90, comment=b"")
    return converted.getvalue()


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Scanners often fill only 10 or 12 of the 16 bits."""
    wide = image.convert("I")
    scale = 255 / max(2 ** int(wide.getextrema()[1]).bit_length() - 1, 255)  # type: ignore[arg-type]
    return wide.point(lambda value: value * scale).convert("L")


def _flattened(image: Image.Image) -> Image.Image:
    """On white, unless all that shows is light writing."""
    if image.mode != "RGBA":
        return image.convert("RGB")
    alpha = image.getchannel("A")
    shown = ImageStat.Stat(image.convert("L"), alpha)
    is_light_writing = ImageStat.Stat(alpha).mean[0] < 128 and shown.count[0] and shown.mean[0] > 200
    backing = Image.new("RGB", image.size, "black" if is_light_writing else "white")
    backing.paste(image, mask=alpha)
    return backing


def main() -> int:
    from pi_heif import register_heif_opener  # only here, so that the gateway never loads it

    Image.MAX_IMAGE_PIXELS = None  # checked above, by format
    register_heif_opener(decode_threads=1, thumbnails=False, depth_images=False, aux_images=False)
    Image.init()
    for limit, most in _LIMITS.items():
        with suppress(ValueError):  # macOS has no limit on memory
            resource.setrlimit(limit, (most, most))
    try:
        sys.stdout.buffer.write(as_jpeg(sys.stdin.buffer.read(), int(sys.argv[1])))
    except MemoryError:
        return TOO_LARGE
    except Exception:  # decoders raise all kinds
        return UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main())
