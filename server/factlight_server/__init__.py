"""The Factlight server, its stages and its command line."""

import os
import warnings

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
# Importing `requests`, as tldextract does, warns of a proxy package that nothing here needs.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
