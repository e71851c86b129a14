"""The two multilingual MiniLM base models: where they come from, and how they are run and tuned."""
