"""The page: Gradio hosts a module for each view. `docs/architecture.md` has the map."""
