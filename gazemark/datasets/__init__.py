"""Dataset versions, and exports of them or of the current labels."""
