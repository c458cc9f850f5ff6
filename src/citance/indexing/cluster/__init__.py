"""The engine that keeps a library in Elasticsearch or OpenSearch."""
