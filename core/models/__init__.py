"""The two multilingual MiniLM base models: where they come from, and how they run with our weights."""
