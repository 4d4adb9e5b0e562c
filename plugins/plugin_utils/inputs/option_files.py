"""Opening the files that the rules' variables name, so that no rule has to."""

from collections.abc import Callable
from typing import Any

from ..access.files import user_files, yaml_files
from ..base import yaml_parser
from ..base.codec import encode
from ..base.objects import dig
from ..checks.operators.catalogs import CATALOGS
from ..checks.permissions.csvs import Csv, CsvFile, csv_of
from ..checks.permissions.denials import parser
from ..checks.permissions.evidence import LogFile
from ..checks.route.graph_data import GRAPH_DATA
from ..checks.route.update_graph import UPDATE_GRAPH
from ..model.variables import Variable
from . import catalogs, graph_data, update_graph

MAX_LOG_MEGABYTES = 256
MAX_DENIALS_PER_FILE = 10_000
MAX_CSV_MEGABYTES = 4
CSV_KIND = "ClusterServiceVersion"
LOADERS: dict[str, Callable[..., Any]] = {
    GRAPH_DATA: graph_data.load,
    UPDATE_GRAPH: update_graph.load,
    CATALOGS: catalogs.load,
}
"""For what is too large to be an option's value, and is read when a rule asks for it."""


def value_of(option: Variable[Any], given: Any) -> Any:
    """As plain JSON. Raises ValueError, worded to follow what was given."""
    value = option.parse(given)
    match option.files:
        case "logs":
            return encode(list(map(_log_file, value)))
        case "csvs":
            return encode([CsvFile(path, namespace, csv) for path, namespace in value for csv in _csvs_in(path)])
        case "graph data":
            return graph_data.located(value)
        case "update graph":
            return list(map(update_graph.located, value))
        case "catalogs":
            return {minor: list(map(catalogs.located, paths)) for minor, paths in value.items()}
    return value


def _log_file(name: str) -> LogFile:
    denials = parser.parse(user_files.read_text(name, MAX_LOG_MEGABYTES))
    if len(denials) > MAX_DENIALS_PER_FILE:
        raise ValueError(f"names {name}, which has more than {MAX_DENIALS_PER_FILE} different denials. Filter it first")
    return LogFile(name, denials)


def _csvs_in(path: str) -> list[Csv]:
    content = user_files.read_text(path, MAX_CSV_MEGABYTES)
    with yaml_files.parsing(path):
        roots = yaml_parser.compose_all(content, allows_aliases=True)
        documents = [document for document in map(yaml_parser.value_of, roots) if isinstance(document, dict)]
    try:
        items = [i for d in documents for i in (d["items"] if isinstance(d.get("items"), list) else [d])]
        csvs = [item for item in items if dig(item, "kind") == CSV_KIND]
        if not all(dig(csv, "spec", "install", "spec") for csv in csvs):
            raise ValueError("spec.install.spec is missing")
        if csvs:
            return list(map(csv_of, csvs))
    except ValueError as error:
        raise ValueError(f"names {path}, where {error}") from None
    raise ValueError(f"names {path}, which holds no {CSV_KIND}")
