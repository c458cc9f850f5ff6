"""Finding, creating and deleting a library's indices."""

from collections.abc import Iterator

from citance.core.errors import LibraryError, NotFoundError, did_you_mean
from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.faults import ClusterError
from citance.indexing.cluster.mappings import FIELDS, FORMAT_VERSION, RESULTS
from citance.indexing.cluster.session import Session
from citance.resources.machine import number_setting
from citance.text.analyser import ANALYSER_VERSION


def open_library(session: Session, create: bool) -> None:
    marks = _marks(session, f"{session.name}.*").values()
    location = f"{session.server}/{session.name}"
    for mark in marks:
        if mark["format"] > FORMAT_VERSION or mark["analyser"] > ANALYSER_VERSION:
            raise LibraryError(
                f"{location} has format version {mark['format']}, and this Citance reads up to {FORMAT_VERSION}. "
                "Upgrade Citance; the library was not changed."
            )
    present = {mark["kind"] for mark in marks}
    if "papers" in present:
        return
    if not create:
        near = did_you_mean(session.name, _library_names(session))
        raise NotFoundError(f"There is no library at {location}.{near} `citance add` creates one.")
    for kind in FIELDS:
        if kind not in present:
            _create(session, kind)


def delete_library(session: Session) -> None:
    """Only indices that carry the library's mark, each by its full name."""
    if names := _marks(session, f"{session.name}.*"):
        session.request("DELETE", f"/{','.join(names)}")


def _marks(session: Session, pattern: str) -> dict[str, Json]:
    found = session.request("GET", f"/{pattern}/_mapping", filter_path="*.mappings._meta.citance")
    marks = {index: about["mappings"]["_meta"]["citance"] for index, about in found.items()}
    # A clone or a restored snapshot under another name carries the mark too, and is the user's.
    return {
        index: mark for index, mark in marks.items() if index == "{library}.{kind}.v{format}".format(**mark)
    }


def _library_names(session: Session) -> Iterator[str]:
    return (mark["library"] for mark in _marks(session, "*.papers.v*").values())


def _create(session: Session, kind: str) -> None:
    settings: Json = {"number_of_shards": 1 if kind in RESULTS else number_setting("CITANCE_SHARDS", 1)}
    if (replicas := number_setting("CITANCE_REPLICAS", -1, least=0)) < 0:
        settings["auto_expand_replicas"] = "0-1"
    else:
        settings["number_of_replicas"] = replicas
    mark = {"library": session.name, "kind": kind, "format": FORMAT_VERSION, "analyser": ANALYSER_VERSION}
    mappings = {"dynamic": "strict", "_meta": {"citance": mark}, "properties": FIELDS[kind]}
    name = f"{session.alias(kind)}.v{FORMAT_VERSION}"
    try:
        session.request(
            "PUT",
            f"/{name}",
            {"settings": settings, "mappings": mappings, "aliases": {session.alias(kind): {}}},
        )
    except ClusterError as error:
        if error.kind not in ("resource_already_exists_exception", "invalid_alias_name_exception"):
            raise
        if name not in _marks(session, f"{session.name}.*"):  # else another machine has just created it
            raise LibraryError(
                f"{session.server} has an index named like {name} that is not Citance's. Choose another name."
            ) from None
