# Elasticsearch, Kibana and Citance on one machine. Every port is on loopback, and every service wants a password.
name: citance

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:${STACK_VERSION:-8.19.0}
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false" # the traffic never leaves this machine
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?copy docker/env.example to docker/.env and fill it in}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      test: curl --silent --fail --user "elastic:$$ELASTIC_PASSWORD" "localhost:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      retries: 30
    restart: unless-stopped

  users:
    image: docker.elastic.co/elasticsearch/elasticsearch:${STACK_VERSION:-8.19.0}
    entrypoint: ["bash", "/setup/users.sh"]
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?set it in docker/.env}
      CITANCE_PASSWORD: ${CITANCE_PASSWORD:?set it in docker/.env}
    volumes:
      - ./users.sh:/setup/users.sh:ro
      - ./writer-role.json:/setup/writer-role.json:ro
    depends_on:
      elasticsearch: { condition: service_healthy }

  kibana:
    image: docker.elastic.co/kibana/kibana:${STACK_VERSION:-8.19.0}
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD}
    ports: ["127.0.0.1:5601:5601"]
    volumes: ["kibana:/usr/share/kibana/data"]
    healthcheck:
      test: curl --silent --fail localhost:5601/api/status
      interval: 10s
      retries: 30
    depends_on:
      users: { condition: service_completed_successfully }
    restart: unless-stopped

  citance:
    build: { context: .., dockerfile: docker/Dockerfile }
    command: ["serve", "--host", "0.0.0.0", "--port", "8000"]
    environment:
      CITANCE_LIBRARY: http://elasticsearch:9200/library
      CITANCE_USERNAME: citance
      CITANCE_PASSWORD: ${CITANCE_PASSWORD}
      CITANCE_TOKEN: ${CITANCE_TOKEN:?set it in docker/.env}
    ports: ["127.0.0.1:8000:8000"]
    volumes:
      - citance:/data
      - ${PAPERS:-./papers}:/papers:ro
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      retries: 10
    depends_on:
      users: { condition: service_completed_successfully }
    restart: unless-stopped

volumes:
  elasticsearch:
  kibana:
  citance:
