"""The order of the stages that turn a reading into proposed labels."""
