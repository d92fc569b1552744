"""What every API resource builds on, and the resources for accounts, projects and jobs."""
