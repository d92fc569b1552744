"""The attention graph of Khosravan et al. (2019), and what it shows about how a study was read."""
