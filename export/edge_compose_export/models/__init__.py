"""Reading a model, and computing it in float32."""
