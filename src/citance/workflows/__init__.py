"""Jobs that join the stages."""
