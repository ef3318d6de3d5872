"""What Prometheus is told. Each process counts its own."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.002, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)

REQUESTS = Histogram("factlight_request_seconds", "HTTP requests.", ["method", "route", "status"], buckets=_SECONDS)
STAGES = Histogram("factlight_stage_seconds", "Stages run by jobs.", ["stage", "status"], buckets=_SECONDS)
REUSED = Counter("factlight_reused_checks", "Requests answered with an earlier check.")
LLM_CALLS = Counter("factlight_llm_calls", "LLM calls made by jobs.")
UNFINISHED = Gauge("factlight_unfinished_checks", "Checks that wait for a job or are in one, on the whole database.")
