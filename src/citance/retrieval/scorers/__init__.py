"""One file for each scoring method. `retrieval.registry` names them."""
