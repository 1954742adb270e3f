"""The fonts, which come from packages. Those of the system are never read."""

from functools import cache
from importlib.resources import files

_FILES = {
    "fontpkg_ibm_plex_sans": "IBMPlexSans[wdth,wght].ttf",
    "fontpkg_ibm_plex_sans_arabic": "IBMPlexSansArabic-Regular.ttf",
}


def folders() -> list[str]:
    return [str(files(package) / "files") for package in _FILES]


@cache
def characters() -> frozenset[str]:
    """Those that some font has a glyph for."""
    # Imported here, so that a server that prints nothing never loads it.
    import uharfbuzz  # type: ignore[import-untyped]

    faces = [
        uharfbuzz.Face((files(package) / "files" / name).read_bytes())
        for package, name in _FILES.items()
    ]
    return frozenset(chr(point) for face in faces for point in face.unicodes)
