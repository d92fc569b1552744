"""The change feed, pushed to receivers by the Standard Webhooks scheme."""
