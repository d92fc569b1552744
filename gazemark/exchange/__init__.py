"""Labels in and out for programs: pages, imports, the change feed and webhooks."""
