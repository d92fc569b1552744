"""The API of dataset versions and exports."""
