"""A writer for each export format. It fills a Package, and returns how many labels it wrote."""
