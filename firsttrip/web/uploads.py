"""Drivers' photos from the chat page, checked by their content and kept under FIRSTTRIP_HOME."""

import io
import os
import shutil
import uuid
from pathlib import Path

from pi_heif import register_heif_opener
from PIL import Image, ImageOps

from firsttrip import paths
from firsttrip.errors import InputError

MAX_BYTES = 20_000_000
MAX_PIXELS = 110_000_000
MOST_FILES = 50
PDF, JPEG = "application/pdf", "image/jpeg"
SCHEME = "upload:"

_LONGEST_SIDE = 3000

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS


def viewable(content: bytes) -> tuple[bytes, str]:
    """A PDF as it is, or a photo as a JPEG that any browser shows, without its place and other metadata."""
    if content.startswith(b"%PDF-"):
        return content, PDF
    too_large = InputError(f"The photo has more than {MAX_PIXELS // 10**6} million pixels.")
    try:
        image = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "HEIF", "GIF"])
        fits = image.width * image.height <= MAX_PIXELS
        if fits:
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            ImageOps.exif_transpose(image).convert("RGB").save(converted := io.BytesIO(), "JPEG", quality=90)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError("That file is not a photo or a PDF. Send a JPEG, PNG, HEIC, WebP or PDF file.") from error
    if not fits:
        raise too_large
    return converted.getvalue(), JPEG


def keep(driver_id: str, message_id: str, content: bytes) -> dict[str, str]:
    """Store an upload, and give its `url` and `type`. A retry overwrites its own file."""
    folder, name = _folder(driver_id), uuid.uuid5(uuid.NAMESPACE_OID, message_id).hex
    if len([*folder.glob("*")]) >= MOST_FILES and not (folder / name).exists():
        raise InputError(f"You have reached the limit of {MOST_FILES} files. Ask for a person.")
    content, kind = viewable(content)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{name}.partial").open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    (folder / f"{name}.partial").replace(folder / name)
    return {"url": SCHEME + name, "type": kind}


def read(driver_id: str, url: str) -> tuple[bytes, str]:
    content = (_folder(driver_id) / Path(url.removeprefix(SCHEME)).name).read_bytes()
    return content, PDF if content.startswith(b"%PDF-") else JPEG


def forget(driver_id: str) -> None:
    if _folder(driver_id).exists():
        shutil.rmtree(_folder(driver_id))


def _folder(driver_id: str) -> Path:
    return paths.home() / "uploads" / uuid.uuid5(uuid.NAMESPACE_OID, driver_id).hex
