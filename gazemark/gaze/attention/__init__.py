"""The attention graph of Khosravan et al. (2019)."""
