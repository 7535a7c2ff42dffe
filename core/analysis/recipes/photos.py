"""The likeness of recipes' photos. A photo that cannot be used leaves a note, and is no match."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from core.arrays import Floats
from core.errors import EncoderError, InputError
from core.models.recipe_duplicates.features import photo_similarity
from core.models.recipe_duplicates.photo_encoder import encode_photo
from core.sources.photos import Photos, check_photo, is_address, read_photo
from core.sources.recipes import Recipe
from core.wording import counted

PLACEHOLDER_TITLES = 3  # a file that stands for this many differently named recipes shows none
READ_WHOLE = 1_000  # of more photos than this, only the headers are checked until one is compared


class PhotoCollection:
    """Every photo is checked at once, but goes through the network only if it is compared."""

    def __init__(self, recipes: Sequence[Recipe], photos: Photos | None) -> None:
        self.notes: list[str] = []
        self._photos = photos
        self._digests: dict[str, bytes] = {}  # of the usable photos, by name
        self._vectors: dict[bytes, Floats | None] = {}
        if photos is None:
            return
        names = dict.fromkeys(each.photo for each in recipes if each.photo)
        if addresses := sum(map(is_address, names)):
            self.notes.append(
                f"{counted(addresses, 'photo')} on the web went unused: addresses are not fetched."
            )
        check = read_photo if len(names) - addresses <= READ_WHOLE else check_photo
        for name in (name for name in names if not is_address(name)):
            try:
                check(data := photos(name), name)
                self._digests[name] = hashlib.sha256(data).digest()
            except InputError as error:
                self.notes.append(str(error))
        self._drop_placeholders(recipes)

    def similarity(self, first: Recipe, second: Recipe) -> float | None:
        """None unless both have a usable photo."""
        if first.photo not in self._digests or second.photo not in self._digests:
            return None
        one, other = self._vector(first.photo), self._vector(second.photo)
        return None if one is None or other is None else photo_similarity(float(one @ other))

    def _drop_placeholders(self, recipes: Sequence[Recipe]) -> None:
        titles = defaultdict(set)
        for each in recipes:
            if each.photo in self._digests:
                titles[self._digests[each.photo]].add(each.title.casefold() or each.text)
        shared = {digest for digest, named in titles.items() if len(named) >= PLACEHOLDER_TITLES}
        names = {digest: name for name, digest in self._digests.items() if digest in shared}
        self.notes += [
            f"The photo {name} is taken for a placeholder: {len(titles[digest]):,} differently "
            "named recipes have it."
            for digest, name in names.items()
        ]
        self._digests = {name: each for name, each in self._digests.items() if each not in shared}

    def _vector(self, name: str) -> Floats | None:
        if self._photos is None:
            return None
        if (digest := self._digests[name]) not in self._vectors:
            self._vectors[digest] = None
            try:
                self._vectors[digest] = encode_photo(read_photo(self._photos(name), name))
            except InputError as error:
                self.notes.append(str(error))
            except EncoderError as error:
                self.notes.append(str(error))
                self._photos = None  # the words still give an answer
        return self._vectors[digest]
