import io

import pytest
from PIL import Image

from core.errors import InputError
from core.sources import photos
from core.sources.photos import folder_photos, is_address, read_photo, uploaded_photos


def saved(kind="PNG", mode="RGB", size=(40, 20), **options):
    file = io.BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode"), [("PNG", "RGBA"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGB")]
)
def test_photos_come_small_and_in_rgb(kind, mode):
    photo = read_photo(saved(kind, mode, (896, 448)), "a")
    assert (photo.mode, photo.size) == ("RGB", (448, 224))


def test_a_phone_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read_photo(saved("JPEG", exif=exif), "a").size == (20, 40)


@pytest.mark.parametrize("data", [b"", b"not a photo", saved()[:45], saved("TIFF")])
def test_unreadable(data):
    with pytest.raises(InputError, match="The photo a is damaged"):
        read_photo(data, "a")


@pytest.mark.parametrize(("limit", "said"), [("MAX_BYTES", "MB"), ("MAX_PIXELS", "megapixels")])
def test_oversized(monkeypatch, limit, said):
    monkeypatch.setattr(photos, limit, 10)
    with pytest.raises(InputError, match=said):
        read_photo(saved(), "a")


def test_only_files_of_the_folder_are_read(tmp_path):
    folder, outside = tmp_path / "recipes", tmp_path / "private.png"
    (folder / "pix").mkdir(parents=True)
    (folder / "pix" / "a.png").write_bytes(b"inside")
    outside.write_bytes(b"outside")
    (folder / "link.png").symlink_to(outside)
    read = folder_photos(folder)
    assert read("pix/a.png") == read("pix\\a.png") == b"inside"
    for name in ("../private.png", str(outside), "link.png"):
        with pytest.raises(InputError, match="outside the folder"):
            read(name)
    for name in ("b.png", "pix", "a\0", "x" * 5000):
        with pytest.raises(InputError, match=r"not found|cannot be read"):
            read(name)


def test_uploads_go_by_file_name_unless_two_photos_have_it():
    read = uploaded_photos({"A.png": b"a", "1.png": b"1"}, ["pix/a.png", "x/1.png", "y/1.png"])
    assert read("pix/a.png") == b"a"
    for name, said in (("x/1.png", "same file name"), ("b.png", "not uploaded")):
        with pytest.raises(InputError, match=said):
            read(name)


def test_addresses():
    names = ["https://example.org/a.jpg", "//example.org/a", "C:/pix/a.jpg", "a.jpg"]
    assert list(map(is_address, names)) == [True, True, False, False]
