"""llama.cpp and onnxruntime-genai behind the draft, suggest and accept calls of edge_compose."""
