"""Accounts, projects, roles and jobs."""
