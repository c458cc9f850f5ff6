#!/bin/bash
# Gives Kibana's own user its password, and makes a user for Citance that may touch only the library's indices.
set -euo pipefail

send() {
  curl --silent --show-error --fail --request POST --header 'Content-Type: application/json' \
    --user "elastic:$ELASTIC_PASSWORD" --data @- "http://elasticsearch:9200/_security/$1"
}

send role/citance_writer < /setup/writer-role.json
send user/kibana_system/_password <<< "{\"password\": \"$KIBANA_PASSWORD\"}"
send user/citance <<< "{\"password\": \"$CITANCE_PASSWORD\", \"roles\": [\"citance_writer\", \"kibana_admin\"]}"
