"""One small document model, and its renderers. Nothing here knows about regression."""
