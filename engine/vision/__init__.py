"""Pictures: intake, classifier, page layout and reader."""

import os

# Or else ONNX Runtime, once imported, keeps an id for this machine and reports to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
