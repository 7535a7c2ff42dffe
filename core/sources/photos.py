"""Photos of dishes: users' own, from one folder or an upload, and those of the training data."""

import io
import re
import tarfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from core.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 25_000_000
MAX_PIXELS = 80_000_000
SIDE = 448  # the longer side of a photo once it is read
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "AVIF")

Photos = Callable[[str], bytes]
"""The file of the photo that a recipe names. It raises InputError where there is none."""

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+:/|//|www\.|data:", re.IGNORECASE)


def is_address(name: str) -> bool:
    return _ADDRESS.match(name) is not None


def photo_bytes(path: Path, name: str) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"The photo {name} was not found.")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"The photo {name} cannot be read: {error.strerror}.") from error


def folder_photos(folder: Path) -> Photos:
    """Return a function that reads a photo's bytes by name, from in or below `folder`.

    The function raises InputError for a name or a link that leads outside the folder.
    """
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    root = folder.resolve()

    def read(name: str) -> bytes:
        try:
            path = (root / name.replace("\\", "/")).resolve()
        except (OSError, RuntimeError, ValueError) as error:  # a loop of links, a null byte
            raise InputError(f"The photo {name} was not found.") from error
        if not path.is_relative_to(root):
            raise InputError(f"The photo {name} is outside the folder of photos.")
        return photo_bytes(path, name)

    return read


def uploaded_photos(files: Mapping[str, bytes], named: Iterable[str]) -> Photos:
    """An upload keeps no folders, so the photos that recipes have `named` go by file name."""
    by_name = {_file_name(name): data for name, data in files.items()}
    claims = Counter(_file_name(name) for name in set(named) if not is_address(name))

    def read(name: str) -> bytes:
        if _file_name(name) not in by_name:
            raise InputError(f"The photo {name} was not uploaded.")
        if claims[_file_name(name)] > 1:
            raise InputError(f"The photo {name} has the same file name as another.")
        return by_name[_file_name(name)]

    return read


def _file_name(name: str) -> str:
    return PureWindowsPath(name).name.casefold()


def check_photo(data: bytes, name: str) -> None:
    """By the file's size and header, which is far quicker than reading it."""
    with _opened(data, name):
        pass


def read_photo(data: bytes, name: str) -> "Image":
    """Small, upright and in RGB."""
    from PIL import ImageOps

    with _opened(data, name) as photo:
        photo.thumbnail((SIDE, SIDE))
        return ImageOps.exif_transpose(photo).convert("RGB")


@contextmanager
def _opened(data: bytes, name: str) -> Iterator["Image"]:
    from PIL import Image

    if len(data) > MAX_BYTES:
        raise InputError(f"The photo {name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    too_many = f"The photo {name} has more than the limit of {MAX_PIXELS // 10**6} megapixels."
    try:
        with warnings.catch_warnings(action="ignore"):  # the limit below is the stricter one
            photo = Image.open(io.BytesIO(data), formats=FORMATS)
        with photo:
            if photo.width * photo.height > MAX_PIXELS:
                raise InputError(too_many)
            yield photo
    except Image.DecompressionBombError as error:
        raise InputError(too_many) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(
            f"The photo {name} is damaged, or is not a JPEG, PNG, WebP, GIF, BMP or AVIF file."
        ) from error


def read_training_photos(data: Path) -> list["Image"]:
    """The photos of the public-domain recipes, in the order of their names."""
    path = data / "recipes" / "public_domain_recipes.tar.gz"
    try:
        with tarfile.open(path) as archive:
            files = {
                member.name: file.read()
                for member in archive
                if member.name.endswith(".webp") and (file := archive.extractfile(member))
            }
    except (OSError, tarfile.TarError, EOFError) as error:
        raise InputError(f"{path} is missing or damaged.") from error
    return [read_photo(files[name], name) for name in sorted(files)]
