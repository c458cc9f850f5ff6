"""The two ways to run a transformer: ONNX Runtime on a CPU, and PyTorch for a GPU or an unusual model."""
