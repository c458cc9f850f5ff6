"""Kibana's saved objects for a library: data views, saved searches, and dashboards of Lens charts."""

import json
from dataclasses import dataclass

from citance.indexing.cluster.clients import Json
from citance.indexing.cluster.mappings import FIELDS, RESULTS

# The versions that Kibana 8.9 gives these types. Later releases migrate them as they are imported.
_TYPE_VERSIONS = {"index-pattern": "8.0.0", "search": "8.0.0", "lens": "8.9.0", "dashboard": "8.9.0"}
_VIEW_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index"
_NO_QUERY = {"query": "", "language": "kuery"}


@dataclass(frozen=True, slots=True)
class Chart:
    """Documents of one `kind`, grouped `by` fields, and counted or else summed or averaged."""

    title: str
    kind: str
    by: tuple[str, ...]
    operation: str = "count"
    field: str = "___records___"
    as_table: bool = False


SEARCHES = {
    "papers": ("paper", "title", "year", "sentence_count"),
    "sentences": ("paper", "page", "section", "text"),
    "cues": ("pair", "cue", "polarity", "text"),
    "links": ("run", "query", "rank", "paper", "facet", "text"),
    "verdicts": ("verdict", "confidence", "claim", "paper", "evidence"),
    "evaluations": ("run", "method", "measure", "value"),
}
# Each has its charts, and below them the rows of a saved search.
DASHBOARDS = {
    "library": (
        "sentences",
        Chart("Sentences by paper", "papers", ("title",), "sum", "sentence_count", as_table=True),
        Chart("Papers by year", "papers", ("year",)),
        Chart("Sentences by section", "sentences", ("section",), as_table=True),
        Chart("Most cited works", "references", ("title",), as_table=True),
    ),
    "cue pairs": (
        "cues",
        Chart("Pairs around a cue", "cues", ("pair", "polarity"), as_table=True),
        Chart("Cues", "cues", ("cue", "polarity")),
    ),
    "verdicts and facets": (
        "verdicts",
        Chart("Verdicts by run", "verdicts", ("run", "verdict")),
        Chart("Verdicts by paper", "verdicts", ("paper", "verdict")),
        Chart("Facets of checked citations", "verdicts", ("facet", "verdict")),
        Chart("Facets of links", "links", ("facet",)),
    ),
    "evaluation runs": (
        "evaluations",
        Chart("Figures", "evaluations", ("run", "method", "measure"), "average", "value", as_table=True),
        Chart("Methods by measure", "evaluations", ("measure", "method"), "average", "value"),
    ),
}


def saved_objects(library: str) -> list[Json]:
    objects = [_data_view(library, kind) for kind in FIELDS if kind != "revisions"]
    objects += [_search(library, kind, columns) for kind, columns in SEARCHES.items()]
    for title, (rows, *charts) in DASHBOARDS.items():
        lenses = [_lens(library, chart) for chart in charts if isinstance(chart, Chart)]
        objects += [*lenses, _dashboard(library, title, lenses, str(rows))]
    return objects


def _id(library: str, kind: str, name: str) -> str:
    return f"citance.{library}.{kind}.{name.lower().replace(' ', '-')}"


def _object(library: str, kind: str, name: str, attributes: Json, references: list[Json]) -> Json:
    versions = {"coreMigrationVersion": "8.8.0", "typeMigrationVersion": _TYPE_VERSIONS[kind]}
    return {
        "type": kind,
        "id": _id(library, kind, name),
        "attributes": attributes,
        "references": references,
        **versions,
    }


def _view_reference(library: str, kind: str, name: str) -> Json:
    return {"type": "index-pattern", "id": _id(library, "index-pattern", kind), "name": name}


def _data_view(library: str, kind: str) -> Json:
    attributes = {"title": f"{library}.{kind}", "name": f"Citance {library}: {kind}"}
    return _object(
        library,
        "index-pattern",
        kind,
        attributes | ({"timeFieldName": "saved"} if kind in RESULTS else {}),
        [],
    )


def _search(library: str, kind: str, columns: tuple[str, ...]) -> Json:
    # Its first column must be there, which leaves out texts without a cue; `title` leaves out removed papers.
    query = _NO_QUERY | {"query": f"{'title' if kind == 'papers' else columns[0]}: *"}
    source = {"query": query, "filter": [], "indexRefName": _VIEW_REFERENCE}
    attributes = {
        "title": f"Citance {library}: {kind}",
        "columns": list(columns),
        "sort": [],
        "kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps(source)},
    }
    return _object(library, "search", kind, attributes, [_view_reference(library, kind, _VIEW_REFERENCE)])


def _grouping(chart: Chart, field: str) -> Json:
    is_number = FIELDS[chart.kind][field]["type"] == "long"
    order = {"type": "alphabetical"} if is_number else {"type": "column", "columnId": "metric"}
    return {
        "label": field,
        "dataType": "number" if is_number else "string",
        "operationType": "terms",
        "sourceField": field,
        "isBucketed": True,
        "scale": "ordinal",
        "params": {
            "size": 100 if is_number else 25,
            "orderBy": order,
            "orderDirection": "asc" if is_number else "desc",
        },
    }


def _lens(library: str, chart: Chart) -> Json:
    columns = {field: _grouping(chart, field) for field in chart.by}
    columns["metric"] = {
        "label": chart.kind if chart.operation == "count" else chart.field,
        "dataType": "number",
        "operationType": chart.operation,
        "sourceField": chart.field,
        "isBucketed": False,
        "scale": "ratio",
    }
    layer: Json = {"layerId": "layer", "layerType": "data"}
    if chart.as_table:
        shown = layer | {"columns": [{"columnId": name} for name in columns]}
    else:
        bars = "bar" if chart.operation == "average" else "bar_stacked"
        axes = dict(zip(("xAccessor", "splitAccessor"), chart.by, strict=False))
        layers = [layer | axes | {"seriesType": bars, "accessors": ["metric"]}]
        shown = {
            "legend": {"isVisible": True, "position": "right"},
            "preferredSeriesType": bars,
            "layers": layers,
        }
    state = {
        "datasourceStates": {
            "formBased": {"layers": {"layer": {"columns": columns, "columnOrder": list(columns)}}}
        },
        "visualization": shown,
        "query": _NO_QUERY,
        "filters": [],
    }
    attributes = {
        "title": chart.title,
        "visualizationType": "lnsDatatable" if chart.as_table else "lnsXY",
        "state": state,
    }
    view = _view_reference(library, chart.kind, "indexpattern-datasource-layer-layer")
    return _object(library, "lens", chart.title, attributes, [view])


def _dashboard(library: str, title: str, lenses: list[Json], rows: str) -> Json:
    shown = [*(("lens", lens["id"]) for lens in lenses), ("search", _id(library, "search", rows))]
    panels = [
        {
            "type": kind,
            "panelIndex": str(i),
            "panelRefName": f"panel_{i}",
            "embeddableConfig": {},
            "gridData": {
                "i": str(i),
                "x": i % 2 * 24,
                "y": i // 2 * 15,
                "w": 24 if kind == "lens" else 48,
                "h": 15,
            },
        }
        for i, (kind, _) in enumerate(shown)
    ]
    attributes = {
        "title": f"Citance {library}: {title}",
        "description": "",
        "panelsJSON": json.dumps(panels),
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        "timeRestore": True,
        "timeFrom": "now-5y",
        "timeTo": "now",
        "kibanaSavedObjectMeta": {"searchSourceJSON": json.dumps({"query": _NO_QUERY, "filter": []})},
    }
    references = [
        {"type": kind, "id": name, "name": f"{i}:panel_{i}"} for i, (kind, name) in enumerate(shown)
    ]
    return _object(library, "dashboard", title, attributes, references)
