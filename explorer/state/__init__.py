"""The store, the background jobs and the settings. No widgets."""
