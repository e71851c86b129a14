"""The running bot: platforms in, the pipeline in between, replies out."""
