name: Elasticsearch

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  cluster-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        version: [8.19.0, 9.1.0]
    services:
      elasticsearch:
        image: docker.elastic.co/elasticsearch/elasticsearch:${{ matrix.version }}
        env:
          discovery.type: single-node
          xpack.security.enabled: "false"
          cluster.routing.allocation.disk.threshold_enabled: "false"
          ES_JAVA_OPTS: -Xms1g -Xmx1g
        ports: ["127.0.0.1:9200:9200"]
        options: --health-cmd "curl --silent --fail localhost:9200/_cluster/health" --health-interval 10s --health-retries 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install --constraint constraints.txt --editable ".[dev,elasticsearch]"
      - run: pytest tests/indexing/test_contract.py tests/cluster
        env:
          CITANCE_TEST_URL: http://127.0.0.1:9200
          CITANCE_NO_SKIPS: "1"
