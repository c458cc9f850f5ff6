"""What went wrong with a cluster, as one line with a cause and a remedy."""

from collections.abc import Mapping
from typing import Any

from citance.core.errors import LibraryError
from citance.indexing.cluster.address import Server

PASSING = (429, 502, 503, 504)


class ClusterError(LibraryError):
    """A request was answered with an error. `kind` is the server's name for it."""

    def __init__(self, message: str, status: int, kind: str = "") -> None:
        super().__init__(message)
        self.status, self.kind = status, kind

    @property
    def may_pass(self) -> bool:
        return self.status in PASSING and self.kind != "cluster_block_exception"


def refusal(server: Server, status: int, error: Any) -> ClusterError:
    kind, reason = _kind_and_reason(error)
    said = server.scrubbed(reason) or f"HTTP {status}"
    if kind == "cluster_block_exception" and status != 503:
        message = f"is read-only ({said}). Free disk space on its nodes, or lift the block"
    elif status == 401:
        problem = "refused the credentials" if server.authorization else "wants credentials"
        message = f"{problem}. Set CITANCE_API_KEY, or CITANCE_USERNAME and CITANCE_PASSWORD"
    elif status == 403:
        message = f"does not allow this ({said}). Use credentials with the privileges in docs/cluster.md"
    elif status == 429:
        message = f"is overloaded ({said}). Run the command again later"
    elif status >= 500:
        message = f"could not answer in full ({said}). Check its health, and run the command again"
    elif kind == "index_not_found_exception":
        message = f"lacks one of the library's indices ({said}). Restore it from a snapshot, or copy the library again"
    else:
        message = (
            f"refused a request ({said}). Check the URL, and that it is Elasticsearch 8 or 9 or OpenSearch 3"
        )
    return ClusterError(f"The cluster at {server} {message}.", status, kind)


def unreachable(server: Server, error: BaseException, what: str = "the cluster") -> LibraryError:
    text = f"{type(error).__name__} {error} {error.args} {getattr(error, 'errors', '')}".lower()
    if "certificate" in text or "x509" in text:
        problem = "its certificate cannot be verified. Set CITANCE_CA_FILE to its CA's, and use a host name that it lists"
    elif "ssl" in text or "tls" in text:
        problem = "TLS failed. Check whether it speaks https or http"
    elif "timed out" in text:
        problem = (
            "it did not answer in time. Check its health or raise CITANCE_TIMEOUT, and run the command again"
        )
    else:
        problem = "the connection failed. Check that it is running, its URL, and http or https; then run the command again"
    return LibraryError(f"Cannot reach {what} at {server}: {problem}.")


def check_whole(server: Server, answer: Mapping[str, Any]) -> None:
    """A search that some shard failed, or that timed out, must never pass for a short answer."""
    shards = answer.get("_shards", {})
    if "error" in answer:
        raise refusal(server, answer.get("status", 503), answer["error"])
    if answer.get("timed_out"):
        raise refusal(server, 500, "the search timed out")
    if shards.get("failed") or shards.get("successful", 0) < shards.get("total", 0):
        cause = _kind_and_reason(shards["failures"][0].get("reason"))[1] if shards.get("failures") else ""
        raise refusal(
            server, 503, f"only {shards['successful']} of {shards['total']} shards answered. {cause}"
        )


def _kind_and_reason(error: Any) -> tuple[str, str]:
    if isinstance(error, Mapping) and "error" in error:
        error = error["error"]
    if not isinstance(error, Mapping):
        return "", "" if error is None or "<" in str(error) else str(
            error
        )  # a proxy's HTML page says nothing
    root = next(iter(error.get("root_cause", ())), error)
    return str(error.get("type", "")), str(root.get("reason") or error.get("reason") or "")
